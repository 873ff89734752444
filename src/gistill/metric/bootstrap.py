"""Seeded resampling of the texts: 95% percentile intervals, and paired tests between systems."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gistill.errors import GistillError

RESAMPLES = 1000
# Scores that differ by less than this differ by rounding.
_TIE = 1e-9


class Interval(NamedTuple):
    low: float
    high: float


@dataclass(frozen=True)
class Difference:
    """How far a system's mean is above another's on the same texts."""

    mean: float
    interval: Interval
    p_value: float  # two-sided
    adjusted_p_value: float  # allowing for every pair of the systems that were compared together

    def __neg__(self) -> "Difference":
        """The same difference, seen from the other system."""
        low, high = self.interval
        # Subtracting from zero gives 0.0 where negating would give -0.0.
        return Difference(0 - self.mean, Interval(0 - high, 0 - low), self.p_value, self.adjusted_p_value)


def mean_interval(scores: ArrayLike, seed: int = 0) -> Interval:
    """The interval of the mean, from resampling the texts."""
    return _interval(_resampled_means(np.asarray(scores, dtype=float), seed))


def paired_difference(scores: ArrayLike, baseline: ArrayLike, *, seed: int = 0) -> Difference:
    """Compare two systems' per-text scores. Resampling them in pairs cancels how hard each text is."""
    return paired_differences([baseline, scores], seed=seed)[1, 0]


def paired_differences(systems: Sequence[ArrayLike], *, seed: int = 0) -> dict[tuple[int, int], Difference]:
    """Each system's per-text scores against every earlier system's, by the places of the two.

    The p-value is the share of resamples that stray from the observed difference by at least its size.
    The adjusted one asks the same of whichever pair strays most, in standard errors (single-step max-T).
    """
    rows = [np.asarray(scores, dtype=float) for scores in systems]
    if len(rows) < 2:
        return {}
    for row in rows[1:]:
        if row.shape != rows[0].shape or not row.size:
            raise GistillError(
                f"Cannot pair {row.size} scores with {rows[0].size}. Score both systems on the same texts."
            )
    pairs = [(later, earlier) for earlier, later in combinations(range(len(rows)), 2)]
    means = _resampled_means(np.stack(rows), seed).T  # [system, resample]
    observed = np.array([(rows[ours] - rows[theirs]).mean() for ours, theirs in pairs])  # [pair]
    resampled = np.array([means[ours] - means[theirs] for ours, theirs in pairs])  # [pair, resample]
    strays = np.abs(resampled - observed[:, None])
    errors = np.maximum(resampled.std(1), _TIE)
    widest = (strays / errors[:, None]).max(0)  # [resample]

    differences = {}
    for at, (ours, theirs) in enumerate(pairs):
        size = abs(observed[at]) - _TIE
        # Resampling a few texts is overconfident: that all of them favour one side is at least this likely by chance.
        least = 2.0 ** (1 - np.count_nonzero(np.abs(rows[ours] - rows[theirs]) > _TIE))
        p_value, adjusted = (
            float(min(1.0, max(least, (np.count_nonzero(as_large) + 1) / (RESAMPLES + 1))))
            for as_large in (strays[at] >= size, widest >= size / errors[at])
        )
        differences[ours, theirs] = Difference(float(observed[at]), _interval(resampled[at]), p_value, adjusted)
    return differences


def _resampled_means(scores: NDArray[np.float64], seed: int) -> NDArray[np.float64]:
    """From [..., text] to [resample, ...]. One seed draws the same texts for every system."""
    if seed < 0:
        raise GistillError(f"The seed is {seed}. Choose one of 0 or more.")
    generator, count = np.random.default_rng(seed), scores.shape[-1]
    return np.array([scores.take(generator.integers(count, size=count), -1).mean(-1) for _ in range(RESAMPLES)])


def _interval(means: NDArray[np.float64]) -> Interval:
    return Interval(*np.percentile(means, [2.5, 97.5]).tolist())
