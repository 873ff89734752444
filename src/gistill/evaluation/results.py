"""What an evaluation found, as typed values, as JSON and as a table."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from gistill.metric import MEASURES, Difference, Interval, RougeResult

_HEADINGS = ("ROUGE-1", "ROUGE-2", "ROUGE-L", "ROUGE-Lsum")


@dataclass(frozen=True)
class System:
    """One system's results."""

    name: str
    rouge: RougeResult
    length: float  # the mean, in ROUGE's tokens
    versus_lead: dict[str, Difference] | None  # by measure; None for the baseline itself, or without one
    summaries: list[str] = field(repr=False)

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
            measures[measure]["versus_lead"] = {"mean": gain.mean, "interval": list(gain.interval)}
        return {"name": self.name, **measures, "length": self.length, "signature": self.rouge.signature}


@dataclass(frozen=True)
class Evaluation:
    """Systems scored on the same texts. `evaluation[name]` is one of them, and `str()` is the table."""

    data: str
    count: int
    reference_length: float
    lead: System | None  # None where the data has no documents
    systems: list[System]
    skipped: int  # unusable rows among those read
    seen_in_training: int | None  # None where no training split was searched
    notices: list[str]

    def __iter__(self) -> Iterator[System]:
        """The baseline, then the systems."""
        return iter([self.lead, *self.systems] if self.lead else self.systems)

    def __getitem__(self, name: str) -> System:
        return {system.name: system for system in self}[name]

    def __str__(self) -> str:
        return self.table()

    def to_dict(self) -> dict[str, Any]:
        """Plain values for `json.dumps`, without the texts and their single scores."""
        return {
            **vars(self),
            "lead": self.lead.to_dict() if self.lead else None,
            "systems": [system.to_dict() for system in self.systems],
        }

    def table(self, precision_recall: bool = False) -> str:
        rows = [["", *_HEADINGS, "Length"]]
        for system in self:
            scores, intervals = system.rouge, system.rouge.intervals or {}
            f1 = (_with_interval(getattr(scores, measure), intervals[measure]) for measure in MEASURES)
            rows.append([system.name, *f1, f"{system.length:.1f}"])
            if precision_recall:
                rows.append(["  precision", *(f"{value:6.2f}" for value in scores.precision), ""])
                rows.append(["  recall", *(f"{value:6.2f}" for value in scores.recall), ""])
            if self.lead and system.versus_lead:
                gains = (_with_interval(gain.mean, gain.interval, "+") for gain in system.versus_lead.values())
                rows.append([f"  vs {self.lead.name}", *gains, ""])
        rows.append(["references", *[""] * len(MEASURES), f"{self.reference_length:.1f}"])
        rows[0][1:-1] = (f" {heading}" for heading in _HEADINGS)
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        title = f"{self.data}: {self.count:,} text{'s' * (self.count != 1)}. F1, with 95% intervals."
        return "\n".join([title, "", *lines, "", *self._signatures()])

    def _signatures(self) -> list[str]:
        names: dict[str, list[str]] = {}
        for system in self:
            names.setdefault(system.rouge.signature, []).append(system.name)
        return [f"{', '.join(group)}: {signature}" for signature, group in names.items()]


def _with_interval(value: float, interval: Interval, sign: str = "") -> str:
    return f"{value:{sign}6.2f} [{interval.low:{sign}.2f}, {interval.high:{sign}.2f}]"
