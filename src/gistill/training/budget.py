"""How long a run lasts. Every schedule is a function of the share of it that is spent."""

import math
from dataclasses import dataclass

from gistill.errors import GistillError
from gistill.settings import TrainingSettings

DEFAULT_MINUTES = 10.0
_LOWEST_RATE = 0.05
_STEADY_UNTIL = 0.4


@dataclass(frozen=True)
class Budget:
    minutes: float | None = None
    epochs: float | None = None
    steps: int | None = None

    def __post_init__(self) -> None:
        given = [amount for amount in (self.minutes, self.epochs, self.steps) if amount is not None]
        if len(given) > 1:
            raise GistillError("give only one of --minutes, --epochs and --steps.")
        if given and not 0 < given[0] < math.inf:
            raise GistillError(f"the budget must be a number above 0, not {given[0]}.")

    @property
    def seconds(self) -> float:
        return 60 * (self.minutes or DEFAULT_MINUTES)

    def total_steps(self, per_epoch: int) -> int | None:
        """None for a budget of time."""
        return math.ceil(self.epochs * per_epoch) if self.epochs else self.steps


def learning_rate(settings: TrainingSettings, progress: float, step: int, stalls: int) -> float:
    # The step count guards a short run, whose first step may already be past the warm-up's share.
    warming = min(1.0, (step + 1) / 10, max(progress / settings.warmup, 0.02) if settings.warmup else 1.0)
    if settings.schedule == "plateau":
        return settings.learning_rate * warming * 0.5**stalls
    return settings.learning_rate * warming * min(1.0, max(_LOWEST_RATE, (1 - progress) / (1 - _STEADY_UNTIL)))
