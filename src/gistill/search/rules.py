"""Constraints on the next token."""

from dataclasses import dataclass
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

    def __call__(self, scores: Tensor, written: Tensor, documents: Tensor) -> None:
        scores.masked_fill_(self.words[documents, None], -torch.inf)


@dataclass(frozen=True)
class OneOf:
    """Only these outputs may be written."""

    outputs: Tensor  # [all documents, choices, steps] output ids, closed by END and padded

    def __call__(self, scores: Tensor, written: Tensor, documents: Tensor) -> None:
        steps, outputs = written.shape[2], self.outputs[documents]
        begun = (outputs[:, None, :, :steps] == written[:, :, None]).all(3)
        following = outputs[:, None, :, steps] * begun
        allowed = scores.gather(2, following)
        scores.fill_(-torch.inf).scatter_(2, following, allowed)
