"""A first pass over the inputs, for what has to be known before the first result is written."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Any

from gistill.files.documents import Input
from gistill.files.records import Document


def extract(file: Input) -> Document:
    """The one document of a file that is no table."""
    return next(file.documents())


def _in_turn(files: Iterable[Input]) -> Iterator[Document]:
    return map(extract, files)


@dataclass(frozen=True)
class Backlog:
    """What is left to summarize. A file that is one document waits unread, so that any process can extract it."""

    entries: Iterator[Document | Input]
    count: int
    size: int = 0  # roughly, in bytes on disk

    def documents(self, extract_all: Callable[[Iterable[Input]], Iterator[Document]] = _in_turn) -> Iterator[Document]:
        for are_files, group in groupby(self.entries, lambda entry: isinstance(entry, Input)):
            entries: Iterator[Any] = group
            yield from extract_all(entries) if are_files else entries


@dataclass(frozen=True)
class Survey:
    files: Sequence[Input]
    column: str | None
    rows: list[int]  # of each file; 0 for one that is no table
    columns: list[str]  # of all tables, since any JSON record may bring a new one
    has_parts: bool  # whether a row holds several documents

    @classmethod
    def of(cls, files: Sequence[Input], column: str | None) -> "Survey":
        """Only tables are read: any other file is one document, and may be slow to extract."""
        rows: list[int] = []
        columns: dict[str, None] = {}
        has_parts = False
        for file in files:
            count = 0
            for document in file.documents(column) if file.is_table else ():
                count += 1
                columns |= dict.fromkeys(document.row or ())
                has_parts |= len(document.parts) > 1
            rows.append(count)
        return cls(files, column, rows, list(columns), has_parts)

    @property
    def total(self) -> int:
        return sum(count or 1 for count in self.rows)

    def backlog(self, start: int) -> Backlog:
        """From this document on, without opening the files before it."""
        left = self.total - start
        size = 0
        for file in self.files:
            with suppress(OSError):  # the run reports it in its turn
                size += file.path.stat().st_size
        return Backlog(self._entries(start), left, size * left // max(self.total, 1))

    def _entries(self, start: int) -> Iterator[Document | Input]:
        for file, rows in zip(self.files, self.rows, strict=True):
            if start < (rows or 1):
                yield from islice(file.documents(self.column), start, None) if rows else [file]
            start = max(0, start - (rows or 1))
