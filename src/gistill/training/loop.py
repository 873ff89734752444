"""The training loop: steps, validation, the best model and checkpoints."""

import copy
import math
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from gistill.errors import GistillError
from gistill.models.batch import collate
from gistill.models.folder import Model
from gistill.settings import change
from gistill.training.batches import BatchOrder
from gistill.training.budget import Budget, learning_rate
from gistill.training.calibration import calibrate
from gistill.training.checkpoint import Checkpoint, Position, state_of
from gistill.training.data import TrainingData
from gistill.training.interrupts import stop_requests
from gistill.training.losses import accumulate_gradient, loss_weights
from gistill.training.monitor import Monitor
from gistill.training.validation import Validation, Validator, quality

_MOST_BAD_STEPS = 20
_CHECKPOINT_SECONDS = 300
# Kept from a time budget for the last validation and for calibration: this share, or this many validations' time.
_CLOSING_SHARE, _CLOSING_VALIDATIONS = 0.08, 5
_MOST_VALIDATING = 0.12  # of the time so far
# Validating on this share of the pairs that a run will see costs it about a twentieth of its time.
_VALIDATION_SHARE = 1 / 250
_FEWEST_VALIDATION_PAIRS = 16
_TOKENS_PER_SECOND = 20_000


class Trainer:
    def __init__(
        self, model: Model, data: TrainingData, budget: Budget, plan: dict[str, Any], out: Path, monitor: Monitor
    ) -> None:
        self.model, self.data, self.budget = model, data, budget
        self.plan, self.out, self.monitor = plan, out, monitor
        self.settings = settings = model.settings.training
        self.position = Position()
        self.renumbering = data.corpus.renumbering(model.vocabulary)
        # A summary token costs several source tokens.
        lengths = data.corpus.source_lengths + 3 * data.corpus.summary_lengths
        self.order = BatchOrder(data.rows, lengths, settings.batch_size * settings.accumulate, plan["seed"])
        self.total_steps = budget.total_steps(self.order.per_epoch)
        pairs = budget.seconds * _TOKENS_PER_SECOND / lengths.mean()
        if self.total_steps:
            pairs = self.total_steps * self.order.size
        self.validator = Validator(
            model, data.validation[: max(_FEWEST_VALIDATION_PAIRS, int(pairs * _VALIDATION_SHARE))]
        )

        network = model.network
        self.bfloat16 = network.device.type == "cuda" and torch.cuda.is_bf16_supported()
        matrices = [parameter for parameter in network.parameters() if parameter.ndim > 1]
        vectors = [parameter for parameter in network.parameters() if parameter.ndim <= 1]
        groups = [{"params": matrices, "weight_decay": settings.weight_decay}, {"params": vectors, "weight_decay": 0.0}]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
        self.networks: dict[str, torch.nn.Module] = {"network": network}
        # The candidate is what gets validated and saved: a running average of the weights, where that is on.
        self.candidate = replace(model, network=copy.deepcopy(network) if settings.average else network)
        if settings.average:
            self.networks["average"] = self.candidate.network
        if model.settings.search.calibrate:
            shortest = self.validator.summary_lengths[len(self.validator.summary_lengths) // 4]
            self.candidate.settings = change(model.settings, {"search.min_tokens": shortest})

    def resume(self, checkpoint: Checkpoint) -> None:
        checkpoint.restore(self.networks, self.optimizer)
        self.position = checkpoint.position

    def save_checkpoint(self) -> None:
        Checkpoint(self.plan, self.position, self.model.vocabulary, state_of(self.networks, self.optimizer)).save(
            self.out
        )
        self._saved_at = time.monotonic()

    def run(self, preparing_seconds: float) -> None:
        position = self.position
        if not position.step:
            position.seconds = position.preparing_seconds = preparing_seconds
        began = time.monotonic() - position.seconds
        self.save_checkpoint()
        bad_steps = 0
        with stop_requests() as stop:
            while position.progress < 1:
                bad_steps = 0 if self._step() else bad_steps + 1
                if bad_steps >= _MOST_BAD_STEPS:
                    raise self._diverged()
                position.step += 1
                position.seconds = time.monotonic() - began
                before, position.progress = position.progress, self._progress()
                self._average(position.progress - before)
                tenth_ended = int(10 * position.progress) > int(10 * before)
                if validating := self._validation_is_due(tenth_ended):
                    self._validate()
                    position.validation_seconds.append(time.monotonic() - began - position.seconds)
                    position.seconds = time.monotonic() - began
                overdue = time.monotonic() - self._saved_at > _CHECKPOINT_SECONDS
                if (tenth_ended or validating or overdue or stop.is_set()) and not bad_steps:
                    self.save_checkpoint()
                if stop.is_set():
                    self.monitor.notify(f"Stopped at step {position.step:,}. The same command with --resume goes on.")
                    raise KeyboardInterrupt
        self._finish(math.inf if self.total_steps else began + self.budget.seconds)

    def _finish(self, deadline: float) -> None:
        self.monitor.show("calibrating", 1.0)
        best = Model.load(self.out)
        best.network.to(self.model.network.device)
        best = calibrate(best, self.validator.pairs, deadline)
        best.save(self.out)
        self.position.finished = True
        self.save_checkpoint()
        scores = "; ".join(
            f"{name} {' / '.join(f'{x:.1f}' for x in row)}" for name, row in best.record["scores"].items()
        )
        self.monitor.notify(
            f"ROUGE-1 / -2 / -Lsum on {len(self.validator.pairs):,} validation pairs: {scores}.\n"
            f"The model is in {self.out}."
        )

    def _diverged(self) -> GistillError:
        return GistillError(
            f"training diverged at step {self.position.step}. {self.out} keeps the last good checkpoint. "
            "Lower training.learning_rate."
        )

    def _progress(self) -> float:
        if self.total_steps:
            return self.position.step / self.total_steps
        # Tokenizing counts against the budget, but never takes more than half of it.
        position, seconds = self.position, self.budget.seconds
        closing = max(_CLOSING_SHARE * seconds, _CLOSING_VALIDATIONS * max(position.validation_seconds, default=0))
        training = max(seconds - closing - position.preparing_seconds, seconds / 2)
        return min(1.0, (position.seconds - position.preparing_seconds) / training)

    def _step(self) -> bool:
        """One update. False if its gradient was not finite and it was skipped."""
        model, settings, position = self.model, self.settings, self.position
        torch.manual_seed(self.plan["seed"] * 1_000_003 + position.step)
        examples = self.data.corpus.examples(self.order[position.step], self.renumbering)
        batches = [
            collate(examples[start : start + settings.batch_size], model.vocabulary, model.settings.model).to(
                model.network.device
            )
            for start in range(0, len(examples), settings.batch_size)
        ]
        model.network.train()
        model.network.embedding.requires_grad_(not settings.vectors or position.progress >= settings.frozen_until)
        self.optimizer.zero_grad()
        losses = accumulate_gradient(
            model, batches, loss_weights(model.settings.loss, position.progress), self.bfloat16
        )
        norm = torch.nn.utils.clip_grad_norm_(model.network.parameters(), settings.clip).item()
        if not math.isfinite(norm):
            return False
        rate = learning_rate(settings, position.progress, position.step, position.stalls)
        for group in self.optimizer.param_groups:
            group["lr"] = rate
        self.optimizer.step()
        self.monitor.show(f"step {position.step + 1:,}, loss {losses['nll']:.2f}", position.progress)
        if position.step % 10 == 0:
            self.monitor.log("training", losses | {"learning_rate": rate, "gradient_norm": norm}, position.step)
        return True

    @torch.no_grad()
    def _average(self, gained: float) -> None:
        if self.settings.average and gained:
            window = min(self.settings.average, self.position.progress / 4)
            for mean, weight in zip(self.candidate.network.parameters(), self.model.network.parameters(), strict=True):
                mean.lerp_(weight, min(1.0, gained / window))

    def _validation_is_due(self, tenth_ended: bool) -> bool:
        """At the end, before the RL phase so that it has a model to beat, and at each tenth that can afford it."""
        loss, position = self.model.settings.loss, self.position
        rl_begins = loss.rl > 0 and position.validated_at < loss.rl_from <= position.progress
        affordable = self.total_steps or sum(position.validation_seconds) <= _MOST_VALIDATING * position.seconds
        return position.progress >= 1 or rl_begins or bool(tenth_ended and affordable)

    def _validate(self) -> None:
        position, loss = self.position, self.model.settings.loss
        after_rl = loss.rl > 0 and position.validated_at >= loss.rl_from
        position.validated_at = position.progress
        result = self.validator(self.candidate)
        nll = result.losses["nll"]
        if not math.isfinite(nll):
            raise self._diverged()
        lower = position.lowest_loss is None or nll < position.lowest_loss
        position.lowest_loss = nll if lower else position.lowest_loss
        position.stalls += not lower
        # ROUGE on a few hundred pairs is noisy, so a record loss also wins. RL has to win on ROUGE.
        kept = (
            position.kept_quality is None or quality(result.rouge) > position.kept_quality or (lower and not after_rl)
        )
        if kept:
            position.kept_quality = quality(result.rouge)
            self.candidate.record |= {"step": position.step, "minutes": position.seconds / 60}
            self.candidate.save(self.out)
        self._report(result, kept)

    def _report(self, result: Validation, kept: bool) -> None:
        scores = {"rouge1": result.rouge.rouge1, "rouge2": result.rouge.rouge2, "rougeLsum": result.rouge.rougeLsum}
        gists = {} if result.gist_similarity is None else {"gist_similarity": result.gist_similarity}
        self.monitor.log("validation", result.losses | scores | gists, self.position.step)
        self.monitor.notify(
            f"{self.position.progress:4.0%}  step {self.position.step:,}  validation loss {result.losses['nll']:.3f}  "
            f"ROUGE {' / '.join(f'{value:.1f}' for value in scores.values())}{'  kept' * kept}"
        )
