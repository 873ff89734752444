"""Summaries as text, JSON Lines or CSV, beside a table's own columns."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, Literal

from gistill.errors import GistillError
from gistill.files.columns import FORMULA, find, prediction_column
from gistill.files.disk import COMPRESSIONS
from gistill.files.records import Document
from gistill.files.tables import JSON_LINES, TABLES
from gistill.text.terminal import printable, printable_line

Format = Literal["text", "jsonl", "csv"]

CSV_FIELDS = ("summary", "read", "unsupported", "error")
NOT_WRITTEN = (*TABLES, *COMPRESSIONS, ".pdf", ".docx", ".html", ".zip")
NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?([eE][+-]?\d+)?")


def format_for(output: Path | None) -> Format:
    suffix = output.suffix.lower() if output else ""
    if suffix in JSON_LINES:
        return "jsonl"
    if suffix == ".csv":
        return "csv"
    if suffix in NOT_WRITTEN:
        raise GistillError(f"{output}: {suffix} files are not written. End the name in .jsonl, .csv or .txt.")
    return "text"


class Layout:
    """How each result of one run is written."""

    def __init__(
        self, kind: Format, columns: Sequence[str], extras: Sequence[str], *, labelled: bool, for_terminal: bool
    ) -> None:
        """`columns` are the tables' own, and `extras` the fields that only some runs have.

        `labelled` says that the results need their ids to be told apart.
        """
        self._kind, self._labelled, self._for_terminal = kind, labelled, for_terminal
        self._names = {field: _free_name(field, columns) for field in (*CSV_FIELDS, *extras, "spans")}
        ids = ["id"] if "id" not in columns and (labelled or not columns) else []
        self._header = [*ids, *columns, *(self._names[field] for field in (*CSV_FIELDS, *extras))]

    def render(self, document: Document, result: Mapping[str, Any], *, is_first: bool) -> bytes:
        """`result` is a summary's `to_dict()`."""
        ours = {self._names.get(field, field): value for field, value in result.items()}
        record = {"id": document.id, **(document.row or {}), **ours}
        if self._kind == "jsonl":
            text = printable(json.dumps(record, ensure_ascii=False)) + "\n"
        elif self._kind == "csv":
            text = self._csv(record | {self._names[field]: cell for field, cell in _cells(document, result)}, is_first)
        elif result.get("error"):
            text = ""
        else:
            text = printable(as_text(result, _origins(document, result))) + "\n"
            text = f"==> {printable_line(document.id)} <==\n{text}\n" if self._labelled else text
        return text.encode(errors="backslashreplace")  # a file's name may hold bytes that are not text

    def _csv(self, record: Mapping[str, Any], with_header: bool) -> str:
        lines = io.StringIO()
        rows = [self._header] * with_header + [[record.get(name) for name in self._header]]
        csv.writer(lines).writerows(map(_cell, row) for row in rows)
        if self._for_terminal:
            return printable(lines.getvalue().replace("\r\n", "\n"))
        return "\ufeff" * with_header + lines.getvalue()  # without the mark, Excel does not read UTF-8


def as_text(result: Mapping[str, Any], origins: Sequence[str]) -> str:
    """A result for people to read. `origins`, if any, are what each line's document is called."""
    lines = result["summary"].split("\n")
    if origins:
        lines = [f"{line}  [{origin}]" if origin else line for line, origin in zip(lines, origins, strict=True)]
    text = _under_headings(lines, result.get("sections"))
    return f"{text}\n\nKeywords: {'; '.join(result['keywords'])}" if result.get("keywords") else text


def _cells(document: Document, result: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """The lists of a result, as a person reads them in a sheet."""
    yield from ((field, "; ".join(result[field])) for field in ("unsupported", "keywords") if field in result)
    if "sections" in result:
        yield "sections", _under_headings(result["summary"].split("\n"), result["sections"])
    if "origins" in result:
        yield "origins", "\n".join(_origins(document, result))


def _under_headings(lines: Sequence[str], sections: Sequence[Mapping[str, str]] | None) -> str:
    left = iter(lines)
    paragraphs = [
        [f"## {section['heading']}"] * bool(section["heading"]) + list(islice(left, section["summary"].count("\n") + 1))
        for section in sections or ()
    ]
    return "\n\n".join(map("\n".join, paragraphs)) or "\n".join(lines)


def _origins(document: Document, result: Mapping[str, Any]) -> list[str]:
    """What each line's document is called: by its id if it was an input, or else by its place in the row."""
    ids = document.row["ids"] if document.row and document.blocks_of_parts else None
    return [
        "" if origin is None else printable_line(ids[origin]) if ids else f"document {origin + 1}"
        for origin in result.get("origins", ())
    ]


def _free_name(field: str, columns: Sequence[str]) -> str:
    """A name that the user's columns lack. That of the summary is also the one that `evaluate` will pick."""
    names = chain([field, f"generated_{field}"], (f"generated_{field}_{number}" for number in count(2)))
    free = (name for name in names if not find(columns, [name]))
    return next(name for name in free if field != "summary" or prediction_column([*columns, name]) == name)


def _cell(value: Any) -> str:
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
    return f"'{text}" if re.match(FORMULA, text) and not NEGATIVE_NUMBER.fullmatch(text) else text
