"""What cleaning decides for each pair, and the counts that it reports."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import zip_longest
from pathlib import Path

import numpy as np

from gistill.errors import GistillError
from gistill.files import Pair


class Verdict(IntEnum):
    """A pair that is at fault in several ways gets the first that applies."""

    KEPT = 0
    LOW_SCORE = 1
    TOO_SHORT = 2
    WRONG_SCRIPT = 3
    LEAK = 4
    DUPLICATE = 5
    UNRELATED = 6

    def __str__(self) -> str:
        return self.name.lower().replace("_", "-")


@dataclass(frozen=True)
class Verdicts:
    """A few bytes a pair. The rows run through the readable pairs of all splits, one split after the other."""

    splits: dict[str, slice]
    verdicts: np.ndarray  # [rows] a Verdict
    twins: np.ndarray  # [rows] the row that a leak or a duplicate repeats
    relatedness: np.ndarray  # [rows] NaN where it was not judged

    def counts(self, split: str) -> dict[str, int]:
        found = np.bincount(self.verdicts[self.splits[split]], minlength=len(Verdict))
        return {str(verdict): int(found[verdict]) for verdict in Verdict}

    def place(self, row: int) -> str:
        """Such as "test:12" for the twelfth readable pair of the test split."""
        return next(f"{name}:{row - rows.start + 1}" for name, rows in self.splits.items() if row < rows.stop)

    def why(self, row: int) -> dict[str, object]:
        verdict = Verdict(self.verdicts[row])
        why: dict[str, object] = {"reason": str(verdict), "place": self.place(row)}
        if verdict in (Verdict.LEAK, Verdict.DUPLICATE):
            why["same_as"] = self.place(self.twins[row])
        if verdict == Verdict.UNRELATED:
            why["relatedness"] = round(float(self.relatedness[row]), 4)
        return why


def numbered(pairs: Iterable[Pair], rows: slice, name: str) -> Iterator[tuple[int, Pair]]:
    """A later pass over the data, with the rows that the first pass gave its pairs."""
    for row, pair in zip_longest(range(rows.start, rows.stop), pairs):
        if row is None or pair is None:
            raise GistillError(f"{name} changed while it was being cleaned. Run again when it is complete.")
        yield row, pair


@dataclass(frozen=True)
class Cleaning:
    """`counts["train"]["duplicate"]` is a number of pairs. str() of it is a table of those that are not all 0."""

    out: Path
    counts: dict[str, dict[str, int]]
    filter: str  # the one that was applied, which on a small corpus may be less than was asked for

    def __str__(self) -> str:
        splits = list(self.counts.values())
        names = [*(name for name in splits[0] if name != "kept" and any(split[name] for split in splits)), "kept"]
        lines = [["", *self.counts], *([name, *(f"{split[name]:,}" for split in splits)] for name in names)]
        return "\n".join(f"{name:12}" + "".join(f"{cell:>12}" for cell in cells) for name, *cells in lines)
