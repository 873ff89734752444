"""The 95% interval of a gain that was measured with several seeds on the same texts."""

import numpy as np

from gistill.evaluation import paired_difference

FEWEST_SEEDS = 3
_DRAWS = 400_000


def interval_of(gains: np.ndarray) -> tuple[float, float]:
    """gains [seeds, texts]. Too few seeds cannot tell their own spread, and the interval then covers texts alone.

    Otherwise seeds and texts are crossed random effects, with Satterthwaite's degrees of freedom.
    """
    seeds, texts = gains.shape
    by_seed, by_text = gains.mean(1), gains.mean(0)
    if seeds < FEWEST_SEEDS:
        return tuple(paired_difference(by_text, np.zeros(texts)).interval)
    # What one seed makes of one text is in the spread of both means, and must count once.
    residuals = gains - by_seed[:, None] - by_text + gains.mean()
    shared = np.square(residuals).sum() / ((seeds - 1) * (texts - 1)) / gains.size
    of_seeds, of_texts = max(by_seed.var(ddof=1) / seeds, shared), max(by_text.var(ddof=1) / texts - shared, 0)
    variance, margin = of_seeds + of_texts, 0.0
    if variance:
        freedom = variance**2 / (of_seeds**2 / (seeds - 1) + of_texts**2 / (texts - 1))
        margin = np.quantile(np.abs(np.random.default_rng(0).standard_t(freedom, _DRAWS)), 0.95) * variance**0.5
    return float(gains.mean() - margin), float(gains.mean() + margin)
