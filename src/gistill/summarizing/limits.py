"""Keeping a summary within the length that the user asked for."""

import sys
from dataclasses import dataclass

import regex

from gistill.errors import GistillError
from gistill.summarizing.cuts import shortenings
from gistill.summarizing.rendering import excerpt
from gistill.text.english import CONJUNCTIONS, FUNCTION_WORDS, SUBORDINATORS
from gistill.text.quotes import balanced
from gistill.text.scripts import script_of
from gistill.text.tokens import CLAUSE_ENDS, is_cjk, is_word, tokenize

_WORD = regex.compile(r"\p{Han}|[^\s\p{Han}\u3000-\u303f\uff00-\uff0f\uff1a-\uff20“”]+")
_CLOSED = regex.compile(r"""(?r)(?:[\p{STerm}…]|\.\.\.)[ "'”’»)\]）」]*""")
_CHARS_PER_WORD = 6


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
    def of(cls, max_words: int | None, max_chars: int | None) -> "Limit":
        if max_words is not None and max_chars is not None:
            raise GistillError("give only one of --max-words and --max-chars.")
        for flag, value in (("--max-words", max_words), ("--max-chars", max_chars)):
            if value is not None and (not isinstance(value, int) or value < 1):
                raise GistillError(f"{flag} must be a whole number of at least 1, not {value}.")
        return cls(max_words or sys.maxsize, max_chars or sys.maxsize)

    def about_words(self, script: str) -> int:
        return max(1, min(self.words, self.chars // (1 if script == "Chinese" else _CHARS_PER_WORD)))

    def allows(self, text: str) -> bool:
        return len(text) <= self.chars and count_words(text) <= self.words

    def fit(self, text: str) -> str:
        """The text's first lines that fit or, if none does, as much of the first as can stand alone."""
        lines = text.split("\n")
        kept = next(
            (number for number in range(len(lines)) if not self.allows("\n".join(lines[: number + 1]))),
            len(lines),
        )
        return "\n".join(lines[:kept]) or self.shorten(lines[0])

    def shorten(self, sentence: str) -> str:
        """The longest fitting version that is still a sentence; else a clause; else whole words."""
        tokens = tokenize(sentence)
        keys = tokens.keys
        ends = range(min(len(keys), self.chars + 1, 8 * self.words), 0, -1)

        def prefix(end: int) -> str:
            return closed(balanced(tokenize(sentence[: tokens.spans[end - 1][1]])))

        def ends_clause(end: int) -> bool:
            if end == len(keys):
                return True
            pauses = (
                keys[end] in CLAUSE_ENDS
                or keys[end] in "。!?"
                or (is_cjk(keys[end]) and is_cjk(keys[end - 1]) and tokens.gap_before(end) != "")
            )
            return (
                (pauses or keys[end] in SUBORDINATORS | CONJUNCTIONS)
                and end >= len(ends) / 3
                and end >= 4
                and ends_word(end)
            )

        def ends_word(end: int) -> bool:
            whole = end == len(keys) or tokens.gap_before(end) != "" or is_cjk(keys[end]) or keys[end] in CLAUSE_ENDS
            return (
                whole
                and keys[end - 1] not in FUNCTION_WORDS
                and (is_word(keys[end - 1]) or keys[end - 1] in '%)》"')
                and tokens.spans[end - 1][1] in word_ends
            )

        word_ends = _word_ends(sentence)
        versions = (
            [] if not keys or script_of(sentence) != "Latin" else sorted(shortenings(tokens), key=len, reverse=True)
        )
        for choices in (
            (closed(excerpt(tokens, version)) for version in versions),
            map(prefix, filter(ends_clause, ends)) if self.about_words("Chinese") else (),
            map(prefix, filter(ends_word, ends)),
            map(prefix, ends),
        ):
            if found := next((choice for choice in choices if self.allows(choice) and choice.strip(".")), None):
                return found
        return sentence.split()[0][: self.chars]


def _word_ends(sentence: str) -> set[int] | range:
    if script_of(sentence) != "Chinese":
        return range(len(sentence) + 1)
    from gistill.text.chinese import word_spans

    return {end for _, end in word_spans(sentence)}
