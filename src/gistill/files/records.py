"""What the readers give back."""

from dataclasses import dataclass, field
from typing import Any

EXAMPLES_KEPT = 5


@dataclass(frozen=True)
class Pair:
    """A document and its summary."""

    document: str
    summary: str
    id: str = ""
    references: tuple[str, ...] = ()  # all of them, where there are several
    documents: tuple[str, ...] = ()  # the parts of a multi-document row; `document` joins them
    score: int | None = None  # how well the summary fits, as in LCSTS's human_label


@dataclass(frozen=True)
class Document:
    """A text to summarize or, in its place, the reason why it could not be read."""

    id: str
    text: str
    row: dict[str, Any] | None = None  # a table row's own columns, as values that JSON can hold
    error: str | None = None  # one line that starts with the file's name


@dataclass(frozen=True)
class Row:
    """One record of a table, before its columns have a meaning."""

    place: str  # "file:line"
    cells: dict[str, Any] = field(default_factory=dict)
    error: str | None = None  # "place: cause"


@dataclass
class Skipped:
    """The rows that a pass could not use: how many, and the first few as "file:line: cause"."""

    count: int = 0
    examples: list[str] = field(default_factory=list)

    def add(self, example: str) -> None:
        self.count += 1
        if len(self.examples) < EXAMPLES_KEPT:
            self.examples.append(example)

    def __bool__(self) -> bool:
        return self.count > 0

    def __str__(self) -> str:
        more = "; ..." if self.count > len(self.examples) else ""
        listed = "; ".join(example.rstrip(".") for example in self.examples)
        return f"skipped {self.count:,} row{'s' * (self.count != 1)}" + f": {listed}{more}" * bool(self)
