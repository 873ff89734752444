"""The stage that checks: where a written line departs from its source."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from gistill.runtime.protocols import Draft
from gistill.summarizing.source import Sentence, Source
from gistill.text import chinese
from gistill.text.alignment import align, copied_runs
from gistill.text.english import FUNCTION_WORDS, NEGATIONS
from gistill.text.numbers import is_number
from gistill.text.tokens import Tokens, is_cjk, is_word, keys_of, tokenize

_TEAR, _SPLICE = 1.0, 0.2
_SHORTEST_CLAIM, _SHORTEST_PHRASE = 2, 3
_COPIED_SHARE, _LONGER_THAN_CHANCE = 0.8, 4
_CHINESE_NEGATIONS = frozenset("不未没无非勿")
_NUMERALS = dict(
    zip(["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], map(str, range(2, 11)), strict=True)
)


def check(drafts: Sequence[Draft], checker: "Checker") -> list["Checked"]:
    return [Checked(draft, [Verdict(line, checker) for line in draft.text.split("\n")]) for draft in drafts]


@dataclass(frozen=True)
class Verdict:
    """On one written line. Each part is worked out when it is asked for, since most drafts lose before that."""

    text: str
    checker: "Checker"

    @cached_property
    def misquoted(self) -> Sentence | None:
        return self.checker.misquoted(self.text)

    @cached_property
    def is_supported(self) -> bool:
        return not self.checker.unsupported(self.text)

    @cached_property
    def is_faithful(self) -> bool:
        return self.is_supported and not self.misquoted and not self.checker.joins_halves(self.text)

    @cached_property
    def clumsiness(self) -> float:
        """What torn words and run-on phrases cost a draft, in nats per token."""
        return _TEAR * self.checker.tears(self.text) + _SPLICE * self.checker.splices(self.text)


@dataclass(frozen=True)
class Checked:
    draft: Draft
    lines: list[Verdict]


@dataclass(frozen=True)
class Checker:
    source: Source
    is_common: Callable[[str], bool]  # tells a word that has a capital only because it starts a sentence
    script: str = "Latin"

    @cached_property
    def _known(self) -> set[str]:
        """The source's words, with "U.S." also as "US", "1,000" as "1000" and "three" as "3"."""
        keys = set(self.source.numbering)
        return keys | set(map(_bare, keys))

    def _is_name(self, tokens: Tokens, at: int) -> bool:
        key, first = tokens.keys[at], not any(map(is_word, tokens.keys[max(at - 2, 0) : at]))
        surface = tokens.surface(at)
        return (
            surface != surface.lower()  # never in a script without capitals
            and key[0].isalpha()
            and key not in FUNCTION_WORDS
            and not (first and self.is_common(key))
        )

    def unsupported(self, text: str) -> list[str]:
        """The names and numbers of a text that the source lacks."""
        found: list[str] = []
        for tokens in map(tokenize, text.split("\n")):
            lacking = [
                key not in self._known
                and _bare(key) not in self._known
                and (is_number(key) or self._is_name(tokens, at))
                for at, key in enumerate(tokens.keys)
            ]
            for lacks, group in groupby(range(len(tokens)), lacking.__getitem__):
                if lacks and (places := list(group)):
                    found.append(tokens.text[tokens.spans[places[0]][0] : tokens.spans[places[-1]][1]])
            if any(map(is_cjk, tokens.keys)):
                found += [name for name in chinese.names(tokens.text) if name not in self.source.text]
        return list(dict.fromkeys(found))

    def misquoted(self, line: str) -> Sentence | None:
        """A source sentence whose claim the line gives to another subject, or without its negation."""
        tokens = tokenize(line)
        keys = self.source.keys
        for start, position, length in copied_runs(align(tokens.keys, keys)):
            sentence, at = self.source.locate(position)
            # A run may have begun earlier, on words that both sentences have.
            while start and at and tokens.keys[start - 1] == sentence.keys[at - 1]:
                start, at, length = start - 1, at - 1, length + 1
            claim = [key for key in tokens.keys[start : start + length] if is_word(key)]
            if not at or len(claim) < _SHORTEST_CLAIM or FUNCTION_WORDS.issuperset(claim):
                continue
            left_out = sentence.keys[at - 1]
            negations = NEGATIONS | _CHINESE_NEGATIONS
            if left_out in negations and negations.isdisjoint(tokens.keys):
                return sentence
            if start and self._swaps_names(tokens, start - 1, sentence, at - 1):
                return sentence
        return None

    def _swaps_names(self, line: Tokens, written: int, sentence: Sentence, original: int) -> bool:
        new, old = line.keys[written], sentence.keys[original]
        if (
            new in sentence.keys
            or old in line.keys
            or not (self._is_name(line, written) and self._is_name(tokenize(sentence.text), original))
        ):
            return False
        # A first name for a surname is the same person.
        return not any(pair in ((new, old), (old, new)) for pair in pairwise(self.source.keys))

    @cached_property
    def _word_starts(self) -> list[bool]:
        return [*(start for sentence in self.source.sentences for start in chinese.word_starts(sentence.text)), True]

    def tears(self, line: str) -> int:
        """How often a Chinese line stops or starts copying inside a word, and makes no other word of the pieces."""
        keys = keys_of(line)
        if not any(map(is_cjk, keys)):
            return 0
        starts, count = [*chinese.word_starts(line), True], 0
        for start, position, length in copied_runs(align(keys, self.source.keys)):
            if length > 1 or keys[start] not in chinese.PARTICLES:
                count += any(starts[start + edge] and not self._word_starts[position + edge] for edge in (0, length))
        return count

    def splices(self, line: str) -> int:
        """How often a line runs on, without a mark, from a phrase of one sentence into a phrase of another."""
        keys = keys_of(line)
        phrases = [run for run in copied_runs(align(keys, self.source.keys)) if run[2] >= _SHORTEST_PHRASE]
        return sum(
            self.source.locate(left[1])[0] is not self.source.locate(right[1])[0]
            and all(map(is_word, keys[left[0] + left[2] - 1 : right[0] + 1]))
            for left, right in pairwise(phrases)
        )

    def joins_halves(self, line: str) -> bool:
        """Whether a line copies from one sentence straight on into the middle of another. Headlines may; prose not."""
        if self.script == "Chinese":
            return False
        keys = keys_of(line)
        phrases = [
            (start, start + length, *self.source.locate(position))
            for start, position, length in copied_runs(align(keys, self.source.keys))
            if sum(map(is_word, keys[start : start + length])) >= _SHORTEST_CLAIM
        ]
        joints = [
            min(end - begin, stop - start)
            for (begin, end, first, _), (start, stop, second, at) in pairwise(phrases)
            if end == start and first is not second and at > 0 and is_word(keys[end - 1]) and is_word(keys[start])
        ]
        # In a paraphrase, stock phrases such as "wants to" match some sentence by chance.
        copied = sum(sum(map(is_word, keys[start:end])) for start, end, *_ in phrases)
        is_paraphrase = copied < _COPIED_SHARE * sum(map(is_word, keys))
        return any(shorter >= _LONGER_THAN_CHANCE or not is_paraphrase for shorter in joints)


def _bare(key: str) -> str:
    return _NUMERALS.get(key) or (key.replace(",", "") if key[0].isdigit() else key.replace(".", ""))
