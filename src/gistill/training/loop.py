"""The training loop: the clock, validation, the best model and checkpoints. Of several ranks, only rank 0 runs it."""

import copy
import math
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from gistill.distributed import LostRank, Ranks
from gistill.distributed.interrupts import stop_requests
from gistill.errors import GistillError
from gistill.runtime.live import Model
from gistill.runtime.locating import open_writer
from gistill.settings import change
from gistill.training.budget import Budget
from gistill.training.calibration import calibrate, verdict
from gistill.training.checkpoint import Checkpoint, Position, restore, state_of
from gistill.training.data import TrainingData
from gistill.training.export import Unexportable, export
from gistill.training.monitor import Monitor
from gistill.training.steps import Stepper
from gistill.training.validation import Validation, Validator, quality

_MOST_BAD_STEPS = 20
_CHECKPOINT_SECONDS = 300
# Kept from a time budget for the last validation and for calibration: this share, or this many validations' time.
_CLOSING_SHARE, _CLOSING_VALIDATIONS = 0.08, 5
_MOST_VALIDATING = 0.12  # of the time so far
# Validating on this share of the pairs that a run will see costs it about a twentieth of its time.
_VALIDATION_SHARE = 1 / 250
_FEWEST_VALIDATION_PAIRS = 16
_TOKENS_PER_SECOND, _BASE_TOKENS_PER_SECOND = 20_000, 2_000
# The loss costs far less than writing does, and calibration comes only once, so they take this many times the pairs.
_MORE_PAIRS = 4
_MOST_PASSES, _FEWEST_STEPS = 2, 200  # between two validations
# Rises of the validation loss: what the coverage loss costs it while the summaries get better, and what is overfitting.
_COVERAGE_COST, _OVERFIT = 0.02, 0.05
_SHOWN = 2  # validation summaries


