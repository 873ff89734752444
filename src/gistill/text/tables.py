"""Tables in plain text: pipes, tabs, aligned columns and flattened rows of figures."""

from collections.abc import Sequence
from itertools import groupby
from operator import and_

from gistill.text.languages import is_wordy
from gistill.text.lines import Line, Numbered, claim
from gistill.text.patterns import Lazy
from gistill.text.wrapping import is_finished

_GAP = Lazy(r"\t\s*| {2,}")
_FIGURE = Lazy(r"[-+−±(<>$€£¥]{0,3}\d[\d.,/:]{0,20}[%)*kKmMx]{0,3}(?<![,.])|[-–—±]|n/a")
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_BORDER = "+-=|:─│┌┐└┘├┤┬┴┼ "


def find_tables(lines: Sequence[Line], unusual: Numbered) -> None:
    shapes = {at: shape for at, line in unusual if line.kind is None and (shape := _shape(line.text))}
    if not shapes:
        return
    at = 0
    for is_row, run in groupby(map(shapes.get, range(len(lines))), bool):
        rows = list(run)
        first, at = at, at + len(rows)
        if is_row and (len(rows) - rows.count("pair") / 3 >= 2 or "figures" in rows):
            if first and _is_header(lines[first - 1], lines[first]) and rows[0] in ("figures", "few figures"):
                first -= 1
            claim(lines[first:at], "table")


def has_touching_figures(text: str) -> bool:
    return text.encode(errors="replace").translate(_DIGITS_AS_ZERO, b"%$*()-+").count(b"0 0") > 1


def is_flattened(text: str) -> bool:
    """Whether it is mostly figures with nothing between them, as a table is once its columns are lost."""
    if not has_touching_figures(text):
        return False
    figures = list(map(bool, map(_FIGURE.compiled.fullmatch, text[:1000].split())))
    touching = sum(map(and_, figures, figures[1:]))
    return touching >= 3 and touching * 4 >= len(figures) and not is_wordy(text[:1000])


def _shape(text: str) -> str | None:
    """What makes a line look like a row, if anything does."""
    if "|" in text or "│" in text or text[0] in "+┌└├":
        if text[0] + text[-1] in ("||", "││") or (len(text) > 4 and not text.strip(_BORDER)):
            return "cells"
        if " | " in text and not is_finished(text):
            return "cells"
    if len(text) > 300:
        return None
    if "\t" in text or "  " in text:
        cells = _GAP.compiled.split(text)
        if not text.strip("-= "):
            return "cells"
        # A list's number is often set off by a tab, and justified or typewritten prose has wide spaces too.
        cells = cells[len(cells[0]) < 7 and (cells[0][-1] in ".)•-*" or (len(cells) == 2 and not cells[0].isalpha())) :]
        wide = "\t" in text or "   " in text or any(map(_FIGURE.fullmatch, cells))
        if len(cells) > 1 and wide and not any(map(is_finished, cells[:-1])) and not cells[0].endswith((":", "：")):
            if len(cells) > 2 and "\t" in text and not is_finished(text):
                return "cells"
            if not is_wordy(text) and not (is_finished(text) and len(cells[-1]) > 30):
                return "cells" if len(cells) > 2 or _FIGURE.fullmatch(cells[-1]) else "pair"
    if text[-1].isdigit() or text[-1] in "%)":
        words = text.split()
        if is_flattened(text):
            return "figures"
        if 2 < len(words) < 10 and all(map(_FIGURE.fullmatch, words[-2:])) and not is_wordy(text):
            return "few figures"
    return None


def _is_header(line: Line, row: Line) -> bool:
    text = line.text
    return not (row.spaced or len(text) > 80 or is_finished(text) or text[-1] in ":：," or is_wordy(text))
