"""One rater's sheet as an Excel workbook: a tab of instructions, and a tab to fill in."""

import io
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import xlsxwriter

from gistill.errors import GistillError
from gistill.evaluation.rating.blinding import Block, one_paragraph
from gistill.evaluation.rating.criteria import CRITERIA, HEADINGS, SCALE
from gistill.evaluation.rating.wording import Wording
from gistill.text.terminal import printable

# A cell holds 32,767 characters, but a row grows to only 409 points, which shows about this many Chinese ones.
ROW_CHARS = 900
MAX_ROWS = 1_048_576
_WIDTHS = (13, 10, 11, 90, 11, 16, 12)
_FIRST_SCORE = len(HEADINGS) - len(CRITERIA)
# The prefix keeps a text that starts with "=" from becoming a formula when someone edits its cell.
_TEXT = {"text_wrap": True, "valign": "top", "align": "left", "quote_prefix": True}
_STYLES: dict[str, dict[str, Any]] = {
    "heading": {"bold": True, "bg_color": "#D9D9D9"},
    "opening": {**_TEXT, "top": 5},
    "source": _TEXT,
    "reference": {**_TEXT, "bg_color": "#E2EFDA"},
    "summary": {**_TEXT, "border": 1, "border_color": "#BFBFBF"},
    "score": {"align": "center", "valign": "top", "bg_color": "#FFF2CC", "border": 1, "border_color": "#BFBFBF"},
}


class _Line(NamedTuple):
    style: str
    item: str
    document: int
    part: str
    text: str


def workbook(blocks: Sequence[Block], rater: int, wording: Wording) -> bytes:
    lines = [line for number, block in enumerate(blocks, 1) for line in _lines(number, block, wording)]
    if len(lines) >= MAX_ROWS:
        raise GistillError(f"A sheet needs {len(lines):,} rows, and Excel has {MAX_ROWS:,}. Lower --documents.")
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        styles = {name: book.add_format(style) for name, style in _STYLES.items()}
        _write_instructions(book.add_worksheet(wording.instructions_tab), styles, rater, wording)
        _write_ratings(book.add_worksheet(wording.ratings_tab), styles, lines, wording)
    return content.getvalue()


def _lines(number: int, block: Block, wording: Wording) -> Iterator[_Line]:
    """No cell holds a line break, so a row keeps its number when the tab is saved as CSV."""
    source = (piece for paragraph in block.pair.document.splitlines() for piece in _pieces(paragraph))
    for place, piece in enumerate(source):
        yield _Line("source" if place else "opening", "", number, wording.source, piece)
    for reference in block.pair.references or [block.pair.summary]:
        for piece in _pieces(one_paragraph(reference)):
            yield _Line("reference", "", number, wording.reference, piece)
    for code, text in block.summaries:
        *start, end = _pieces(text) or [wording.empty]
        yield from (_Line("summary", "", number, wording.summary, piece) for piece in start)
        yield _Line("summary", code, number, wording.summary, end)


def _pieces(paragraph: str) -> list[str]:
    return textwrap.wrap(printable(paragraph).strip(), ROW_CHARS, break_on_hyphens=False)


def _write_instructions(tab: Any, styles: dict[str, Any], rater: int, wording: Wording) -> None:
    tab.hide_gridlines(2)
    tab.set_column(0, 0, 110)
    rows = [("heading", wording.title.format(rater=rater)), *(("source", step) for step in wording.steps)]
    for guide in wording.guides.values():
        rows += [("source", ""), ("heading", guide.name), *(("source", line) for line in str(guide).splitlines())]
    for row, (style, text) in enumerate(rows):
        tab.write_string(row, 0, text, styles[style])


def _write_ratings(tab: Any, styles: dict[str, Any], lines: Sequence[_Line], wording: Wording) -> None:
    for column, width in enumerate(_WIDTHS):
        tab.set_column(column, column, width)
    tab.write_row(0, 0, HEADINGS, styles["heading"])
    tab.freeze_panes(1, 0)
    tab.set_landscape()
    tab.fit_to_pages(1, 0)
    tab.repeat_rows(0)
    for row, line in enumerate(lines, 1):
        style = styles[line.style]
        tab.write(row, 0, line.item, style)
        tab.write_number(row, 1, line.document, style)
        tab.write_string(row, 2, line.part, style)
        tab.write_string(row, 3, line.text, style)
        if line.item:
            tab.write_row(row, _FIRST_SCORE, [None] * len(CRITERIA), styles["score"])
    for column, criterion in enumerate(CRITERIA, _FIRST_SCORE):
        guide = wording.guides[criterion]
        scale = {"validate": "integer", "criteria": "between", "minimum": SCALE[0], "maximum": SCALE[-1]}
        hints = {"input_title": guide.name, "input_message": str(guide), "error_message": wording.bad_score}
        tab.data_validation(1, column, len(lines), column, scale | hints)