class Trainer:
    def __init__(
        self,
        model: Model,
        data: TrainingData,
        budget: Budget,
        plan: dict[str, Any],
        out: Path,
        monitor: Monitor,
        ranks: Ranks,
    ) -> None:
        self.model, self.budget, self.ranks = model, budget, ranks
        self.plan, self.out, self.monitor = plan, out, monitor
        self.settings = settings = model.settings.training
        self.position = Position()
        self.stepper = stepper = Stepper(model, data, plan, ranks)
        self.total_steps = budget.total_steps(stepper.order.per_epoch)
        # One rank's pairs, since one rank validates.
        speed = _BASE_TOKENS_PER_SECOND if model.settings.base.name else _TOKENS_PER_SECOND
        # A summary token costs several source tokens.
        pairs = budget.seconds * speed / (data.corpus.source_lengths.mean() + 3 * data.corpus.summary_lengths.mean())
        if self.total_steps:
            pairs = self.total_steps * stepper.share_size
        count = max(_FEWEST_VALIDATION_PAIRS, int(pairs * _VALIDATION_SHARE))
        self.validator = Validator(model, data.validation[: _MORE_PAIRS * count], count)
        self._bad_steps = 0  # in a row

        network = model.network
        self.networks: dict[str, torch.nn.Module] = {"network": network}
        # The candidate is what gets validated and saved: a running average of the weights, where that is on.
        # Moving the copy packs its recurrent weights for cuDNN again.
        average = copy.deepcopy(network).to(network.device) if settings.average else network
        self.candidate = replace(model, network=average)
        if settings.average:
            self.networks["average"] = self.candidate.network
        if model.settings.search.calibrate:
            shortest = self.validator.summary_lengths[len(self.validator.summary_lengths) // 4]
            self.candidate.settings = change(model.settings, {"search.min_tokens": shortest})

    def resume(self, checkpoint: Checkpoint) -> None:
        restore(checkpoint.tensors, self.networks, self.stepper.optimizer)
        self.position = checkpoint.position

    def save_checkpoint(self) -> None:
        tensors = state_of(self.networks, self.stepper.optimizer)
        Checkpoint(self.plan, self.position, self.model.vocabulary, tensors).save(self.out)
        self._saved_at, self._saved_step = time.monotonic(), self.position.step

    def run(self, preparing_seconds: float) -> None:
        position = self.position
        if not position.step:
            position.seconds = position.preparing_seconds = preparing_seconds
        began = time.monotonic() - position.seconds
        self.save_checkpoint()
        self.stepper.align()
        self.stepper.agree(position, stop=False)
        with stop_requests(second_acts=self.ranks.size == 1) as stop:
            try:
                while position.progress < 1:
                    self._advance(began)
                    _, stopping = self.stepper.agree(position, stop.is_set())
                    if stopping:
                        self._save_progress()
                        self.monitor.notify(
                            f"Stopped at step {position.step:,}. The same command with --resume goes on."
                        )
                        raise KeyboardInterrupt
            except LostRank:
                self._save_progress()  # ranks talk only before an update, so the weights are those of a whole step
                raise
        self._finish(math.inf if self.total_steps else began + self.budget.seconds)
        self.ranks.exchange()

    def _advance(self, began: float) -> None:
        position = self.position
        self._bad_steps = 0 if self._step() else self._bad_steps + 1
        if self._bad_steps >= _MOST_BAD_STEPS:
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
        if tenth_ended or validating or time.monotonic() - self._saved_at > _CHECKPOINT_SECONDS:
            self._save_progress()

    def _save_progress(self) -> None:
        if not self._bad_steps and self.position.step != self._saved_step:
            self.save_checkpoint()

    def _finish(self, deadline: float) -> None:
        self.monitor.show("calibrating", 1.0)
        best = Model.load(self.out)
        best.network.to(self.model.network.device)
        graphs = None
        try:
            export(self.out)
            graphs = open_writer(self.out) if best.network.device.type == "cpu" or best.settings.base.name else None
        except Unexportable as error:
            self.monitor.notify(f"Note: {error}")
        best = calibrate(best, self.validator.pairs, deadline, graphs)
        best.save(self.out)
        self.position.finished = True
        self.save_checkpoint()
        scores = "; ".join(
            f"{name} {' / '.join(f'{x:.1f}' for x in row)}" for name, row in best.record["scores"].items()
        )
        self.monitor.notify(
            f"ROUGE-1 / -2 / -Lsum on {len(self.validator.pairs):,} validation pairs: {scores}.\n"
            f"{verdict(best.record['scores'])}"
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
        position = self.position
        figures = self.stepper(position)
        if figures is None:
            return False
        self.monitor.show(f"step {position.step + 1:,}, loss {figures['nll']:.2f}", position.progress)
        if position.step % 10 == 0:
            self.monitor.log("training", figures, position.step)
        return True

    @torch.no_grad()
    def _average(self, gained: float) -> None:
        if self.settings.average and gained:
            window = min(self.settings.average, self.position.progress / 4)
            for mean, weight in zip(self.candidate.network.parameters(), self.model.network.parameters(), strict=True):
                mean.lerp_(weight, min(1.0, gained / window))

    def _validation_is_due(self, tenth_ended: bool) -> bool:
        """At the end, before the RL phase so that it has a model to beat, and at each tenth that can afford it.

        A long time budget on a small corpus would overfit within its first tenth, so it also looks every other pass.
        """
        loss, position = self.model.settings.loss, self.position
        most_steps = max(_MOST_PASSES * self.stepper.order.per_epoch, _FEWEST_STEPS)
        looks = tenth_ended or (not self.total_steps and position.step - position.validated_step >= most_steps)
        rl_begins = loss.rl > 0 and position.validated_at < loss.rl_from <= position.progress
        affordable = self.total_steps or sum(position.validation_seconds) <= _MOST_VALIDATING * position.seconds
        return position.progress >= 1 or rl_begins or bool(looks and affordable)

    def _validate(self) -> None:
        position, loss = self.position, self.model.settings.loss
        after_rl = loss.rl > 0 and position.validated_at >= loss.rl_from
        position.validated_at, position.validated_step = position.progress, position.step
        result = self.validator(self.candidate)
        nll = result.losses["nll"]
        if not math.isfinite(nll):
            raise self._diverged()
        lower = position.lowest_loss is None or nll < position.lowest_loss
        position.lowest_loss = nll if lower else position.lowest_loss
        position.stalls += not lower
        kept = position.kept_quality is None or self._is_better(result, lower, after_rl)
        if kept:
            position.kept_quality = quality(result.rouge)
            self.candidate.record |= {"step": position.step, "minutes": position.seconds / 60}
            self.candidate.save(self.out)
        self._report(result, kept)
        position.fruitless = 0 if kept else position.fruitless + 1
        if 0 < self.settings.patience <= position.fruitless and position.progress < 1:
            self.monitor.notify(
                f"Stopping at {position.progress:.0%} of the budget: the last {position.fruitless} validations were no "
                "better. More pairs would help more than more time; --set training.patience=0 goes on regardless."
            )
            position.progress = 1.0

    def _is_better(self, result: Validation, lower: bool, after_rl: bool) -> bool:
        """RL has to win on ROUGE. Before it, ROUGE on so few pairs is noisy, and counts only if the loss is low too."""
        settings, position = self.model.settings, self.position
        higher = quality(result.rouge) > (position.kept_quality or 0)
        if after_rl:
            return higher
        rise = result.losses["nll"] - (position.lowest_loss or 0)
        is_covering = settings.model.coverage and position.progress > settings.loss.coverage_from
        # A base writes too few summaries for its ROUGE to count at all.
        by_rouge = higher and rise < _OVERFIT and not settings.base.name
        return lower or by_rouge or (is_covering and rise < _COVERAGE_COST)

    def _report(self, result: Validation, kept: bool) -> None:
        scores = {"rouge1": result.rouge.rouge1, "rouge2": result.rouge.rouge2, "rougeLsum": result.rouge.rougeLsum}
        gists = {} if result.gist_similarity is None else {"gist_similarity": result.gist_similarity}
        self.monitor.log("validation", result.losses | scores | gists, self.position.step)
        self.monitor.notify(
            f"{self.position.progress:4.0%}  step {self.position.step:,}  validation loss {result.losses['nll']:.3f}  "
            f"ROUGE {' / '.join(f'{value:.1f}' for value in scores.values())}{'  kept' * kept}"
        )
        for share in range(1, 1 + min(_SHOWN, len(result.summaries))):
            number = share * len(result.summaries) // (_SHOWN + 1)
            for label, text in (
                ("wanted", self.validator.written[number].summary),
                ("wrote ", result.summaries[number]),
            ):
                self.monitor.quote(label, text)
