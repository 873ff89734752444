"""What the raters found, as typed values, as JSON and as a table."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from gistill.evaluation.rating.criteria import CRITERIA
from gistill.evaluation.tables import aligned
from gistill.metric import Interval
from gistill.text.terminal import printable_line


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: Interval | None  # 95%; None where one document is all there is to resample
    documents: int  # how many it rests on


ByCriterion = dict[str, Estimate | None]  # None where the scores do not give one


@dataclass(frozen=True)
class Rating:
    """One score, with its system named."""

    rater: int
    document: str
    system: str
    criterion: str
    score: int


@dataclass(frozen=True)
class Rater:
    number: int
    given: int
    asked: int
    means: dict[str, float | None]  # by criterion, over the summaries on the sheet


@dataclass(frozen=True)
class Ratings:
    """The results of a study. `str()` is the table."""

    data: str
    documents: int  # those with a score
    means: dict[str, ByCriterion]  # by system
    differences: dict[tuple[str, str], ByCriterion]  # the first system minus the second, in the systems' order
    agreement: ByCriterion  # Krippendorff's ordinal alpha
    raters: list[Rater]  # those who gave a score
    notices: list[str]
    scores: list[Rating] = field(repr=False)

    def __str__(self) -> str:
        rows = [["", *(f" {heading}" for heading in CRITERIA.values())]]
        rows += [_row(name, means) for name, means in self.means.items()]
        gaps = [_row(f"{first} vs {second}", gains, "+") for (first, second), gains in self.differences.items()]
        raters = [
            [f"rater {rater.number}", *("    -" if mean is None else f"{mean:5.2f}" for mean in rater.means.values())]
            for rater in self.raters
        ]
        for group in filter(None, [gaps, [*raters, _row("agreement (alpha)", self.agreement)]]):
            rows += [[""] * len(rows[0]), *group]
        size = f"{_counted(self.documents, 'document')}, {_counted(len(self.raters), 'rater')}"
        title = f"{printable_line(self.data)}: {size}. Mean scores from 1 to 5, with 95% intervals."
        return "\n".join([title, "", *aligned(rows)])

    def to_dict(self) -> dict[str, Any]:
        """Plain values for `json.dumps`."""
        return {
            **vars(self),
            "means": [{"system": name, **_plain(means)} for name, means in self.means.items()],
            "differences": [
                {"system": first, "versus": second, **_plain(gains)}
                for (first, second), gains in self.differences.items()
            ],
            "agreement": _plain(self.agreement),
            "raters": list(map(asdict, self.raters)),
            "scores": list(map(asdict, self.scores)),
        }


def _plain(estimates: Mapping[str, Estimate | None]) -> dict[str, Any]:
    return {
        criterion: found and {**vars(found), "interval": found.interval and list(found.interval)}
        for criterion, found in estimates.items()
    }


def _row(label: str, estimates: ByCriterion, sign: str = "") -> list[str]:
    return [label, *(_shown(estimate, sign) for estimate in estimates.values())]


def _shown(estimate: Estimate | None, sign: str) -> str:
    if estimate is None:
        return "    -"
    value, interval = f"{estimate.value:{sign}z5.2f}", estimate.interval
    return f"{value} [{interval.low:{sign}z.2f}, {interval.high:{sign}z.2f}]" if interval else value


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
