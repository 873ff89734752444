"""One update of the weights, by one rank or several.

A step has one share of batches for each rank that began the run. Whichever ranks are present deal the shares
among themselves, so a run that resumes with another number of them is still the same run.
"""

import math
from collections import Counter
from dataclasses import asdict
from typing import Any

import torch

from gistill.distributed import Ranks
from gistill.models.batch import collate
from gistill.models.inputs import Example
from gistill.models.tuned import TunedNetwork
from gistill.runtime.live import Model
from gistill.settings import Settings
from gistill.training.batches import BatchOrder
from gistill.training.budget import learning_rate
from gistill.training.checkpoint import Position, restore, shares_of, state_of
from gistill.training.data import TrainingData
from gistill.training.losses import StepSize, accumulate_gradient, loss_weights
from gistill.training.optimizer import Optimizer
from gistill.training.replay import Replay
from gistill.training.replicas import leaders_tensors, sum_gradients

# Between two shares' seeds: far beyond any step, also in the low 32 bits, which are all that a CPU's generator reads.
_SEED_STRIDE = 2_654_435_761
# Tokens times the encoder's width and depth in one pass: about 1.3 GB of activations.
_MOST_ENCODER_UNITS = 8_000_000
_MOST_BASE_TOKENS = 4_096
_NARROWEST_FOR_BFLOAT16 = 128
_STEPS_APART = 200  # Muon's products round differently on unlike machines, so their weights would drift apart.
_POINTER_OPENS_IN = 10  # steps


def gains_from_bfloat16(model: Model) -> bool:
    """Only where the hardware has it and, on a CPU, the products are large enough to pay for the casts."""
    settings = model.settings
    if model.network.device.type == "cuda":
        return settings.training.bfloat16 and torch.cuda.is_bf16_supported(including_emulation=False)
    is_wide = bool(settings.base.name) or settings.model.decoder_hidden >= _NARROWEST_FOR_BFLOAT16
    return settings.training.bfloat16 and is_wide and torch.cpu._is_avx512_bf16_supported()


def pass_size(settings: Settings, examples: list[Example]) -> int:
    """A batch too large for a laptop's memory goes through in parts, which give the same gradient."""
    model, size = settings.model, settings.training.batch_size
    depth = model.layers * (model.encoder != "transformer") + model.blocks * (
        model.encoder in ("multi-level", "transformer")
    )
    longest = max((len(example.source) for example in examples), default=1)
    parts = math.ceil(size * longest * model.encoder_hidden * depth / _MOST_ENCODER_UNITS)
    if settings.base.name:
        parts = math.ceil(size * longest / _MOST_BASE_TOKENS)
    group = settings.loss.contrast_group if settings.loss.consistency else 1
    return min(size, group * math.ceil(size / parts / group))


class Stepper:
    def __init__(self, model: Model, data: TrainingData, plan: dict[str, Any], ranks: Ranks) -> None:
        self.model, self.corpus, self.ranks = model, data.corpus, ranks
        self.settings = settings = model.settings.training
        self.seed, self.shares = plan["seed"], shares_of(plan)
        self.share_size = settings.batch_size * settings.accumulate
        self.renumbering = data.corpus.renumbering(model.vocabulary)
        size = self.share_size * self.shares
        self.order = BatchOrder(data.rows, self.corpus.source_lengths, size, self.seed, self.corpus.summary_lengths)

        network = model.network
        self.bfloat16 = gains_from_bfloat16(model)
        one_batch = self.shares == ranks.size == settings.accumulate == 1
        replays = network.device.type == "cuda" and one_batch and not isinstance(network, TunedNetwork)
        self.replay = Replay(model) if replays else None
        self.optimizer = Optimizer(network, settings, self.bfloat16)

    def align(self) -> None:
        """Start every rank from rank 0's weights and optimizer."""
        if self.ranks.size > 1:
            networks: dict[str, torch.nn.Module] = {"network": self.model.network}
            tensors = leaders_tensors(self.ranks, state_of(networks, self.optimizer), self.model.network.device)
            if not self.ranks.leads:
                restore(tensors, networks, self.optimizer)

    def agree(self, position: Position, stop: bool) -> tuple[Position, bool]:
        """Rank 0's position, which holds its clock and its validation results; and whether any rank is to stop."""
        views = self.ranks.exchange({"stop": stop, "position": asdict(position) if self.ranks.leads else None})
        return position if self.ranks.leads else Position(**views[0]["position"]), any(view["stop"] for view in views)

    def __call__(self, position: Position) -> dict[str, float] | None:
        """The step's figures, or None if its gradient was not finite and it was skipped."""
        network, settings = self.model.network, self.settings
        if settings.muon and position.step % _STEPS_APART == _STEPS_APART - 1:
            self.align()
        network.train()
        if isinstance(network, TunedNetwork):
            network.open_pointer(min(1.0, position.step / _POINTER_OPENS_IN))
        else:
            network.embedding.requires_grad_(not settings.vectors or position.progress >= settings.frozen_until)
        self.optimizer.zero_grad()
        losses = self._own_gradient(self.corpus.examples(self.order[position.step], self.renumbering), position)
        if self.ranks.size > 1:
            losses = sum_gradients(self.ranks, list(network.parameters()), losses)
        norm = torch.nn.utils.clip_grad_norm_(network.parameters(), settings.clip).item()
        if not math.isfinite(norm):
            return None
        rate = learning_rate(settings, position.progress, position.step, position.stalls)
        self.optimizer.update(rate)
        return losses | {"learning_rate": rate, "gradient_norm": norm}

    def _own_gradient(self, examples: list[Example], position: Position) -> dict[str, float]:
        """Of this rank's shares, which at the end of an epoch may be empty."""
        model = self.model
        weights = loss_weights(model.settings.loss, position.progress)
        whole = StepSize.of(examples, model.settings.model)
        losses: Counter[str] = Counter()
        for share in range(self.ranks.number, self.shares, self.ranks.size):
            torch.manual_seed(self.seed * 1_000_003 + position.step + share * _SEED_STRIDE)
            own = examples[share * self.share_size : (share + 1) * self.share_size]
            if self.replay and len(own) == self.share_size and not weights["rl"]:
                return self.replay(collate(own, model.vocabulary, model.settings.model), weights)
            size = pass_size(model.settings, own) if model.network.device.type == "cpu" else self.settings.batch_size
            batches = [
                collate(own[start : start + size], model.vocabulary, model.settings.model).to(model.network.device)
                for start in range(0, len(own), size)
            ]
            losses.update(accumulate_gradient(model, batches, weights, self.bfloat16, whole))
        return dict(losses)
