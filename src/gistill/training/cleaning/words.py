"""Pairs as word numbers on disk, and how much each word tells about a text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from gistill.files import Pair, Pairs
from gistill.models.inputs import Example
from gistill.text.tokens import is_word
from gistill.text.vocabulary import Tokenizer
from gistill.training.cleaning.results import numbered
from gistill.training.corpus import Corpus, load_corpus

MARK = 0  # the number of every punctuation mark, and of padding
_DOCUMENT_TOKENS = 20_000
_COUNTED_PAIRS = 100_000
# It splits any script alike. "Chinese" only spares the sentence breaks and spellings that an English writer needs.
_TOKENIZER = Tokenizer("Chinese", placeholders=False)


@dataclass(frozen=True)
class Words:
    corpus: Corpus
    numbering: np.ndarray  # [the corpus's words] our number for each
    rarity: np.ndarray  # [our numbers] inverse document frequency; 0 for MARK

    @classmethod
    def of(cls, pairs: Pairs, wanted: np.ndarray, known: np.ndarray | None = None) -> "Words":
        """The pairs where `wanted` is True. Only the `known` rows among those (all by default) are counted."""

        def read(_: object) -> Iterator[Pair]:
            # The leading mark keeps the rows aligned: a corpus leaves out a text without tokens.
            chosen = (pair for row, pair in numbered(pairs, slice(0, len(wanted)), pairs.name) if wanted[row])
            return (Pair(f". {pair.document}", f". {pair.summary}") for pair in chosen)

        marked = Pairs(pairs.name, read, lambda: ["cleaning", pairs.fingerprint, np.packbits(wanted).tobytes()])
        corpus = load_corpus(marked, _TOKENIZER, _DOCUMENT_TOKENS)
        numbering = np.array([number if is_word(word) else MARK for number, word in enumerate(corpus.words, 1)])
        rows = np.arange(len(corpus)) if known is None else known
        rows = rows[:: -(-len(rows) // _COUNTED_PAIRS)]
        uses = np.zeros(len(numbering) + 1)
        for row in rows:
            uses[np.concatenate(corpus.examples([row], numbering)[0])] += 1
        rarity = np.log((len(rows) + 2) / (uses + 1))
        rarity[MARK] = 0
        return cls(corpus, numbering, rarity.astype(np.float32))

    def crossed(self, documents: Iterable[int], summaries: Iterable[int]) -> list[Example]:
        """The documents of some rows, each with the summary of the same row or another."""
        sources, targets = (self.corpus.examples(rows, self.numbering) for rows in (documents, summaries))
        return [Example(first.source, second.summary) for first, second in zip(sources, targets, strict=True)]

    def halves(self, rows: np.ndarray) -> np.ndarray:
        """0 or 1 for each row. A repeated document is always in the same half."""
        return self.corpus.digests[rows] % 2
