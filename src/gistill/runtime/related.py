"""Word vectors that tell which words are about the same thing. They are loaded only for a focus."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from gistill.runtime.folder import BUNDLED_FOLDER, load_arrays

# The cosines at which two words start to be related, and at which they are as good as the same.
_RANGES = {"en": (0.3, 0.8), "zh": (0.45, 0.95)}
# The commonest words, such as "things" and "people", are a little like every other.
_VAGUE_WORDS, _VAGUENESS = 300, 0.08


@dataclass(frozen=True)
class RelatedWords:
    rows: dict[str, int]
    vectors: np.ndarray
    cosines: tuple[float, float]

    def nearness(self, words: Sequence[str], others: Sequence[str]) -> np.ndarray:
        """[words, others], from 0 to 1. A word without a vector is near to none."""
        low, high = self.cosines
        rows, other_rows = (np.array(list(map(self._row, each)), np.int64) for each in (words, others))
        cosines = self._unit_vectors(rows) @ self._unit_vectors(other_rows).T - _VAGUENESS * (other_rows < _VAGUE_WORDS)
        return ((cosines - low) / (high - low)).clip(0, 1)

    def _row(self, word: str) -> int:
        """A word without a vector goes by its singular or, in Chinese, by a word that it starts or ends with."""
        forms = (word, word.removesuffix("s")) if word.isascii() else (word, word[:2], word[-2:])
        return next((self.rows[form] for form in forms if form in self.rows), -1)

    def _unit_vectors(self, rows: np.ndarray) -> np.ndarray:
        vectors = self.vectors[rows].astype(np.float32)
        return vectors * ((rows >= 0) / np.linalg.norm(vectors, axis=1)).astype(np.float32)[:, None]


@cache
def related_words(language: str) -> RelatedWords:
    """For "en" or "zh"."""
    arrays, notes = load_arrays(BUNDLED_FOLDER / "related" / f"{language}.safetensors")
    rows = {word: row for row, word in enumerate(notes["words"].split())}
    return RelatedWords(rows, arrays["vectors"], _RANGES[language])
