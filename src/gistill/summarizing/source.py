"""The text to summarize, as sentences that know their place and tokens that are numbers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, count
from typing import NamedTuple

import numpy as np

from gistill.summarizing.notices import running_text
from gistill.text.sentences import sentences_of
from gistill.text.tokens import CLAUSE_ENDS, is_word, keys_of, tokenize
from gistill.text.wrapping import unwrap

# A text without full stops still has to come in pieces that can be weighed and chosen.
_LONGEST_SENTENCE, _PIECE = 160, 60


class Sentence(NamedTuple):
    number: int
    document: int
    start: int
    end: int
    text: str  # on one line
    keys: list[str]

    @property
    def words(self) -> list[str]:
        return list(filter(is_word, self.keys))


@dataclass(frozen=True, eq=False)
class Source:
    documents: Sequence[str]
    sentences: list[Sentence]
    numbering: dict[str, int]  # of the distinct keys
    tokens: np.ndarray  # every sentence's keys, by that numbering

    @classmethod
    def of(cls, documents: Sequence[str]) -> "Source":
        found = ((number, *sentence) for number, text in enumerate(documents) for sentence in _sentences(text))
        sentences = [Sentence(number, *sentence) for number, sentence in enumerate(found)]
        numbering: defaultdict[str, int] = defaultdict(count().__next__)
        keys = chain.from_iterable(sentence.keys for sentence in sentences)
        tokens = np.fromiter(map(numbering.__getitem__, keys), np.int64)
        return cls(documents, sentences, dict(numbering), tokens)

    @cached_property
    def texts(self) -> list[str]:
        return [sentence.text for sentence in self.sentences]

    @cached_property
    def text(self) -> str:
        return "\n".join(self.texts)

    @cached_property
    def keys(self) -> list[str]:
        return [key for sentence in self.sentences for key in sentence.keys]

    @cached_property
    def owners(self) -> np.ndarray:
        """The sentence of each token."""
        return np.repeat(np.arange(len(self.sentences)), [len(sentence.keys) for sentence in self.sentences])

    @cached_property
    def _firsts(self) -> list[int]:
        return list(accumulate((len(sentence.keys) for sentence in self.sentences), initial=0))

    def locate(self, token: int) -> tuple[Sentence, int]:
        """A token's sentence, and its place there."""
        sentence = self.sentences[self.owners[token]]
        return sentence, token - self._firsts[sentence.number]

    @cached_property
    def is_word(self) -> np.ndarray:
        """For each token, whether it is a word rather than a mark."""
        return np.fromiter(map(is_word, self.numbering), bool)[self.tokens]

    @cached_property
    def sizes(self) -> np.ndarray:
        """How many words each sentence has."""
        return np.bincount(self.owners[self.is_word], minlength=len(self.sentences))

    @cached_property
    def in_story(self) -> np.ndarray:
        """For each sentence, whether it has words and is no repeated notice."""
        documents = np.array([sentence.document for sentence in self.sentences], np.int64)
        return running_text(list(self.numbering), self.tokens[self.is_word], self.sizes, documents)

    @cached_property
    def story(self) -> list[Sentence]:
        return [self.sentences[number] for number in np.flatnonzero(self.in_story).tolist()]


def _sentences(document: str) -> Iterator[tuple[int, int, str, list[str]]]:
    for start, end, text in sentences_of(document):
        keys = keys_of(text)
        if len(keys) > _LONGEST_SENTENCE:
            for left, right in _pieces(document[start:end]):
                text = unwrap(document[start + left : start + right])
                yield start + left, start + right, text, keys_of(text)
        elif keys:
            yield start, end, text, keys


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    tokens, first = tokenize(text), 0
    while first < len(tokens):
        last = min(first + _PIECE, len(tokens)) - 1
        if len(tokens) - first > _PIECE:
            last = next((at for at in range(last, first + _PIECE // 3, -1) if tokens.keys[at] in CLAUSE_ENDS), last)
        yield tokens.spans[first][0], tokens.spans[last][1]
        first = last + 1
