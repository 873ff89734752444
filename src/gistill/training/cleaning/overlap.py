"""How much of a summary its document holds word for word."""

from itertools import pairwise

import numpy as np

from gistill.models.inputs import Example
from gistill.training.cleaning.words import MARK


def overlap(example: Example, rarity: np.ndarray) -> float:
    """From 0 to 1: the share of the summary's words and pairs of neighbours in the document, rare ones counting most.

    A Chinese word is a character here, so the neighbours stand for its real words.
    """
    source, summary = (words[words != MARK] for words in example)
    document = source.tolist()
    held = {*document, *pairwise(document)}
    words, weights = summary.tolist(), rarity[summary].tolist()
    parts = dict(zip(words, weights, strict=True)) | dict(
        zip(pairwise(words), map(min, pairwise(weights)), strict=True)
    )
    return sum(weight for part, weight in parts.items() if part in held) / (sum(parts.values()) or 1)
