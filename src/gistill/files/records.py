"""What the readers give back."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

from gistill.text.blocks import Block, Part

EXAMPLES_KEPT = 5


@dataclass(frozen=True)
class Pair:
    """A document and its summary."""

    document: str
    summary: str
    id: str = ""
    references: tuple[str, ...] = ()  # all of them, where there are several
    documents: tuple[str, ...] = ()  # the parts of a multi-document row; `document` joins them
    score: float | None = None  # how well the summary fits, as in LCSTS's human_label


@dataclass(frozen=True)
class Document:
    """A text to summarize or, in its place, the reason why it could not be read."""

    id: str
    text: str
    row: dict[str, Any] | None = None  # a table row's own columns, as values that JSON can hold
    error: str | None = None  # one line that starts with the file's name
    parts: tuple[str, ...] = ()  # where it is made of several documents; `text` joins them
    place: str = field(default="", compare=False)  # "file" or "file:line", for messages
    blocks: tuple[Block, ...] = ()  # as the file marks them, with offsets into `text`; none for plain text and cells
    notice: str | None = field(default=None, compare=False)  # a choice made in reading, which the user should know
    blocks_of_parts: tuple[tuple[Block, ...], ...] = ()  # where the parts were files

    @property
    def source(self) -> tuple[Part, ...]:
        """What the summarizer takes: one part, or one for each of several documents."""
        return tuple(map(Part, self.parts, self.blocks_of_parts or repeat(()))) or (Part(self.text, self.blocks),)


@dataclass(frozen=True)
class Row:
    """One record of a table, before its columns have a meaning."""

    place: str  # "file:line"
    cells: dict[str, Any] = field(default_factory=dict)
    error: str | None = None  # "place: cause"
    notice: str | None = None  # about the whole table, on its first row

    @classmethod
    def of(cls, record: object, place: str) -> "Row":
        """A row whose cells any writer can take."""
        if not isinstance(record, Mapping):
            return cls(place, error=f'{place}: not a record such as {{"document": "...", "summary": "..."}}.')
        try:
            return cls(place, _plain(record))
        except UnicodeError:
            return cls(place, error=f"{place}: holds bytes that are not text. Save the file again as UTF-8.")


def _plain(value: Any) -> Any:
    match value:
        case str():
            value.encode()  # fails on the lone surrogates that stand for bytes that did not decode
            return value
        case float() if not math.isfinite(value):  # pandas writes NaN for an empty cell
            return None
        case None | int() | float():
            return value
        case Mapping():
            return {_plain(str(key)): _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case bytes():
            return value.decode(errors="backslashreplace")
    return _plain(value.tolist()) if hasattr(value, "tolist") else str(value)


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
        rows = f"skipped {self.count:,} {'row' if self.count == 1 else 'rows'}"
        listed = [example.rstrip(".") for example in self.examples] + ["..."] * (self.count > EXAMPLES_KEPT)
        return f"{rows}: {'; '.join(listed)}" if listed else rows
