"""How likely a summary belongs to its document, on a scale that means the same in every corpus."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gistill.training.cleaning.matcher import Matcher
from gistill.training.cleaning.overlap import overlap
from gistill.training.cleaning.words import Words

FILTERS = {"both": ("overlap", "matcher"), "overlap": ("overlap",), "matcher": ("matcher",)}
_CALIBRATION_PAIRS = 2000
_CHUNK = 2048
_RIDGE = 1.0
_NEWTON_STEPS = 25


@dataclass(frozen=True)
class Evidence:
    words: Words
    matcher: Matcher | None

    def of(self, documents: np.ndarray, summaries: np.ndarray) -> dict[str, np.ndarray]:
        """Each measure for the documents of some rows with the summaries of others. Holds one chunk of text."""
        overlaps, matches = np.zeros((2, len(documents)))
        for start in range(0, len(documents), _CHUNK):
            chunk = slice(start, start + _CHUNK)
            examples = self.words.crossed(documents[chunk], summaries[chunk])
            overlaps[chunk] = [overlap(example, self.words.rarity) for example in examples]
            if self.matcher:
                matches[chunk] = self.matcher.scores(examples, self.words.halves(documents[chunk]))
        # The root spreads the low overlaps, where the decision falls.
        return {"overlap": np.sqrt(overlaps), "matcher": matches}


def mismatched(words: Words, rows: np.ndarray, seed: int) -> np.ndarray:
    """Another of `rows` for each, from its own half: the matcher has then seen neither text."""
    others = rows.copy()
    random = np.random.default_rng(seed)
    for half in (0, 1):
        places = random.permutation(np.flatnonzero(words.halves(rows) == half))
        others[places] = rows[np.roll(places, 1)]
    return others


class Scale:
    """A logistic regression that tells the corpus's own pairs from as many mismatched ones.

    A measure that cannot tell them apart gets no weight, and without evidence every pair is at 0.5.
    So a poor matcher, or summaries that never reuse their documents' words, cost few pairs.
    """

    def __init__(self, evidence: Evidence, rows: np.ndarray, seed: int) -> None:
        sample = np.random.default_rng(seed).permutation(rows)[:_CALIBRATION_PAIRS]
        documents = np.tile(sample, 2)
        self._measured = evidence.of(documents, np.concatenate([sample, mismatched(evidence.words, sample, seed)]))
        self._is_own = np.arange(len(documents)) < len(sample)

    def relatedness(self, measured: dict[str, np.ndarray], measures: Sequence[str]) -> np.ndarray:
        """From 0 to 1 for each pair that `Evidence` measured, by the named measures alone."""
        known, asked = (np.column_stack([pairs[name] for name in measures]) for pairs in (self._measured, measured))
        centre, spread = known.mean(axis=0), known.std(axis=0) + 1e-3
        known, asked = (np.insert((values - centre) / spread, 0, 1, axis=1) for values in (known, asked))
        weights = np.zeros(known.shape[1])
        for _ in range(_NEWTON_STEPS):
            chances = _sigmoid(known @ weights)
            curvature = (known.T * chances * (1 - chances)) @ known + _RIDGE * np.eye(len(weights))
            weights += np.linalg.solve(curvature, known.T @ (self._is_own - chances) - _RIDGE * weights)
        return _sigmoid(asked @ weights)


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logits))
