"""Constraints on the next token."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np


class Rule(Protocol):
    def __call__(self, scores: np.ndarray, written: np.ndarray, documents: np.ndarray) -> None:
        """Lower scores [documents, beams, words] in place, given the output ids written [documents, beams, steps].

        `documents` holds the numbers of those still being searched.
        """


@dataclass(frozen=True)
class NoRepeats:
    """No n-gram of this size is written twice."""

    size: int

    def __call__(self, scores: np.ndarray, written: np.ndarray, documents: np.ndarray) -> None:
        earlier = written.shape[2] - self.size + 1  # how many n-grams are written
        if earlier < 1:
            return
        repeats = np.ones((*written.shape[:2], earlier), bool)
        for offset in range(self.size - 1):
            repeats &= written[..., offset : offset + earlier] == written[..., earlier + offset, None]
        rows, beams, starts = repeats.nonzero()
        scores[rows, beams, written[rows, beams, starts + self.size - 1]] = -np.inf


@dataclass(frozen=True)
class Banned:
    words: np.ndarray  # [all documents, words] True where a document may not use a word

    @cached_property
    def _penalties(self) -> np.ndarray:
        """Adding is several times faster than masking."""
        return np.where(self.words, np.float32(-np.inf), np.float32(0))[:, None]

    def __call__(self, scores: np.ndarray, written: np.ndarray, documents: np.ndarray) -> None:
        scores += self._penalties if len(documents) == len(self.words) else self._penalties[documents]
