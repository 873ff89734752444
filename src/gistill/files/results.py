"""Summaries as text, JSON Lines or CSV, beside a table's own columns."""

import csv
import io
import json
import re
from collections.abc import Mapping, Sequence
from itertools import chain, count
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

    def __init__(self, kind: Format, columns: Sequence[str], *, labelled: bool, for_terminal: bool) -> None:
        """`columns` are the tables' own. `labelled` says that the results need their ids to be told apart."""
        self._kind, self._labelled, self._for_terminal = kind, labelled, for_terminal
        self._names = {field: _free_name(field, columns) for field in (*CSV_FIELDS, "spans")}
        ids = ["id"] if "id" not in columns and (labelled or not columns) else []
        self._header = [*ids, *columns, *(self._names[field] for field in CSV_FIELDS)]

    def render(self, document: Document, result: Mapping[str, Any], *, is_first: bool) -> bytes:
        """`result` is a summary's `to_dict()`."""
        ours = {self._names.get(field, field): value for field, value in result.items()}
        record = {"id": document.id, **(document.row or {}), **ours}
        if self._kind == "jsonl":
            text = printable(json.dumps(record, ensure_ascii=False)) + "\n"
        elif self._kind == "csv":
            record[self._names["unsupported"]] = "; ".join(result["unsupported"])
            text = self._csv(record, is_first)
        elif result.get("error"):
            text = ""
        else:
            text = printable(result["summary"]) + "\n"
            text = f"==> {printable_line(document.id)} <==\n{text}\n" if self._labelled else text
        return text.encode(errors="backslashreplace")  # a file's name may hold bytes that are not text

    def _csv(self, record: Mapping[str, Any], with_header: bool) -> str:
        lines = io.StringIO()
        rows = [self._header] * with_header + [[record.get(name) for name in self._header]]
        csv.writer(lines).writerows(map(_cell, row) for row in rows)
        if self._for_terminal:
            return printable(lines.getvalue().replace("\r\n", "\n"))
        return "\ufeff" * with_header + lines.getvalue()  # without the mark, Excel does not read UTF-8


def _free_name(field: str, columns: Sequence[str]) -> str:
    """A name that the user's columns lack. That of the summary is also the one that `evaluate` will pick."""
    names = chain([field, f"generated_{field}"], (f"generated_{field}_{number}" for number in count(2)))
    free = (name for name in names if not find(columns, [name]))
    return next(name for name in free if field != "summary" or prediction_column([*columns, name]) == name)


def _cell(value: Any) -> str:
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
    return f"'{text}" if re.match(FORMULA, text) and not NEGATIVE_NUMBER.fullmatch(text) else text
