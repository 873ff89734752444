"""Token sequences as the tensors that a network takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from gistill.models.rows import Rows
from gistill.settings import ModelSettings
from gistill.text.vocabulary import END, PAD, UNKNOWN, Vocabulary

_POSITION_EDGES = np.array(
    [1, 2, 4, 6, 9, 13, 18, 24, 32, 42, 54, 68, 85, 105, 130, 160, 200, 250, 310, 380, 460, 560, 680]
)
_COUNT_EDGES = np.array([2, 3, 4, 6, 9, 14])
_CUE_SIZES = (len(_POSITION_EDGES) + 1, 2 * (len(_COUNT_EDGES) + 1), 2 * (len(_COUNT_EDGES) + 1))
_CUE_OFFSETS = np.cumsum((0, *_CUE_SIZES[:-1]))
CUES = sum(_CUE_SIZES)


class Example(NamedTuple):
    """Word numbers of a pair. Those below the vocabulary's size are its ids; unknown words go on from there."""

    source: np.ndarray
    summary: np.ndarray = np.zeros(0, np.int64)

    @classmethod
    def of(cls, vocabulary: Vocabulary, source: Sequence[str], summary: Sequence[str] = ()) -> "Example":
        known = vocabulary.index
        unknown: dict[str, int] = {}
        numbers = [known.get(key) or unknown.setdefault(key, len(known) + len(unknown)) for key in (*source, *summary)]
        return cls(*np.split(np.array(numbers, np.int64), [len(source)]))


@dataclass(frozen=True)
class Batch(Rows):
    """Padded with zeros. An output id is a generated word's id or, past those, one of the document's own words."""

    source: Tensor  # [batch, source] vocabulary ids
    copies: Tensor  # [batch, source] the output id that copying each token gives
    own_words: Tensor  # [batch, own] vocabulary ids of the document's own words
    cues: Tensor  # [batch, source, 3] where a token stands, and how often it and its bigram recur
    target: Tensor  # [batch, target] output ids, closed by END unless the summary was cut
    salient: Tensor  # [batch, source, 3] whether the summary has the token, has it twice, has its bigram


def _bigrams(words: np.ndarray) -> np.ndarray:
    """One number for each word with its successor; the last word's is like no other."""
    return (words << 32) + np.append(words[1:], PAD)


def _recurrence(items: np.ndarray) -> np.ndarray:
    _, first, kind, counts = np.unique(items, return_index=True, return_inverse=True, return_counts=True)
    return 2 * np.searchsorted(_COUNT_EDGES, counts[kind], "right") + (first[kind] == np.arange(len(items)))


def _row(example: Example, vocabulary: Vocabulary, settings: ModelSettings) -> tuple[np.ndarray, ...]:
    source, summary = example.source[: settings.source_tokens], example.summary
    own = np.unique(source[source >= vocabulary.generated]) if settings.copying else source[:0]

    def vocabulary_ids(words: np.ndarray) -> np.ndarray:
        return np.where(words < len(vocabulary), words, UNKNOWN)

    def output_ids(words: np.ndarray) -> np.ndarray:
        copied = np.where(np.isin(words, own), vocabulary.generated + np.searchsorted(own, words), UNKNOWN)
        return np.where(words < vocabulary.generated, words, copied)

    bigrams = _bigrams(source)
    position = np.searchsorted(_POSITION_EDGES, np.arange(len(source)), "right")
    cues = np.stack([position, _recurrence(source), _recurrence(bigrams)], axis=1) + _CUE_OFFSETS
    uses = (source[:, None] == summary).sum(axis=1)
    salient = np.stack([uses > 0, uses > 1, np.isin(bigrams, _bigrams(summary)[:-1])], axis=1)
    target = np.append(output_ids(summary), END)[: settings.target_tokens]
    return vocabulary_ids(source), output_ids(source), vocabulary_ids(own), cues, target, salient


def collate(examples: Sequence[Example], vocabulary: Vocabulary, settings: ModelSettings) -> Batch:
    columns = zip(*(_row(example, vocabulary, settings) for example in examples), strict=True)
    return Batch(*(pad_sequence([torch.from_numpy(row) for row in rows], batch_first=True) for rows in columns))
