"""The rules for Chinese."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from gistill.summarizing.check.faults import Fault
from gistill.summarizing.source import Sentence, Source
from gistill.text import chinese
from gistill.text.alignment import align, copied_runs
from gistill.text.numbers import is_number
from gistill.text.tokens import is_cjk, is_word, keys_of, tokenize

_SHORTEST_CLAIM = 2
_NEGATIONS = frozenset("不未没无非勿")


@dataclass(frozen=True)
class ChineseRules:
    source: Source

    @cached_property
    def _keys(self) -> list[str]:
        return list(map(chinese.simplified, self.source.keys))

    @cached_property
    def _text(self) -> str:
        return chinese.simplified(self.source.text)

    @cached_property
    def _word_starts(self) -> list[bool]:
        return [*(start for sentence in self.source.sentences for start in chinese.word_starts(sentence.text)), True]

    def lacking(self, line: str) -> Iterator[Fault]:
        tokens, known = tokenize(chinese.simplified(line)), {key.replace(",", "") for key in set(self._keys)}
        lacks = [
            key.replace(",", "") not in known and (is_number(key) or (is_word(key) and not is_cjk(key)))
            for key in tokens.keys
        ]
        for is_lacking, group in groupby(range(len(tokens)), lacks.__getitem__):
            if is_lacking and (places := list(group)):
                words = line[tokens.spans[places[0]][0] : tokens.spans[places[-1]][1]]
                yield Fault("number" if is_number(tokens.keys[places[0]]) else "name", words)
        for name in chinese.names(tokens.text):
            if name not in self._text:
                yield Fault("name", line[(start := tokens.text.index(name)) : start + len(name)])

    def misstated(self, line: str, before: str | None) -> Iterator[Fault]:
        keys, starts = keys_of(chinese.simplified(line)), [*chinese.word_starts(line), True]
        for start, position, length in copied_runs(align(keys, self._keys)):
            sentence, at = self.source.locate(position)
            words = "".join(keys[start : start + length])
            if at and length >= _SHORTEST_CLAIM and self._keys[position - 1] in _NEGATIONS - set(keys):
                yield Fault("negation", words, sentence)
            is_torn = any(starts[start + edge] and not self._word_starts[position + edge] for edge in (0, length))
            if is_torn and words not in chinese.PARTICLES:
                yield Fault("broken", words, sentence)

    def closest(self, line: str) -> Sentence | None:
        keys = set(filter(is_word, keys_of(line)))
        return max(self.source.sentences, key=lambda sentence: len(keys.intersection(sentence.keys)), default=None)

    def own_words(self, sentence: Sentence) -> str:
        return sentence.text
