"""Length-bucketed batches in an order that the seed and the step alone decide."""

import math

import numpy as np

# Batches sorted together: enough to leave little padding, few enough to stay random.
_POOL = 256
_STRIP = 8  # batches of like sources, among which the summaries are sorted


class BatchOrder:
    def __init__(
        self, rows: np.ndarray, lengths: np.ndarray, size: int, seed: int, summary_lengths: np.ndarray | None = None
    ) -> None:
        """The lengths are those of all the corpus's rows."""
        self.rows, self.lengths, self.size, self.seed = rows, lengths, size, seed
        self.summary_lengths = lengths if summary_lengths is None else summary_lengths
        self.per_epoch = math.ceil(len(rows) / size)
        self._epoch = -1
        self._batches: list[np.ndarray] = []

    def __getitem__(self, step: int) -> np.ndarray:
        epoch, number = divmod(step, self.per_epoch)
        if epoch != self._epoch:
            self._epoch, self._batches = epoch, self._shuffled(np.random.default_rng([self.seed, epoch]))
        return self._batches[number]

    def _shuffled(self, random: np.random.Generator) -> list[np.ndarray]:
        rows = random.permutation(self.rows)
        batches = np.arange(len(rows)) // self.size
        rows = rows[np.lexsort((self.summary_lengths[rows], self.lengths[rows], batches // _POOL))]
        rows = rows[np.lexsort((self.summary_lengths[rows], batches // _STRIP))]
        return [rows[start : start + self.size] for start in random.permutation(self.per_epoch) * self.size]
