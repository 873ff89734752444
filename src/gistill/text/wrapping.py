"""Telling hard wraps, which mean nothing, from the line breaks that end a heading, an item or a turn."""

import re
from collections.abc import Iterator
from itertools import pairwise

from gistill.text.memo import memoized
from gistill.text.patterns import Pattern

CLOSERS = "\"'”’»)]）】》」』"

_CJK = r"\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u303f\uff01-\uff65"
_BREAKS = r"\n\r\v\f\x85\u2028\u2029"
_LINE = re.compile(rf"\S(?:[^{_BREAKS}]*\S)?")
_BREAK = re.compile(rf"\r\n|[{_BREAKS}]")
_WIDE = Pattern(f"[{_CJK}]+")
_FIRST_WORD = Pattern(rf"[^\s{_CJK}]*")
_STOP = Pattern(r"[\p{STerm}]")
_CHINESE_NUMBERING = Pattern(rf"[{_CJK}]\d{{1,4}}\.$")
_ITEM = Pattern(
    r"(?P<bullet>[-*+–] |[•·▪●]|#+ )"
    r"|(?P<number>\(?\d{1,2}[.)] |[(（]?[\d一二三四五六七八九十]{1,2}[、）])"
    r"|(?P<speaker>[#\p{Lu}][\w#.]{0,20}(?: [\p{Lu}\d]\w{0,20})?: |[\p{Han}]{1,4}：)"
)
LINKING_WORDS = frozenset(
    ["a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "or", "that", "the", "to", "with"]
)
_NEVER_FIRST = frozenset("，。、；：！？”）》」』")
_WRAP_WIDTHS = range(24, 170)


def paragraph_spans(text: str) -> Iterator[tuple[int, int]]:
    """The trimmed stretches of text inside which every line break is a hard wrap."""
    spans = line_spans(text, 0, len(text))
    wraps = hard_wraps(text, spans)
    first = 0
    for at, (_, end) in enumerate(spans):
        if at not in wraps:
            yield spans[first][0], end
            first = at + 1


def line_spans(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The trimmed lines of a stretch of text, without the blank ones."""
    return [match.span() for match in _LINE.finditer(text, start, end)]


def are_adjacent(text: str, above: int, below: int) -> bool:
    """Whether no blank line stands between one line's end and the next one's start."""
    return below - above == 1 or len(_BREAK.findall(text, above, below)) == 1


def unwrap(paragraph: str) -> str:
    """The paragraph on one line, with single spaces and none where a wrap fell inside Chinese."""
    if paragraph.isprintable() and "  " not in paragraph:
        return paragraph.strip()
    if paragraph.isascii():
        return " ".join(paragraph.split())
    lines = [" ".join(line.split()) for line in _LINE.findall(paragraph)]
    pieces = lines[:1]
    for above, below in pairwise(lines):
        # A wrap at a digit or a mark is inside Chinese if Chinese is near; between letters, if one is.
        edge = above[-8:] + below[:8] if not (above[-1] + below[0]).isalpha() else above[-1] + below[0]
        pieces += ["" if any(map(is_wide, edge)) else " ", below]
    return "".join(pieces)


@memoized
def is_wide(character: str) -> bool:
    """Whether it is a Chinese or Japanese character or mark."""
    return not character.isascii() and _WIDE.search(character) is not None


@memoized
def is_stop(character: str) -> bool:
    """Whether it can end a sentence."""
    return character == "…" or _STOP.search(character) is not None


def hard_wraps(text: str, spans: list[tuple[int, int]]) -> set[int]:
    """The numbers of the lines that end in a hard wrap."""
    if len(spans) < 2:
        return set()
    lines = [text[start:end] for start, end in spans]
    items = [(item := _ITEM.compiled_for(line).match(line)) and item.lastgroup for line in lines]
    # A lone "15. " or "Smith: " at the start of a line is an accident of wrapping; a list has neighbours.
    joinable = [
        at
        for at, ((_, above), (below, _)) in enumerate(pairwise(spans))
        if are_adjacent(text, above, below)
        and not (items[at + 1] and items[max(at - 5, 0) : at + 7].count(items[at + 1]) > 1)
    ]
    wraps = {at for at in joinable if lines[at + 1][0] in _NEVER_FIRST}
    if not joinable or not _STOP.search(text):
        return wraps
    lengths, columns = list(map(len, lines)), list(map(_columns, lines))
    cut = [at for at in joinable if _is_cut_short(lines[at], lines[at + 1], columns[at], columns[at + 1])]
    cased = not text.islower()
    # Without capitals, a line that merely lacks its full stop looks cut too.
    if not cut or (not cased and len(cut) < 0.6 * len(joinable)):
        return wraps
    # Where the text has capitals, a lower-case start shows a wrap even if the lines are ragged.
    wraps.update(at for at in cut if cased and lines[at + 1][0].islower())
    # Some tools wrap at a count of characters, others at a width on screen.
    for sizes in (lengths, columns):
        width = sorted(sizes[at] for at in cut)[len(cut) // 2]
        full = (at for at in joinable if at not in wraps and _is_full(sizes[at], lines[at + 1], sizes[at + 1], width))
        # Among lines that are far longer, as in a text of one sentence a line, one has that width by chance.
        wraps |= {
            at
            for at in full
            if lines[at + 1][0] in "('" or sum(size > 1.3 * width for size in sizes[max(at - 4, 0) : at + 6]) < 2
        }
    return wraps


def _columns(line: str) -> int:
    return len(line) if line.isascii() else len(line) + sum(map(len, _WIDE.unicode.findall(line)))


def is_finished(line: str) -> bool:
    bare = line.rstrip(f" {CLOSERS}")
    return is_stop(bare[-1:]) and (bare.isascii() or not _CHINESE_NUMBERING.before(bare, len(bare)))


def _is_cut_short(line: str, following: str, columns: int, following_columns: int) -> bool:
    """Whether a line of a usual wrapping width stops in the middle of a sentence."""
    if columns not in _WRAP_WIDTHS or is_finished(line):
        return False
    if columns > len(line):
        # Chinese has no capitals to go by, but a heading is short, and shorter than the line below it.
        return columns >= 36 and min(len(following) / len(line), following_columns / columns) < 1.3
    return following[0].islower() or line.endswith(",") or line.rsplit(maxsplit=1)[-1] in LINKING_WORDS


def _is_full(size: int, following: str, following_size: int, width: int) -> bool:
    """Whether the next word would not have fitted on a line of this size, allowing for proportional type."""
    if size > 1.3 * width:
        return False
    word = "" if is_wide(following[0]) else _FIRST_WORD.compiled_for(following).findall(following, 0, 200)[0]
    return (following_size <= 1.3 * width or following == word) and size + 1 + len(word) >= 0.9 * width
