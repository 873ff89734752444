"""Chinese words, which our models never see: they read and write characters.

jieba is imported where it is used, so that English text does not pay for loading its dictionary.
"""

from itertools import accumulate

from gistill.text.tokens import tokenize

NUMERALS = frozenset("二两三四五六七八九十百千万亿零〇")
# Words of one character that headlines add on their own.
PARTICLES = frozenset("的了在与和及或将被把称为是有不未已再遭获致成系对向从于中后前等拟现超吗")
_NAME_TAGS = ("nr", "ns", "nt", "nz")


def word_starts(text: str) -> list[bool]:
    """For each token, whether a word starts there. By the dictionary alone, so a scrambled word falls apart."""
    import rjieba

    starts = set(accumulate(map(len, rjieba.cut(text, False)), initial=0))
    return [start in starts for start, _ in tokenize(text).spans]


def names(text: str) -> list[str]:
    """The people, places and organizations in a text."""
    import rjieba

    return [word for word, tag in rjieba.tag(text) if tag.startswith(_NAME_TAGS) and len(word) > 1]
