"""A source's tokens as the arrays that a network takes. Graphs take them too, so this needs no torch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gistill.text.vocabulary import PAD, UNKNOWN, Vocabulary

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
        return cls(np.array(numbers[: len(source)], np.int64), np.array(numbers[len(source) :], np.int64))


class Inputs(NamedTuple):
    """Padded with zeros. An output id is a generated word's id or, past those, one of the document's own words."""

    source: np.ndarray  # [batch, source] vocabulary ids
    cues: np.ndarray  # [batch, source, 3] where a token stands, and how often it and its bigram recur
    copies: np.ndarray  # [batch, source] the output id that copying each token gives
    own_words: np.ndarray  # [batch, own] vocabulary ids of the document's own words

    @classmethod
    def of(cls, sources: Sequence[np.ndarray], vocabulary: Vocabulary, copying: bool) -> "Inputs":
        """`sources` are word numbers, as an `Example` has them."""
        owns = [own_words(source, vocabulary, copying) for source in sources]
        return cls(
            padded([vocabulary_ids(source, vocabulary) for source in sources]),
            padded([cues_of(source) for source in sources]),
            padded([output_ids(source, own, vocabulary) for source, own in zip(sources, owns, strict=True)]),
            padded([vocabulary_ids(own, vocabulary) for own in owns]),
        )


def padded(rows: Sequence[np.ndarray]) -> np.ndarray:
    table = np.zeros((len(rows), max(map(len, rows)), *rows[0].shape[1:]), rows[0].dtype)
    for line, row in zip(table, rows, strict=True):
        line[: len(row)] = row
    return table


def own_words(source: np.ndarray, vocabulary: Vocabulary, copying: bool) -> np.ndarray:
    """The words that can be written only by copying them."""
    return np.unique(source[source >= vocabulary.generated]) if copying else source[:0]


def vocabulary_ids(words: np.ndarray, vocabulary: Vocabulary) -> np.ndarray:
    return np.where(words < len(vocabulary), words, UNKNOWN)


def output_ids(words: np.ndarray, own: np.ndarray, vocabulary: Vocabulary) -> np.ndarray:
    places = np.searchsorted(own, words)
    copied = np.where(np.append(own, -1)[places] == words, vocabulary.generated + places, UNKNOWN)
    return np.where(words < vocabulary.generated, words, copied)


def bigrams_of(words: np.ndarray) -> np.ndarray:
    """One number for each word with its successor; the last word's is like no other."""
    return (words << 32) + np.append(words[1:], PAD)


def cues_of(source: np.ndarray) -> np.ndarray:
    position = np.searchsorted(_POSITION_EDGES, np.arange(len(source)), "right")
    return np.stack([position, _recurrence(source), _recurrence(bigrams_of(source))], axis=1) + _CUE_OFFSETS


def _recurrence(items: np.ndarray) -> np.ndarray:
    _, first, kind, counts = np.unique(items, return_index=True, return_inverse=True, return_counts=True)
    return 2 * np.searchsorted(_COUNT_EDGES, counts[kind], "right") + (first[kind] == np.arange(len(items)))
