"""Keeping a summary within the length that the user asked for."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import regex

from gistill.settings.options import Options
from gistill.summarizing.cuts import shortenings
from gistill.summarizing.rendering import excerpt
from gistill.text import chinese
from gistill.text.english import CONJUNCTIONS, FUNCTION_WORDS, SUBORDINATORS
from gistill.text.quotes import balanced
from gistill.text.scripts import script_of
from gistill.text.tokens import PAUSES, Tokens, is_word, tokenize

_WORD = regex.compile(r"\p{Han}|[^\s\p{Han}\u3000-\u303f\uff00-\uff0f\uff1a-\uff20“”]+")
_CLOSED = regex.compile(r"""(?r)(?:[\p{STerm}…]|\.\.\.)[ "'”’»)\]）」]*""")
_CHARS_PER_WORD = 6
_CLAUSE_STARTS = SUBORDINATORS | CONJUNCTIONS
_SHORTEST_CLAUSE = 4


def count_words(text: str) -> int:
    """Words as spaces part them; a Chinese character counts as one."""
    return len(_WORD.findall(text)) if regex.search(r"\p{Han}", text) else len(text.split())


def is_closed(sentence: str) -> bool:
    return _CLOSED.match(sentence) is not None


def closed(sentence: str) -> str:
    """Prose ends with a full stop. A Chinese headline does not."""
    if is_closed(sentence):
        return sentence
    sentence = sentence.rstrip(" ,;:-–—，；：、")
    return sentence if script_of(sentence) == "Chinese" else f"{sentence}."


@dataclass(frozen=True)
class Limit:
    words: int = sys.maxsize
    chars: int = sys.maxsize

    @classmethod
    def of(cls, options: Options) -> "Limit":
        return cls(options.max_words or sys.maxsize, options.max_chars or sys.maxsize)

    def about_words(self, script: str) -> int:
        return max(1, min(self.words, self.chars // (1 if script == "Chinese" else _CHARS_PER_WORD)))

    def allows(self, text: str) -> bool:
        return len(text) <= self.chars and count_words(text) <= self.words

    def fit(self, text: str) -> str:
        """The text's first lines that fit or, if none does, as much of the first as can stand alone."""
        lines = text.split("\n")
        kept = next(
            (number for number in range(len(lines)) if not self.allows("\n".join(lines[: number + 1]))), len(lines)
        )
        return "\n".join(lines[:kept]) or self.shorten(lines[0])

    def shorten(self, sentence: str) -> str:
        """The longest fitting version that is still a sentence; else a clause; else whole words."""
        tokens = tokenize(sentence)
        versions = sorted(shortenings(tokens), key=len, reverse=True) if script_of(sentence) == "Latin" else []
        wholes = [closed(excerpt(tokens, version)) for version in versions]
        openings = self._openings(tokenize(wholes[0]) if wholes else tokens)
        return next(filter(self.allows, chain(wholes, openings)), sentence.split()[0][: self.chars])

    def _openings(self, tokens: Tokens) -> Iterator[str]:
        """The sentence cut off at ever worse places, the longest first among equals."""
        keys, text = [*tokens.keys, "."], tokens.text
        is_chinese = script_of(text) == "Chinese"
        starts_word = (
            chinese.word_starts(text) if is_chinese else [bool(tokens.gap_before(at)) for at in range(len(tokens))]
        )
        ends = [end for end in range(len(tokens), 0, -1) if self.allows(text[: tokens.spans[end - 1][1]])]

        def ends_word(end: int) -> bool:
            last = keys[end - 1]
            leads_on = last in FUNCTION_WORDS or (last in chinese.PARTICLES and starts_word[end - 1])
            leads_on |= last[0].isdigit() and is_word(keys[end])  # A number needs its unit.
            is_whole = keys[end] in PAUSES or starts_word[end]
            return is_whole and not leads_on and (is_word(last) or last in '%)》"')

        def ends_clause(end: int) -> bool:
            pauses = keys[end] in PAUSES or keys[end] in _CLAUSE_STARTS or (is_chinese and tokens.gap_before(end))
            return bool(pauses) and end >= max(_SHORTEST_CLAUSE, ends[0] / 3) and ends_word(end)

        for end in chain(filter(ends_clause, ends), filter(ends_word, ends), ends):
            if is_word(keys[end - 1]) or ends_word(end):
                yield closed(balanced(tokenize(text[: tokens.spans[end - 1][1]])))
