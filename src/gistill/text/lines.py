"""The lines of a text, on which each finder of structure notes what it sees."""

from collections.abc import Iterator, Sequence

from gistill.text.blocks import Block, Kind
from gistill.text.patterns import Lazy
from gistill.text.wrapping import are_adjacent, hard_wraps, line_spans

# A lone ">" before a figure means "more than".
_QUOTING = Lazy(r"(?m)^[ \t]{0,3}>(?:[ \t]?>)*(?!=| ?[\d.]+[ %](?!.*\n>))")


class Line:
    kind: Kind | None = None  # None while it is just running text
    level = 0
    speaker = ""
    mark = 0  # how many of its first characters are a marker or a label
    tail = 0  # and how many of its last
    wrapped = False  # it goes on from the line above, in mid-paragraph
    attached = False  # it is in the block of the line above, though it begins a sentence
    quoted = 0  # how many ">" stand before it
    given = False  # its file said what it is

    def __init__(self, start: int, end: int, text: str, spaced: bool) -> None:
        self.start, self.end, self.text = start, end, text
        self.spaced = spaced  # a blank line or a block's edge is above it

    def open(self, kind: Kind, mark: int = 0) -> None:
        """Begin a block here."""
        self.kind, self.mark, self.wrapped = kind, mark, False


# Some of a text's lines, each with its number.
Numbered = Sequence[tuple[int, Line]]


def without_quoting(text: str) -> str:
    """The text with spaces for the ">" that open its lines, so that every offset holds."""
    if ">" not in text or not (text[0] == ">" or "\n>" in text or " > " in text):
        return text
    return _QUOTING.compiled.sub(lambda marks: " " * len(marks[0]), text)


def note_quoting(original: str, lines: Sequence[Line]) -> None:
    above = 0
    for at, line in enumerate(lines):
        line.quoted = original.count(">", max(above, original.rfind("\n", above, line.start)), line.start)
        if at and line.quoted != lines[at - 1].quoted:
            line.spaced, line.wrapped = True, False
        above = line.end


def lines_of(text: str, blocks: Sequence[Block]) -> list[Line]:
    """Every line that is not blank. Text that the given blocks leave out counts as paragraphs."""
    lines: list[Line] = []
    for block in _covering(blocks, len(text)):
        first, above = len(lines), -1
        for start, end in line_spans(text, block.start, block.end):
            lines.append(Line(start, end, text[start:end], above < 0 or not are_adjacent(text, above, start)))
            above = end
        if block.kind != "paragraph":
            for at, line in enumerate(lines[first:]):
                line.kind, line.level, line.given, line.attached = block.kind, block.level, True, at > 0
    if all(line.spaced for line in lines):
        return lines
    for at in hard_wraps(text, [(line.start, line.end) for line in lines]):
        below = lines[at + 1]
        below.wrapped = not below.spaced and below.kind != "table"
    return lines


def _covering(blocks: Sequence[Block], size: int) -> Iterator[Block]:
    at = 0
    for block in blocks:
        start, end = max(block.start, at), min(block.end, size)
        if start < end:
            if start > at:
                yield Block("paragraph", at, start)
            yield Block(block.kind, start, end, block.level)
            at = end
    yield Block("paragraph", at, size)


def claim(lines: Sequence[Line], kind: Kind) -> None:
    """Make one block of the lines that no finder has taken yet."""
    follows = False
    for line in lines:
        if line.kind is None:
            line.kind, line.attached = kind, follows
            line.wrapped = line.wrapped and follows and kind != "table"
            follows = True
        else:
            follows = False


def paragraph_end(lines: Sequence[Line], at: int) -> int:
    """The number of the first line after the one given that does not go on from it."""
    at += 1
    while at < len(lines) and lines[at].wrapped and lines[at].kind is None:
        at += 1
    return at


def indent_of(text: str, line: Line) -> int:
    margin = text[max(line.start - 40, 0) : line.start]
    return len(margin[len(margin.rstrip(" \t")) :].expandtabs(4))
