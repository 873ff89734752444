"""Seeded 95% percentile intervals for a mean score, and for the difference between two systems."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gistill.errors import GistillError

RESAMPLES = 1000


class Interval(NamedTuple):
    low: float
    high: float


@dataclass(frozen=True)
class Difference:
    """How far a system's mean is above a baseline's on the same texts."""

    mean: float
    interval: Interval


def mean_interval(scores: ArrayLike, seed: int = 0) -> Interval:
    """The interval of the mean, from resampling the texts."""
    if seed < 0:
        raise GistillError(f"The seed is {seed}. Choose one of 0 or more.")
    values = np.asarray(scores, dtype=float)
    generator = np.random.default_rng(seed)
    means = [values[generator.integers(len(values), size=len(values))].mean() for _ in range(RESAMPLES)]
    return Interval(*np.percentile(means, [2.5, 97.5]).tolist())


def paired_difference(scores: ArrayLike, baseline: ArrayLike, *, seed: int = 0) -> Difference:
    """Compare two systems' per-text scores. Resampling them in pairs cancels how hard each text is."""
    ours, theirs = np.asarray(scores, dtype=float), np.asarray(baseline, dtype=float)
    if ours.shape != theirs.shape or not ours.size:
        raise GistillError(f"Cannot pair {ours.size} scores with {theirs.size}. Score both systems on the same texts.")
    return Difference(float((ours - theirs).mean()), mean_interval(ours - theirs, seed))
