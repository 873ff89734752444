"""Keeping a summary within the length that the user asked for."""

import sys
from bisect import bisect_left
from dataclasses import dataclass

from gistill.summarizing.source import Source
from gistill.text import chinese
from gistill.text.patterns import Pattern
from gistill.text.tokens import is_cjk, is_word, tokenize

LONGEST_SUMMARY = 1_000  # words that a writer writes; a larger limit is not filled
_HAN = Pattern(r"[\p{Han}]")
_ARTICLE_WORDS, _ARTICLE_SUMMARY, _PAGE = 700, 48, 500
_CHARACTERS_PER_WORD = 1.6
_WORD = Pattern(r"\p{Han}|[^\s\p{Han}\u3000-\u303f\uff00-\uff0f\uff1a-\uff20“”…]+")


def count_words(text: str) -> int:
    """Words as spaces part them; a Chinese character counts as one."""
    return len(_WORD.unicode.findall(text) if not text.isascii() and _HAN.search(text) else text.split())


def usual_words(source: Source) -> int:
    """About three sentences for an article, a paragraph or two for a paper, a page for a book."""
    unit = _CHARACTERS_PER_WORD if source.is_unspaced else 1
    articles = int(source.sizes[source.in_story].sum()) / unit / _ARTICLE_WORDS
    growth = articles**0.15 * max(1, articles / 1.5) ** 0.55
    return round(unit * min(_ARTICLE_SUMMARY * growth, _PAGE))


@dataclass(frozen=True)
class Limit:
    words: int = sys.maxsize
    chars: int = sys.maxsize
    lines: int = sys.maxsize

    def allows(self, text: str) -> bool:
        return len(text) <= self.chars and (len(text) <= self.words or count_words(text) <= self.words)

    def fit(self, text: str) -> str:
        """The text's first lines that fit or, if none does, the start of the first."""
        lines = text.split("\n")[: self.lines]
        if self.allows(whole := "\n".join(lines)):
            return whole
        kept = bisect_left(range(len(lines)), True, key=lambda last: not self.allows("\n".join(lines[: last + 1])))
        return "\n".join(lines[:kept]) or self.cut(lines[0])

    def cut(self, sentence: str) -> str:
        """As many whole words as fit, and then "…", which shows that the sentence said more."""
        tokens = tokenize(sentence)
        keys = tokens.keys
        starts_word = chinese.word_starts(sentence) if any(map(is_cjk, keys)) else [False] * len(keys)
        # A number needs its unit, and a mark would lead on to nothing.
        cuts = (
            sentence[: tokens.spans[at - 1][1]].rstrip(" ,;:-–—.，；：、。") + "…"
            for at in range(len(keys), 0, -1)
            if (at == len(keys) or starts_word[at] or tokens.gap_before(at))
            and not keys[at - 1][-1].isdigit()
            and (is_word(keys[at - 1]) or keys[at - 1] in ",;:%)》")
        )
        first_word = sentence[: tokens.spans[0][1]] if keys else ""
        return next(filter(self.allows, cuts), first_word[: self.chars - 1] + "…")
