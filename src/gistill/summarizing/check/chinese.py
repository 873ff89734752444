"""The rules for a Chinese line that was written freely."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from gistill.summarizing.check.faults import Fault
from gistill.summarizing.headlines import wording
from gistill.summarizing.headlines.disputes import REACH
from gistill.summarizing.sentence import Sentence
from gistill.summarizing.source import Source
from gistill.text import chinese
from gistill.text.alignment import align, copied_runs
from gistill.text.numbers import is_number
from gistill.text.tokens import is_cjk, is_word, keys_of, tokenize

_SHORTEST_CLAIM, _SHORTEST_PHRASE = 2, 4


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
        plain, starts = chinese.simplified(line), [*chinese.word_starts(line), True]
        keys = keys_of(plain)
        earlier: Sentence | None = None  # where the phrase before is from
        for start, position, length in copied_runs(align(keys, self._keys)):
            sentence, at = self.source.locate(position)
            words, lead_in = "".join(keys[start : start + length]), "".join(self._keys[position - at : position])
            # One character of a longer word, that makes no word with its new neighbour either.
            is_torn = any(
                starts[start + edge] and starts[start + inside] and not self._word_starts[position + edge]
                for edge, inside in ((0, 1), (length, length - 1))
            )
            if is_torn and length > 1:
                yield Fault("broken", words, sentence)
            if sum(map(is_word, keys[start : start + length])) < _SHORTEST_CLAIM:
                continue
            if wording.NEGATION.search(lead_in[-2:]) and not wording.NEGATION.search(plain):
                yield Fault("negation", words, sentence)
            if length >= _SHORTEST_PHRASE and self._is_in_doubt(sentence, lead_in, plain):
                yield Fault("hedge", words, sentence)
            # A figure or a quotation goes with what its own sentence names.
            is_tied = any(map(str.isdigit, words)) or ":" in keys[:start]
            if earlier and is_tied and earlier is not sentence and _has_other_subject(lead_in, plain):
                yield Fault("join", words, sentence)
            earlier = sentence

    def _is_in_doubt(self, sentence: Sentence, lead_in: str, line: str) -> bool:
        """Whether the source doubts what follows the lead-in, and the line does not."""
        later = chinese.simplified("".join(self.source.texts[sentence.number : sentence.number + 1 + REACH]))
        doubts = (wording.RUMOUR, wording.SUSPICION, wording.OBJECTION, wording.CONDITION, wording.FORECAST)
        if wording.OBJECTION.search(later) and not any(words.search(line) for words in doubts[:3]):
            return not wording.OBJECTION.search(lead_in)
        is_supposed = any(map(wording.CONDITION.match, lead_in.split(",")))
        is_doubted = any(words.search(lead_in) for words in doubts[:2]) or wording.FORECAST.search(lead_in[-4:])
        return bool(is_supposed or is_doubted) and not any(words.search(line) for words in doubts)

    def closest(self, line: str) -> Sentence | None:
        keys = set(filter(is_word, keys_of(line)))
        return max(self.source.sentences, key=lambda sentence: len(keys.intersection(sentence.keys)), default=None)


def _has_other_subject(lead_in: str, line: str) -> bool:
    names = chinese.names(lead_in)
    return bool(names) and not any(name in line for name in names)
