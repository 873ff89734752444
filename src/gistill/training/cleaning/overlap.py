"""How much a summary and its document hold of each other, word for word."""

import math

import numpy as np

from gistill.models.inputs import Example


def overlap(example: Example, rarity: np.ndarray) -> float:
    """From 0 to 1: the geometric mean of the share of each text's words that the other has, rare ones counting most.

    The summary's share falls with facts that the document lacks. The document's share falls for a teaser, or a
    summary beside the point, since a word weighs more the more often the document uses it.
    """
    words, uses = np.unique(example.source, return_counts=True)
    summary = np.unique(example.summary)
    shared, places, _ = np.intersect1d(words, summary, assume_unique=True, return_indices=True)
    if not (held := rarity[shared].sum()):  # Marks, which weigh nothing, may be all that a text has.
        return 0.0
    weights = rarity[words] * np.sqrt(uses)
    return math.sqrt(held / rarity[summary].sum() * weights[places].sum() / weights.sum())
