"""Keeping a summary within the length that the user asked for."""

import sys
from bisect import bisect_left
from dataclasses import dataclass

from gistill.text import chinese
from gistill.text.patterns import Pattern
from gistill.text.tokens import is_cjk, is_word, tokenize

LONGEST_SUMMARY = 1_000  # words; a larger limit is not filled
_HAN = Pattern(r"[\p{Han}]")
_CHARS_PER_WORD = 6
_WORD = Pattern(r"\p{Han}|[^\s\p{Han}\u3000-\u303f\uff00-\uff0f\uff1a-\uff20“”…]+")


def count_words(text: str) -> int:
    """Words as spaces part them; a Chinese character counts as one."""
    return len(_WORD.unicode.findall(text) if not text.isascii() and _HAN.search(text) else text.split())


@dataclass(frozen=True)
class Limit:
    words: int = sys.maxsize
    chars: int = sys.maxsize

    def about_words(self, script: str) -> int:
        return max(1, min(self.words, self.chars // (1 if script == "Chinese" else _CHARS_PER_WORD)))

    def allows(self, text: str) -> bool:
        return len(text) <= self.chars and (len(text) <= self.words or count_words(text) <= self.words)

    def fit(self, text: str) -> str:
        """The text's first lines that fit or, if none does, the start of the first."""
        lines = text.split("\n")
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
