"""Word vectors that tell which words are about the same thing. They are loaded only for a focus."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from gistill.runtime.folder import BUNDLED_FOLDER, load_arrays

# The cosines at which two words start to be related, and at which they are as good as the same.
_RANGES = {"en": (0.38, 0.8), "zh": (0.55, 0.95)}


@dataclass(frozen=True)
class RelatedWords:
    rows: dict[str, int]
    vectors: np.ndarray
    cosines: tuple[float, float]

    def nearness(self, words: Sequence[str], others: Sequence[str]) -> np.ndarray:
        """[words, others], from 0 to 1. A word without a vector is near to none."""
        low, high = self.cosines
        return ((self._unit_vectors(words) @ self._unit_vectors(others).T - low) / (high - low)).clip(0, 1)

    def _unit_vectors(self, words: Sequence[str]) -> np.ndarray:
        rows = np.array([self.rows.get(word, -1) for word in words], np.int64)
        vectors = self.vectors[rows].astype(np.float32)
        return vectors * ((rows >= 0) / np.linalg.norm(vectors, axis=1)).astype(np.float32)[:, None]


@cache
def related_words(language: str) -> RelatedWords:
    """For "en" or "zh"."""
    arrays, notes = load_arrays(BUNDLED_FOLDER / "related" / f"{language}.safetensors")
    rows = {word: row for row, word in enumerate(notes["words"].split())}
    return RelatedWords(rows, arrays["vectors"], _RANGES[language])
