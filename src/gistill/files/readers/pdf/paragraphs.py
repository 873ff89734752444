"""From the lines of all pages to paragraphs, whole again across columns, pages, footnotes and figures."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from gistill.files.readers.pdf.layout import Line
from gistill.files.readers.pieces import Piece
from gistill.files.readers.raised import OPEN, settle_raised
from gistill.text.asides import CAPTION
from gistill.text.blocks import Kind
from gistill.text.wrapping import LINKING_WORDS, is_finished, is_wide

_SPLIT_WORD = re.compile(r"(?<![\w-])(\w++(?:-\w++)*+)[-\xad]\n(\w+(?:-\w+)*)")
_PAGE_NUMBER = re.compile(r"\W*(page |第 ?)?#( ?(of|/) ?#| ?页)?\W*|[ivx]{1,5}", re.IGNORECASE)
_BULLET = re.compile(r"[•▪●◦‣■□○◆➢►]\s*")
_NUMBERED = re.compile(r"(?:\[\d{1,3}\]|\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z])[.)]|[-–*]) ")
_NOTE = re.compile(rf"{OPEN}|[*∗†‡¹²³⁴⁵⁶⁷⁸⁹①-⑳]|\[?\d{{1,3}}[.)\]]? ?[^\W\d]")
_LEADER = re.compile(r"(?:\. ?){5}\s*(?:\d{1,4}|[ivx]{1,5})$")  # of a line in a table of contents
_MARGIN_LINES = 2
_LONGEST_INTERRUPTION = 60  # paragraphs, most of them the labels of a figure


@dataclass(eq=False)
class _Paragraph:
    lines: list[Line]
    kind: Kind = "paragraph"
    level: int = 0
    opens_column: bool = False

    @property
    def size(self) -> float:
        return self.lines[-1].size

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)


def title_key(title: str) -> str:
    """The same for a heading and its bookmark, with or without a number."""
    return "".join(filter(str.isalpha, title)).casefold()


def pieces_of(pages: list[list[Line]], titles: Mapping[str, int]) -> Iterator[Piece]:
    """`titles` has the level of each bookmark."""
    bodies = _without_running_heads(pages)
    pages = bodies if any(bodies) else pages
    sizes, faces = Counter[float](), Counter[str]()
    for page in pages:
        for line in page:
            sizes[round(line.size, 1)] += len(line.text)
            faces[line.face] += len(line.text)
    for line in (line for page in pages for line in page if faces[line.face] * 2 > faces.total()):
        line.face = "plain"  # a typescript is no code
    body = max(sizes, key=lambda size: sizes[size], default=0) or 1
    leading = _leading(pages)
    paragraphs = [paragraph for page in pages for paragraph in _on_page(page, body, leading)]
    _find_headings(paragraphs, body, titles)
    paragraphs = _resumed(paragraphs, body)
    words = _whole_words(" ".join(paragraph.text for paragraph in paragraphs))

    def mend(split: re.Match[str]) -> str:
        """The hyphen stays in "Anglo-Saxon" and "COVID-19", and where the text elsewhere has it, or has each half."""
        compound, head, tail = f"{split[1]}-{split[2]}", split[1].lower(), split[2].lower()
        are_words = "-" in head + tail or (head in words and tail in words and len(head) > 2)
        is_compound = compound.lower() in words or (are_words and head + tail not in words)
        is_one_word = split[1][-1].isalpha() and split[2][0].islower() and not is_compound
        return split[1] + split[2] if is_one_word else compound

    for paragraph in paragraphs:
        text = paragraph.text
        if paragraph.kind == "table" or (paragraph.kind == "aside" and paragraph.lines[0].face == "fixed"):
            yield Piece(paragraph.kind, text, verbatim=True)
            continue
        text = _SPLIT_WORD.sub(mend, text) if "-\n" in text or "\xad" in text else text
        bullet = _BULLET.match(text) if paragraph.kind == "paragraph" else None
        yield Piece("item", text[bullet.end() :]) if bullet else Piece(paragraph.kind, text, paragraph.level)


def _whole_words(text: str) -> set[str]:
    return {word.strip(".,;:!?()\"“”'’") for word in set(text.replace("-\n", "\0").lower().split())}


def _leading(pages: list[list[Line]]) -> float:
    """The usual distance between the lines of a paragraph, in ems."""
    drops = [
        (above.baseline - below.baseline) / below.size
        for page in pages
        for above, below in pairwise(page)
        if _is_like(above.size, below.size) and above.is_wordy and not is_finished(above.text)
    ]
    return median_low([drop for drop in drops if 0.5 < drop < 3.2] or [1.25])


def _is_like(size: float, other: float) -> bool:
    return abs(size - other) <= 0.08 * other


def _is_finished(line: Line) -> bool:
    return is_finished(settle_raised(line.text).rstrip())


def _without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    margins = []
    for lines in pages:
        ordered = sorted((line for line in lines if line.upright), key=lambda line: line.baseline)
        edges = ordered[:_MARGIN_LINES] + ordered[-_MARGIN_LINES:]
        margins.append({line: (re.sub(r"\d+", "#", line.text), round(line.baseline)) for line in edges})
    repeats = Counter(key for margin in margins for key in set(margin.values()))
    often = max(2, len(pages) / 3)  # left and right pages may have different heads
    # A head that names its chapter changes, but stays at the height of the page's number.
    numbered = Counter(
        height
        for margin in margins
        for height in {height for line, (text, height) in margin.items() if _has_page_number(line, text, margin)}
    )

    def is_head(line: Line, text: str, height: int) -> bool:
        has_number = numbered[height] >= max(3, often) and "#" in (text[0], text[-1])
        return repeats[text, height] >= often or has_number or bool(_PAGE_NUMBER.fullmatch(text))

    return [
        [line for line in page if line not in margin or not is_head(line, *margin[line])]
        for page, margin in zip(pages, margins, strict=True)
    ]


def _has_page_number(line: Line, pattern: str, margin: Mapping[Line, object]) -> bool:
    is_apart = all(other is line or abs(other.baseline - line.baseline) > 2 * line.size for other in margin)
    return is_apart and (pattern.startswith("# ") or pattern.endswith(" #")) and not line.text.endswith(".")


def _on_page(lines: list[Line], body: float, leading: float) -> list[_Paragraph]:
    paragraphs: list[_Paragraph] = []
    for at, line in enumerate(lines):
        above = lines[at - 1]
        opens_column = not at or line.baseline > above.baseline + line.size
        if opens_column or _parts(above, line, lines[max(at - 5, 0) : at + 4], leading):
            kind: Kind = "table" if line.tabular else "paragraph" if line.upright else "aside"
            paragraphs.append(_Paragraph([], "aside" if CAPTION.match(line.text) else kind, 0, opens_column))
        paragraphs[-1].lines.append(line)
    for paragraph in paragraphs:
        if all(line.face == "fixed" for line in paragraph.lines) or _LEADER.search(paragraph.lines[-1].text[-30:]):
            paragraph.kind = "aside"
    starts = [at for at, paragraph in enumerate(paragraphs) if paragraph.opens_column]
    for start, end in pairwise([*starts, len(paragraphs)]):
        _find_footnotes([paragraph for paragraph in paragraphs[start:end] if paragraph.lines[0].upright], body, leading)
    return paragraphs


def _parts(above: Line, below: Line, near: list[Line], leading: float) -> bool:
    """A paragraph ends before a wide gap, an indent, a marker or another size of type, and after a short line."""
    if above.tabular or below.tabular or not (above.upright and below.upright):
        return not (above.tabular and below.tabular)
    drop = (above.baseline - below.baseline) / below.size
    if not _is_like(above.size, below.size) or _BULLET.match(below.text):
        return True
    if above.text.endswith("-") and drop < 3 * leading:
        return False
    if drop > 1.3 * leading or _LEADER.search(above.text[-30:]):
        return True
    if (above.face == "bold") != (below.face == "bold") and not below.text[0].islower() and not _leads_on(above):
        return True
    if above.face == below.face == "fixed":
        return False
    finished = _is_finished(above)
    room = max(line.right for line in near if line.left < above.right or line is above) - above.right
    if finished or above.text.endswith((":", ";", "：", "；")):
        word = 1 if is_wide(below.text[0]) else 0.6 * len(below.text.split(maxsplit=1)[0])
        hangs = _BULLET.match(above.text) or _NUMBERED.match(above.text)
        indented = below.left - above.left > 0.8 * below.size and not hangs
        if indented or _NUMBERED.match(below.text) or below.text[0] == OPEN:
            return True
        if room > (word + 4) * below.size and not below.text[0].islower():
            return True
    return room > 0.43 * (above.right - above.left) and not below.text[0].islower() and not _leads_on(above)


def _leads_on(line: Line) -> bool:
    return line.text.endswith((",", "，", "、", "-")) or line.text.rpartition(" ")[2] in LINKING_WORDS


def _find_footnotes(column: list[_Paragraph], body: float, leading: float) -> None:
    """They end a column, below its running text, and the first opens with its mark."""
    first = None
    for at in range(len(column) - 1, 0, -1):
        note, above = column[at], column[at - 1].lines[-1]
        is_small, is_marked = note.size < 0.93 * body, _NOTE.match(note.lines[0].text)
        if note.size > 1.05 * body or not (is_small or is_marked):
            break
        is_apart = above.baseline - note.lines[0].baseline > 2 * leading * body
        interrupts = is_apart and not _is_finished(above) and above.is_wordy and not above.text.endswith(":")
        if is_marked and (is_small or note.text[0] == OPEN or interrupts) and above.size >= 0.93 * body:
            first = at
    for note in column[first:] if first else ():
        note.kind = "aside"


def _find_headings(paragraphs: list[_Paragraph], body: float, titles: Mapping[str, int]) -> None:
    headings = []
    for paragraph in paragraphs:
        if paragraph.kind == "paragraph" and len(paragraph.lines) <= 3 and len(text := paragraph.text) < 200:
            key = title_key(text)
            is_bold = all(line.face == "bold" for line in paragraph.lines) and paragraph.size > 0.97 * body
            stands_out = paragraph.size > 1.12 * body or (is_bold and len(text) < 100)
            is_title = stands_out and len(key) > 1 and not text.endswith((".", "。", ",", ":", "："))
            paragraph.level = titles.get(key, 0) if key and paragraph.size > 0.95 * body and text[-1] != "." else 0
            if is_title or paragraph.level:
                paragraph.kind = "heading"
                headings.append(paragraph)
    sizes = sorted({round(heading.size) for heading in headings}, reverse=True)
    levels = {round(heading.size): heading.level for heading in reversed(headings) if heading.level}
    for heading in headings:
        size = round(heading.size)
        heading.level = heading.level or levels.get(size) or min(sizes.index(size) + 1, 6)


def _resumed(paragraphs: list[_Paragraph], body: float) -> list[_Paragraph]:
    """Join what a column's end, a footnote, a table or a figure cut in two. Those then follow the paragraph."""
    whole: list[_Paragraph] = []
    cut: _Paragraph | None = None
    between = 0
    turned = False  # a column has ended since the cut
    for paragraph in paragraphs:
        turned = turned or paragraph.opens_column
        is_prose = paragraph.kind == "paragraph"
        if cut and is_prose and _is_like(paragraph.size, cut.size) and _goes_on(cut, paragraph, turned, between > 0):
            cut.lines += paragraph.lines
            paragraph = cut
        else:
            whole.append(paragraph)
            is_beside = not is_prose or (cut and _is_like(cut.size, body) and not _is_like(paragraph.size, body))
            if is_beside and paragraph.kind != "heading" and between < _LONGEST_INTERRUPTION:
                between += 1
                continue
        cut = paragraph if is_prose and not _is_finished(paragraph.lines[-1]) else None
        between, turned = 0, False
    return whole


def _goes_on(cut: _Paragraph, paragraph: _Paragraph, turned: bool, interrupted: bool) -> bool:
    last, first = cut.lines[-1], paragraph.lines[0]
    if _BULLET.match(first.text) or _NUMBERED.match(first.text) or last.text.endswith((":", "：")):
        return False
    if not (turned or interrupted):
        return first.text[0].islower() and _leads_on(last) and last.is_wordy
    is_full = last.is_wordy and last.right - last.left > 0.7 * max(
        line.right - line.left for line in (*cut.lines[-3:], first)
    )
    return first.text[0].islower() or _leads_on(last) or (turned and is_full)
