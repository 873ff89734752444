"""The mixed loss (GIGN Eq. 12-16; with label smoothing alone, MLS Eq. 22)."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from gistill.models.batch import Batch
from gistill.models.gist import consistency_loss
from gistill.models.inputs import Example
from gistill.models.salience import salience_loss
from gistill.runtime.live import Model
from gistill.settings import LossSettings, ModelSettings
from gistill.text.vocabulary import PAD
from gistill.training.self_critical import self_critical_loss


class StepSize(NamedTuple):
    """What a step's losses are averaged over."""

    tokens: int
    pairs: int

    @classmethod
    def of(cls, examples: Sequence[Example], settings: ModelSettings) -> "StepSize":
        """Counted without making the batches, most of which are other ranks'. A target is a summary and its END."""
        return cls(sum(min(len(example.summary) + 1, settings.target_tokens) for example in examples), len(examples))


def coverage_loss(attention: Tensor) -> Tensor:
    """Eq. 13 for each step of attention [batch, target, source]."""
    return torch.minimum(attention, attention.cumsum(1) - attention).sum(2)


def supervised_losses(model: Model, memory: Any, batch: Batch, tokens: int | Tensor, pairs: int) -> dict[str, Tensor]:
    """Each loss, averaged over the `tokens` or `pairs` of the whole step, so that accumulated batches add up."""
    forced, settings = model.network.teacher_force(memory, batch.target), model.settings
    losses = {"nll": -forced.log_probs.sum() / tokens, "smoothing": -forced.uniform.sum() / tokens}
    if settings.model.coverage and forced.decoded.attention is not None:
        losses["coverage"] = coverage_loss(forced.decoded.attention).sum() / tokens
    if forced.decoded.summary_gist is not None and memory.source.gist is not None:
        each = consistency_loss(forced.decoded.summary_gist, memory.source.gist, settings.loss.contrast_group)
        losses["consistency"] = each.sum() / pairs
    if memory.salience is not None:
        losses["salience"] = salience_loss(memory.salience, batch.salient, memory.source.mask).sum() / pairs
    return losses


def loss_weights(settings: LossSettings, progress: float) -> dict[str, float]:
    """Eq. 16 at this share of the budget."""
    gamma = settings.rl if progress >= settings.rl_from else 0.0
    supervised = {
        "nll": 1 - settings.smoothing,
        "smoothing": settings.smoothing,
        "coverage": settings.coverage if progress >= settings.coverage_from else 0.0,
        "consistency": settings.consistency,
        "salience": settings.salience,
    }
    return {name: (1 - gamma) * weight for name, weight in supervised.items()} | {"rl": gamma}


def accumulate_gradient(
    model: Model,
    batches: Sequence[Batch],
    weights: dict[str, float],
    bfloat16: bool = False,
    whole: StepSize | None = None,
) -> dict[str, float]:
    """Add the mixed loss's gradient to the network's, and return each loss. `batches` may be a part of a `whole`."""
    tokens, pairs = whole or (
        sum(int((batch.target != PAD).sum()) for batch in batches),
        sum(len(batch.target) for batch in batches),
    )
    totals: defaultdict[str, float] = defaultdict(float)
    for batch in batches:
        with torch.autocast(model.network.device.type, torch.bfloat16, enabled=bfloat16):
            memory = model.network.encode(batch)
            losses = supervised_losses(model, memory, batch, tokens, pairs)
            if weights["rl"]:
                losses["rl"] = self_critical_loss(model, memory, batch.target) / tokens
        torch.stack([weights[name] * loss for name, loss in losses.items() if weights[name]]).sum().backward()
        for name, loss in losses.items():
            totals[name] += loss.item()
    return totals
