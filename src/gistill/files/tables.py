"""Every kind of table as a stream of rows."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from gistill.errors import GistillError, require
from gistill.files.columns import DOCUMENT_NAMES, find
from gistill.files.decoding import first_lines, read_lines, read_text
from gistill.files.disk import format_of, open_bytes
from gistill.files.grids import csv_rows, excel_rows
from gistill.files.native import is_lcsts, lcsts_rows
from gistill.files.records import Row

JSON_LINES = (".jsonl", ".ndjson", ".jsonlines")
EXCEL = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TABLES = (*JSON_LINES, ".json", ".csv", ".tsv", ".tab", ".parquet", *EXCEL)
PARQUET_BATCH_ROWS = 256


def read_rows(path: Path, chosen: Sequence[str | None] = ()) -> Iterator[Row]:
    """The rows of a table, in order. The `chosen` column names help to find a header."""
    kind, names = format_of(path), [name for name in chosen if name]
    if kind == ".parquet":
        yield from _parquet_rows(path)
    elif kind in JSON_LINES or (kind not in EXCEL and holds_json_lines(path)):  # often named .json
        yield from _json_lines_rows(path)
    elif kind == ".json":
        yield from _json_rows(path)
    else:
        rows = (
            excel_rows(path, names)
            if kind in EXCEL
            else lcsts_rows(path)
            if is_lcsts(path)
            else csv_rows(path, names)
        )
        yield from (row if row.error else row_from(row.cells, row.place) for row in rows)


def row_from(record: object, place: str) -> Row:
    """A row whose cells any writer can take."""
    if not isinstance(record, Mapping):
        return Row(place, error=f'{place}: not a record such as {{"document": "...", "summary": "..."}}.')
    try:
        return Row(place, _plain(record))
    except UnicodeError:
        return Row(place, error=f"{place}: holds bytes that are not text. Save the file again as UTF-8.")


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


def holds_json_lines(path: Path) -> bool:
    """Whether one of the first lines is a whole record, with more lines to follow."""
    head = first_lines(path, 3)
    return (
        len(head) > 1
        and head[0].startswith("{")
        and head[0] != "{"
        and any(line.startswith("{") and line.endswith("}") for line in head)
    )


def _json_lines_rows(path: Path) -> Iterator[Row]:
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            place = f"{path}:{number}"
            try:
                yield row_from(json.loads(line, strict=False), place)
            except (ValueError, RecursionError) as error:
                yield Row(place, error=f"{place}: not valid JSON ({_fault(error)}).")


def _json_rows(path: Path) -> Iterator[Row]:
    text = read_text(path)
    try:
        records = _records(json.loads(text.strip() and text or "[]", strict=False))
    except (ValueError, RecursionError) as error:
        raise GistillError(
            f"{path}:{getattr(error, 'lineno', 1)}: not valid JSON ({_fault(error)}). Mend it there."
        ) from error
    for number, record in enumerate(records, 1):
        yield row_from({"text": record} if isinstance(record, str) else record, f"{path}:{number}")


def _fault(error: Exception) -> str:
    return getattr(error, "msg", "too large a value").removesuffix(" at").removesuffix(" starting")


def _records(content: Any) -> list[Any]:
    """A list of records, bare or under one key such as "data"; or a single record."""
    if isinstance(content, dict):
        lists = [
            item for item in content.values() if isinstance(item, list) and item and isinstance(item[0], dict)
        ]
        is_record = isinstance(content.get(find(content, DOCUMENT_NAMES[:5])), str)
        return lists[0] if len(lists) == 1 and not is_record else [content]
    return content if isinstance(content, list) else [content]


def _parquet_rows(path: Path) -> Iterator[Row]:
    parquet = require("pyarrow.parquet", "tables", f"Reading {path}")
    with open_bytes(path) as stream:
        # Without a buffer size PyArrow loads a whole row group, which may be the whole file.
        file = parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        batches = file.iter_batches(PARQUET_BATCH_ROWS, use_threads=False)
        for number, record in enumerate((record for batch in batches for record in batch.to_pylist()), 1):
            yield row_from(record, f"{path}:{number}")
