"""Pairs as the tensors that a network learns from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from gistill.models.inputs import Example, Inputs, bigrams_of, output_ids, own_words, padded
from gistill.models.rows import Rows
from gistill.settings import ModelSettings
from gistill.text.vocabulary import END, Vocabulary


@dataclass(frozen=True)
class Sources(Rows):
    """`Inputs` as tensors."""

    source: Tensor
    cues: Tensor
    copies: Tensor
    own_words: Tensor


@dataclass(frozen=True)
class Batch(Sources):
    target: Tensor  # [batch, target] output ids, closed by END unless the summary was cut
    salient: Tensor  # [batch, source, 3] whether the summary has the token, has it twice, has its bigram


def collate(examples: Sequence[Example], vocabulary: Vocabulary, settings: ModelSettings) -> Batch:
    sources = [example.source[: settings.source_tokens] for example in examples]
    targets, salient = [], []
    for source, (_, summary) in zip(sources, examples, strict=True):
        ids = output_ids(summary, own_words(source, vocabulary, settings.copying), vocabulary)
        targets.append(np.append(ids, END)[: settings.target_tokens])
        uses = (source[:, None] == summary).sum(axis=1)
        salient.append(np.stack([uses > 0, uses > 1, np.isin(bigrams_of(source), bigrams_of(summary)[:-1])], axis=1))
    arrays = *Inputs.of(sources, vocabulary, settings.copying), padded(targets), padded(salient)
    return Batch(*map(torch.from_numpy, arrays))
