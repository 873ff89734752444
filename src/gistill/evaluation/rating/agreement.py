"""Krippendorff's alpha for ordinal scores, with any number of raters and any gaps."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from gistill.evaluation.rating.criteria import SCALE
from gistill.evaluation.rating.results import Estimate
from gistill.metric.bootstrap import RESAMPLES, Interval

Unit = Sequence[int]  # the scores that one summary got


def agreement(documents: Iterable[Iterable[Unit]], seed: int = 0) -> Estimate | None:
    """Alpha over all units, with an interval from resampling their documents. None where it is 0/0."""
    tables = np.array([table for units in documents if (table := _coincidences(units)).any()])
    value = _alpha(tables.sum(0)) if len(tables) else None
    if value is None:
        return None
    if len(tables) == 1:
        return Estimate(value, None, 1)
    draws = np.random.default_rng(seed).integers(len(tables), size=(RESAMPLES, len(tables)))
    resampled = [alpha for drawn in draws if (alpha := _alpha(tables[drawn].sum(0))) is not None]
    return Estimate(value, Interval(*np.percentile(resampled, [2.5, 97.5]).tolist()), len(tables))


def _coincidences(units: Iterable[Unit]) -> NDArray[np.float64]:
    """How often two raters' scores meet in a unit [score, score], weighted so that every score counts once."""
    table = np.zeros((len(SCALE), len(SCALE)))
    for unit in units:
        if len(unit) > 1:
            counts = np.array([unit.count(score) for score in SCALE])
            table += (np.outer(counts, counts) - np.diag(counts)) / (len(unit) - 1)
    return table


def _alpha(coincidences: NDArray[np.float64]) -> float | None:
    counts = coincidences.sum(0)
    # The ordinal distance of two scores is that of their mid-ranks among all scores given.
    ranks = counts.cumsum() - counts / 2
    distances = np.subtract.outer(ranks, ranks) ** 2
    expected = counts @ distances @ counts / (counts.sum() - 1)
    return float(1 - (coincidences * distances).sum() / expected) if expected else None
