"""What an evaluation found, as typed values and as JSON."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from gistill.errors import GistillError
from gistill.evaluation.diagnostics import Diagnostics
from gistill.files import Pair
from gistill.metric import MEASURES, Difference, RougeResult, Tokens


@dataclass(frozen=True)
class System:
    """One system's results."""

    name: str
    rouge: RougeResult
    length: float  # the mean, in ROUGE's tokens
    versus_lead: dict[str, Difference] | None  # by measure; None for the baseline itself, or without one
    summaries: list[str] = field(repr=False)
    diagnostics: Diagnostics

    def to_dict(self) -> dict[str, Any]:
        measures = {
            measure: {
                "f1": getattr(self.rouge, measure),
                "interval": list((self.rouge.intervals or {})[measure]),
                "precision": getattr(self.rouge.precision, measure),
                "recall": getattr(self.rouge.recall, measure),
            }
            for measure in MEASURES
        }
        for measure, gain in (self.versus_lead or {}).items():
            measures[measure]["versus_lead"] = _plain(gain)
        return {
            "name": self.name,
            **measures,
            "length": self.length,
            "diagnostics": asdict(self.diagnostics),
            "signature": self.rouge.signature,
        }


@dataclass(frozen=True)
class Comparison:
    """The paired tests of `system` minus `other`."""

    system: str
    other: str
    differences: dict[str, Difference]  # by measure

    def to_dict(self) -> dict[str, Any]:
        measures = {measure: _plain(difference) for measure, difference in self.differences.items()}
        return {"system": self.system, "other": self.other, **measures}


@dataclass(frozen=True)
class Results:
    """Systems scored on the same texts. `results[name]` is one of them."""

    data: str
    count: int
    reference_length: float
    lead: System | None  # None where the data has no documents
    systems: list[System]
    skipped: int  # unusable rows among those read
    seen_in_training: int | None  # None where no training split was searched
    notices: list[str]
    reference_diagnostics: Diagnostics
    comparisons: list[Comparison] = field(repr=False)  # each system against every earlier one, the baseline included
    tokens: Tokens
    seed: int
    pairs: list[Pair] = field(repr=False)  # without documents, a pair's reference stands in for its document
    inputs: list[Path] = field(repr=False, compare=False)  # the files that were read

    def __iter__(self) -> Iterator[System]:
        """The baseline, then the systems."""
        return iter([self.lead, *self.systems] if self.lead else self.systems)

    def __getitem__(self, name: str) -> System:
        return {system.name: system for system in self}[name]

    def compare(self, system: str, other: str) -> dict[str, Difference]:
        """By measure, how far `system` is above `other`."""
        for found in self.comparisons:
            if (found.system, found.other) == (system, other):
                return found.differences
            if (found.system, found.other) == (other, system):
                return {measure: -difference for measure, difference in found.differences.items()}
        names = ", ".join(each.name for each in self)
        raise GistillError(f'Cannot compare "{system}" with "{other}". Name two of these systems: {names}.')

    def to_dict(self) -> dict[str, Any]:
        """Plain values for `json.dumps`, without the texts and their single scores."""
        return {
            **{name: value for name, value in vars(self).items() if name not in ("pairs", "inputs")},
            "lead": self.lead.to_dict() if self.lead else None,
            "systems": [system.to_dict() for system in self.systems],
            "reference_diagnostics": asdict(self.reference_diagnostics),
            "comparisons": [comparison.to_dict() for comparison in self.comparisons],
        }


def _plain(difference: Difference) -> dict[str, Any]:
    return {**vars(difference), "interval": list(difference.interval)}
