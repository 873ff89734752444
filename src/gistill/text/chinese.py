"""Chinese words, which our models never see: they read and write characters."""

from itertools import accumulate, pairwise

NUMERALS = frozenset("二两三四五六七八九十百千万亿零〇")
_NAME_TAGS = ("nr", "ns", "nt", "nz")


def word_spans(text: str) -> list[tuple[int, int]]:
    """By jieba's dictionary alone, so a scrambled word falls apart into single characters."""
    import rjieba  # Loading its dictionary is a cost that English text should not pay.

    return list(pairwise(accumulate(map(len, rjieba.cut(text, False)), initial=0)))


def names(text: str) -> list[str]:
    """The people, places and organizations in a text."""
    import rjieba

    return [word for word, tag in rjieba.tag(text) if tag.startswith(_NAME_TAGS) and len(word) > 1]
