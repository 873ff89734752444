"""Telling hard wraps, which mean nothing, from the line breaks that end a heading, an item or a turn."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from statistics import median_high

import regex

CJK = r"\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u303f\uff01-\uff65"
CLOSERS = r"\"'”’»)\]）】》」』"

# White space as str.split knows it.
_SPACE = r"\s\x1c-\x1f"
_BREAKS = r"\n\r\v\f\x85\u2028\u2029"
_LINE = regex.compile(rf"[^{_SPACE}](?:[^{_BREAKS}]*[^{_SPACE}])?")
_BREAK = regex.compile(rf"\r\n|[{_BREAKS}]")
_WIDE = regex.compile(f"[{CJK}]")
_FIRST_WORD = regex.compile(rf"[^\s{CJK}]*")
_STOP = regex.compile(r"\p{STerm}")
_FINISHED = regex.compile(rf"(?r)(?<![{CJK}]\d{{1,4}}(?=\.))[\p{{STerm}}…][ {CLOSERS}]*")
_ITEM = regex.compile(
    r"(?P<bullet>[-*+–] |[•·▪●]|#+ )"
    r"|(?P<number>\(?\d{1,2}[.)] |[(（]?[\d一二三四五六七八九十]{1,2}[、）])"
    r"|(?P<speaker>[#\p{Lu}][\w#.]{0,20}(?: [\p{Lu}\d]\w{0,20})?: |\p{Han}{1,4}：)"
)
_LINKING_WORDS = frozenset(
    ["a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "or", "that", "the", "to", "with"]
)
_NEVER_FIRST = frozenset("，。、；：！？”）》」』")
_WRAP_WIDTHS = range(24, 170)


def paragraph_spans(text: str) -> Iterator[tuple[int, int]]:
    """The trimmed stretches of text inside which every line break is a hard wrap."""
    matches = list(_LINE.finditer(text))
    if not matches:
        return
    lines = [match[0] for match in matches]
    items = [item and item.lastgroup for item in map(_ITEM.match, lines)]
    # A lone "15. " or "Smith: " at the start of a line is an accident of wrapping; a list has neighbours.
    joinable = [
        at
        for at, (above, below) in enumerate(pairwise(matches))
        if len(_BREAK.findall(text, above.end(), below.start())) == 1
        and not (items[at + 1] and items[max(at - 5, 0) : at + 7].count(items[at + 1]) > 1)
    ]
    cut = {at for at in joinable if _is_cut_short(lines[at], lines[at + 1])} if _STOP.search(text) else set()
    cased = not text.islower()
    if not cased and len(cut) < 0.6 * len(joinable):
        cut = set()  # Without capitals, a line that merely lacks its full stop looks cut too.
    wraps = {at for at in joinable if lines[at + 1][0] in _NEVER_FIRST}
    # Where the text has capitals, a lower-case start shows a wrap even if the lines are ragged.
    wraps |= {at for at in cut if cased and lines[at + 1][0].islower()}
    # Some tools wrap at a count of characters, others at a width on screen.
    for size in (len, _columns) if cut else ():
        width = median_high(size(lines[at]) for at in cut)
        wraps |= {at for at in joinable if _is_full(lines[at], lines[at + 1], width, size)}
    start = 0
    for at, match in enumerate(matches):
        if at not in wraps:
            yield matches[start].start(), match.end()
            start = at + 1


def unwrap(paragraph: str) -> str:
    """The paragraph on one line, with single spaces and none where a wrap fell inside Chinese."""
    lines = [" ".join(line.split()) for line in _LINE.findall(paragraph)]
    pieces = lines[:1]
    for above, below in pairwise(lines):
        # A wrap at a digit or a mark is inside Chinese if Chinese is near; between letters, if one is.
        edge = above[-8:] + below[:8] if not (above[-1] + below[0]).isalpha() else above[-1] + below[0]
        pieces += ["" if _WIDE.search(edge) else " ", below]
    return "".join(pieces)


def _columns(line: str) -> int:
    return len(line) if line.isascii() else len(line) + len(_WIDE.findall(line))


def _is_cut_short(line: str, following: str) -> bool:
    """Whether a line of a usual wrapping width stops in the middle of a sentence."""
    if _columns(line) not in _WRAP_WIDTHS or _FINISHED.match(line):
        return False
    if _WIDE.search(line):
        # Chinese has no capitals to go by, but a heading is short, and shorter than the line below it.
        return _columns(line) >= 36 and min(len(following) / len(line), _columns(following) / _columns(line)) < 1.3
    return following[0].islower() or line.endswith(",") or line.split()[-1] in _LINKING_WORDS


def _is_full(line: str, following: str, width: int, size: Callable[[str], int]) -> bool:
    """Whether the next word would not have fitted, allowing for proportional type."""
    word = _FIRST_WORD.findall(following, endpos=200)[0]
    fits = size(line) <= 1.3 * width and (size(following) <= 1.3 * width or following == word)
    return fits and size(line) + 1 + len(word) >= 0.9 * width
