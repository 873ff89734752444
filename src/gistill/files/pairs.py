"""A corpus as a stream of pairs that can be read again and again."""

import hashlib
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from gistill.errors import GistillError
from gistill.files.columns import REFERENCES_NAMES, Columns, document_in, find, id_in, simplified, texts_in
from gistill.files.records import Pair, Row, Skipped


class Pairs:
    """Each pass reads the data afresh and leaves out unusable rows, which `skipped` then describes."""

    def __init__(
        self,
        name: str,
        read: Callable[[Skipped], Iterable[Pair]],
        identity: Callable[[], Iterable[object]],
        paths: Iterable[Path] = (),
    ) -> None:
        self.name = name
        self.paths = tuple(paths)
        self.skipped = Skipped()
        self.read = read  # one pass, which reports unusable rows to the `Skipped` that it is given
        self._identity = identity

    def __iter__(self) -> Iterator[Pair]:
        self.skipped = Skipped()
        return iter(self.read(self.skipped))

    def __repr__(self) -> str:
        return f"Pairs({self.name!r})"

    @property
    def fingerprint(self) -> str:
        """A hash of the content and the reading options. A copy of the files has the same."""
        digest = hashlib.sha256()
        for part in self._identity():
            digest.update(f"{part!r}\n".encode())
        return digest.hexdigest()[:32]

    @staticmethod
    def chain(*several: "Pairs", name: str = "") -> "Pairs":
        return Pairs(
            name or " + ".join(pairs.name for pairs in several),
            lambda skipped: (pair for pairs in several for pair in pairs.read(skipped)),
            lambda: (part for pairs in several for part in pairs._identity()),
            (path for pairs in several for path in pairs.paths),
        )


@dataclass(frozen=True)
class PairReader:
    """The options that turn rows into pairs."""

    column: str | None = None
    summary_column: str | None = None
    min_score: float | None = None

    def read(self, table: str, rows: Iterator[Row], skipped: Skipped) -> Iterator[Pair]:
        columns, rows = Columns.of(table, rows)
        document = columns.document(self.column, besides=self.summary_column)
        summary = columns.summary(self.summary_column, besides=document)
        # The lists beside the usual columns say nothing about another column that the user chose.
        parts_column = find(columns.names, ["documents"]) if simplified(document) == "document" else None
        references_column = find(columns.names, ["references"]) if simplified(summary) == "summary" else None
        id_column, score_column = find(columns.names, ["id"]), find(columns.names, ["human_label", "score"])
        row = None
        for row in rows:
            try:
                text, parts = document_in(row, document)
                summaries = texts_in(row, summary)
                if not text or not summaries:
                    raise GistillError(f"{row.place}: the {'summary' if text else 'document'} is blank.")
            except GistillError as error:
                skipped.add(str(error))
                continue
            if simplified(summary) not in REFERENCES_NAMES:
                summaries = ("\n".join(summaries),)
            listed = _listed(row, references_column)
            references = listed if summaries[0] in listed else summaries + listed
            pair = Pair(
                text,
                summaries[0],
                id_in(row, id_column),
                references if len(references) > 1 else (),
                parts or _listed(row, parts_column),
                _score(row, score_column),
            )
            if self.keeps(pair):
                yield pair
        if row is None:
            skipped.add(f"{table}:1: there are no rows.")

    def keeps(self, pair: Pair) -> bool:
        """A pair that nobody scored stays, as all of LCSTS's first part does."""
        return self.min_score is None or pair.score is None or pair.score >= self.min_score


def _listed(row: Row, column: str | None) -> tuple[str, ...]:
    cell = row.cells.get(column) if column else None
    texts = cell if isinstance(cell, list) else ()
    return tuple(text for text in texts if isinstance(text, str) and text.strip())


def _score(row: Row, column: str | None) -> float | None:
    try:
        score = float(str(row.cells.get(column) if column else None))
    except ValueError:
        return None
    return int(score) if score.is_integer() else score if math.isfinite(score) else None
