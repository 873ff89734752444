"""Constraints on the next token."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import torch
from torch import Tensor


class Rule(Protocol):
    def __call__(self, scores: Tensor, written: Tensor, documents: Tensor) -> None:
        """Lower scores [documents, beams, words] in place, given the output ids written [documents, beams, steps].

        `documents` holds the numbers of those still being searched.
        """


@dataclass(frozen=True)
class NoRepeats:
    """No n-gram of this size is written twice."""

    size: int

    def __call__(self, scores: Tensor, written: Tensor, documents: Tensor) -> None:
        steps = written.shape[2]
        if steps < self.size:
            return
        ngrams = written.unfold(2, self.size, 1)
        repeats = (ngrams[..., :-1] == written[:, :, None, steps - self.size + 1 :]).all(3)
        scores.scatter_add_(2, ngrams[..., -1], torch.where(repeats, -torch.inf, 0.0))


@dataclass(frozen=True)
class Banned:
    words: Tensor  # [all documents, words] True where a document may not use a word

    @cached_property
    def _penalties(self) -> Tensor:
        """Adding is several times faster than masking."""
        return torch.where(self.words, -torch.inf, 0.0)[:, None]

    def __call__(self, scores: Tensor, written: Tensor, documents: Tensor) -> None:
        scores += self._penalties if len(documents) == len(self.words) else self._penalties[documents]
