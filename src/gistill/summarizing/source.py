"""The text to summarize, as sentences that know their place and tokens that are numbers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, count

import numpy as np

from gistill.summarizing.lead_ins import with_lead_ins
from gistill.summarizing.notices import running_text
from gistill.summarizing.sentence import Sentence, label_of
from gistill.text.blocks import Part
from gistill.text.outline import Outline, outline
from gistill.text.scripts import script_of
from gistill.text.tokens import is_word, keys_of

_NOT_PROSE = ("table", "reference", "aside")
_LEAST_PROSE = 0.02  # of the words; with less, the tables and asides are the document


def _sentences_of(text: str, found: Outline, document: int, first_number: int) -> list[Sentence]:
    sentences: list[Sentence] = []
    last_block = -1
    for start, end, line, block, speaker in found.sentences:
        if speaker and block != last_block:
            line = label_of(speaker) + line
        if keys := keys_of(line):
            number, last_block = first_number + len(sentences), block
            sentences.append(Sentence(number, document, start, end, line, keys, found.blocks[block], speaker))
    if not (found.breaks or any(block.kind == "item" for block in found.blocks)):
        return sentences
    return with_lead_ins(sentences, text, found.breaks)


@dataclass(frozen=True, eq=False)
class Source:
    documents: Sequence[str]
    outlines: list[Outline]
    sentences: list[Sentence]
    numbering: dict[str, int]  # of the distinct keys
    tokens: np.ndarray  # every sentence's keys, by that numbering

    @classmethod
    def of(cls, documents: Sequence[str | Part]) -> "Source":
        parts = [Part(document) if isinstance(document, str) else document for document in documents]
        outlines = list(map(outline, parts))
        sentences: list[Sentence] = []
        for document, (part, found) in enumerate(zip(parts, outlines, strict=True)):
            sentences += _sentences_of(part.text, found, document, len(sentences))
        return cls._numbered([part.text for part in parts], outlines, sentences)

    @classmethod
    def of_sentences(cls, documents: Sequence[str], outlines: list[Outline], some: Sequence[Sentence]) -> "Source":
        return cls._numbered(documents, outlines, [each._replace(number=number) for number, each in enumerate(some)])

    @classmethod
    def _numbered(cls, documents: Sequence[str], outlines: list[Outline], sentences: list[Sentence]) -> "Source":
        numbering: defaultdict[str, int] = defaultdict(count().__next__)
        every_key = chain.from_iterable(sentence.keys for sentence in sentences)
        tokens = np.fromiter(map(numbering.__getitem__, every_key), np.int64)
        return cls(documents, outlines, sentences, dict(numbering), tokens)

    @cached_property
    def language(self) -> str:
        """That of the longest document. Latin letters that tell no more count as English."""
        language = max(self.outlines, key=lambda found: len(found.sentences)).language
        return "en" if language == "und" and script_of(self.text) == "Latin" else language

    @property
    def is_unspaced(self) -> bool:
        """Whether its words are single characters."""
        return self.language in ("zh", "ja")

    @cached_property
    def is_cased(self) -> bool:
        return not self.documents[0][:2_000].islower()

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
        return np.arange(len(self.sentences)).repeat([len(sentence.keys) for sentence in self.sentences])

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
        """For each sentence, whether it is running text or a heading: no table, reference, aside or repeated notice."""
        sizes = self.sizes * [sentence.block.kind not in _NOT_PROSE for sentence in self.sentences]
        if sizes.sum() <= _LEAST_PROSE * self.sizes.sum():
            sizes = self.sizes
        documents = np.array([sentence.document for sentence in self.sentences], np.int64)
        return running_text(
            list(self.numbering), self.tokens[self.is_word & (sizes > 0)[self.owners]], sizes, documents
        )

    @cached_property
    def story(self) -> list[Sentence]:
        return [self.sentences[number] for number in self.in_story.nonzero()[0].tolist()]
