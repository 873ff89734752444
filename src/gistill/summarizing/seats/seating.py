"""Lines that a reader must get, and lines that a reader must not, whatever their scores."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Claim = Literal[
    "decision", "proposal", "change", "plan", "last mail", "latest", "language", "topic", "aim", "method", "finding"
]
Bar = Literal["superseded", "back matter"]


class Seat(NamedTuple):
    """A place in the summary for the best of some sentences."""

    claim: Claim
    places: list[int]  # in the source's story
    is_owed: bool = True  # even to a sentence that reads badly alone, or is much like another


@dataclass(frozen=True)
class Seating:
    seats: list[Seat] = field(default_factory=list)  # the most pressing first
    barred: dict[int, Bar] = field(default_factory=dict)

    def __add__(self, other: "Seating") -> "Seating":
        return Seating(self.seats + other.seats, other.barred | self.barred)

    def candidates(self, places: list[int], fits: Callable[[int], bool]) -> list[int]:
        """Those that are not barred. A change of plan is cut to fit, rather than give way to the plan."""
        first = self.seats[0] if self.seats else None
        if first and first.claim == "change" and first.places and not any(map(fits, first.places)):
            return first.places
        return [place for place in places if place not in self.barred] or places
