"""A first pass over the inputs, for what has to be known before the first result is written."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from gistill.files.documents import Input
from gistill.files.records import Document


@dataclass(frozen=True)
class Survey:
    files: Sequence[Input]
    column: str | None
    counts: list[int]  # of each file's documents
    columns: list[str]  # of all tables, since any JSON record may bring a new one

    @classmethod
    def of(cls, files: Sequence[Input], column: str | None) -> "Survey":
        """Only tables are read: any other file is one document, and may be slow to extract."""
        counts: list[int] = []
        columns: dict[str, None] = {}
        for file in files:
            count = 0
            for document in file.documents(column) if file.is_table else ():
                count += 1
                columns |= dict.fromkeys(document.row or ())
            counts.append(count or 1)
        return cls(files, column, counts, list(columns))

    def documents(self, start: int) -> Iterator[Document]:
        """From this one on, without opening the files before it."""
        for file, count in zip(self.files, self.counts, strict=True):
            if start < count:
                yield from islice(file.documents(self.column), start, None)
            start = max(0, start - count)
