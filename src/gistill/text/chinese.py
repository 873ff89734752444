"""Chinese words, which our models never see as they read and write characters, and the two ways to write them.

jieba and OpenCC are imported where they are used, so that English text does not pay for loading their dictionaries.
"""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from itertools import accumulate

from gistill.text.memo import memoized
from gistill.text.tokens import is_cjk, tokenize

NUMERALS = frozenset("二两三四五六七八九十百千万亿零〇")
# Words of one character that headlines add on their own.
PARTICLES = frozenset("的了在与和及或将被把称为是有不未已再遭获致成系对向从于中后前等拟现超吗")
_NAME_TAGS = ("nr", "ns", "nt", "nz")


@cache
def _converter(name: str) -> Callable[[str], str]:
    import opencc

    # Given a bare name, OpenCC would prefer a file of that name in the working folder.
    return opencc.OpenCC(str(files(opencc) / "clib" / "share" / "opencc" / f"{name}.json")).convert


@memoized
def _simplified_character(character: str) -> str:
    converted = _converter("t2s")(character) if is_cjk(character) else character
    return converted if len(converted) == 1 else character


def simplified(text: str) -> str:
    """A text or a key in Simplified characters, one for one, so that offsets hold in both."""
    return text if text.isascii() else "".join(map(_simplified_character, text))


def word_starts(text: str) -> list[bool]:
    """For each token, whether a word starts there. By the dictionary alone, so a scrambled word falls apart."""
    import rjieba

    starts = set(accumulate(map(len, rjieba.cut(simplified(text), False)), initial=0))
    return [start in starts for start, _ in tokenize(text).spans]


def words(text: str) -> list[str]:
    import rjieba

    return rjieba.cut(text)


def names(text: str) -> list[str]:
    """The people, places and organizations in a text."""
    import rjieba

    return [word for word, tag in rjieba.tag(text) if tag.startswith(_NAME_TAGS) and len(word) > 1]
