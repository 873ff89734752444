"""Readable pieces of a stretch that has no full stops, or too few."""

from collections.abc import Iterator
from itertools import accumulate
from operator import add

from gistill.text.memo import memoized
from gistill.text.patterns import Lazy
from gistill.text.tokens import keys_of
from gistill.text.wrapping import is_finished, is_wide

_LONGEST_SENTENCE = 160  # tokens
_WORDS, _CHARACTERS = (15, 35), (25, 60)  # of a piece
LONGEST_PIECE = 80  # characters that are never broken up
_WORD = Lazy(r"\S{1,60}\s*")
_PAUSE = Lazy(r"[,;，；、]")
_CHINESE_CUE = Lazy(
    r"(?P<stop>[；;])|(?P<comma>[，：]|[,:](?!\d))|(?P<space>(?<![A-Za-z\d])\s(?![A-Za-z\d])|\n)"
    r"|(?P<opener>(?<![的是在把和就])(?=但是|可是|不过|然后|所以|因此|因为|如果|虽然|而且|另外|那么|首先|其次|最后|接下来|比如|其实))"
    r"|(?P<particle>[吗呢吧啊嘛、])|(?P<subject>(?<![的是在把和给对让跟为])(?=我们|你们|他们|大家|现在|今天))"
)
_CHINESE_GAINS = {"stop": 12, "comma": 9, "space": 7, "opener": 6, "particle": 4, "subject": 2}
_LEADS_ON = frozenset("的在把被和与从对向给是")


def _gains(groups: dict[int, str]) -> dict[str, int]:
    return {word: gain for gain, words in groups.items() for word in words.split()}


# What a break gains before a word, and after one.
_BEFORE = _gains(
    {
        6: "but so however now okay ok anyway meanwhile therefore mais donc aber pero но",
        4: "and because although then well if when while let's i'm we're it's that's there's i've we've you're"
        " they're i'll we'll et und y и",
        3: "i we he she they there which or after before since unless",
        1: "you it this these the what who where that in for with",
        -4: "of is are was were has have had been up out off",
    }
)
_AFTER = _gains(
    {
        -30: "a an the of to in on at by for from with into onto about as than over under between through during"
        " without within against towards across among my your our their its his le la les un une de du des à der"
        " die das ein eine el los las в на с",
        -12: "and but or so because if when while that which who what how where i we he she they is are was were"
        " be been has have had will would can could should not very i'm we're it's that's you're they're there's",
        -3: "you this these those some any more most just also then now do does did after before",
    }
)
_AFTER_MARK = {";": 12, ":": 9, ",": 8, "،": 8, "؛": 12, ".": 6, "—": 6}
_LINE_END = 2
_GAIN_OF_SIZE = [-abs(size - 26) / 8 for size in range(_WORDS[0], _WORDS[1] + 1)]


def is_overlong(sentence: str) -> bool:
    """Whether it is too long for a sentence, or too long for a piece while nothing shows that it is a sentence."""
    if sentence[-1] in '.?!"”。' and len(sentence) <= _LONGEST_SENTENCE * (4 if sentence.isascii() else 1):
        return False
    if len(sentence) > 12 * _LONGEST_SENTENCE:
        return True
    if is_finished(sentence) or _PAUSE.search(sentence):
        return len(sentence) > _LONGEST_SENTENCE and len(keys_of(sentence)) > _LONGEST_SENTENCE
    return len(keys_of(sentence)) > (LONGEST_PIECE if _is_chinese(sentence) else _WORDS[1] + 15)


def pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The spans of the pieces of a trimmed stretch."""
    while start < end:
        window = text[start : min(start + 700, end)]
        size = _chinese_piece(window) if _is_chinese(window) else _piece(window)
        if piece := window[:size].strip():
            first = start + window.index(piece[0])
            yield first, first + len(piece)
        start += size


def _is_chinese(text: str) -> bool:
    return not text.isascii() and sum(map(is_wide, text[:120:6])) >= min(6, len(text) // 12 + 1)


def _piece(window: str) -> int:
    """How many characters the first piece takes."""
    least, most = _WORDS
    words = _WORD.findall(window[:320])
    if len(words) < most + least:
        words = _WORD.findall(window)
    if len(words) <= most and len(window) < 700:
        return len(window)
    ends = list(accumulate(map(len, words[: most + 1]), initial=len(window) - len(window.lstrip())))
    # A last piece is never left short.
    last = min(most, len(words) - (least - 3 if len(window) < 700 else 1))
    if last < least:
        return ends[-2] if len(words) > 1 else len(window)
    gains = map(add, map(_gain_after, words[least - 1 : last]), map(_gain_before, words[least:]))
    worths = list(map(add, gains, _GAIN_OF_SIZE))
    return ends[least + worths.index(max(worths))]


@memoized
def _gain_before(word: str) -> int:
    return _BEFORE.get(word.rstrip().lower(), 0)


@memoized
def _gain_after(word: str) -> int:
    bare = word.rstrip().lower()
    return _AFTER.get(bare, 0) + _AFTER_MARK.get(bare[-1], 0) + _LINE_END * ("\n" in word)


def _chinese_piece(window: str) -> int:
    least, most = _CHARACTERS
    if len(window) <= most:
        return len(window)
    last = min(most, len(window) - least + 5)
    worths = {
        cue.end(): _CHINESE_GAINS[str(cue.lastgroup)] - abs(cue.end() - 48) / 16
        for cue in _CHINESE_CUE.compiled.finditer(window, least, last + 3)
        if window[: cue.end()].rstrip()[-1:] not in _LEADS_ON
    }
    if not worths:
        import rjieba

        ends = accumulate(map(len, rjieba.cut(window[: last + 8].encode(errors="replace").decode(), False)))
        worths = {
            end: -abs(end - 48) - 50 * (window[end - 1] in _LEADS_ON or window[end] in "的了地得")
            for end in ends
            if least <= end <= last
        }
    return max(worths, key=worths.__getitem__, default=last)
