"""Every kind of table as a stream of rows."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from gistill.errors import GistillError, require
from gistill.files.columns import DOCUMENT_NAMES, find
from gistill.files.decoding import first_lines, read_lines, read_text
from gistill.files.disk import format_of, open_bytes
from gistill.files.native import is_lcsts, lcsts_rows
from gistill.files.records import Row

JSON_LINES = (".jsonl", ".ndjson", ".jsonlines")
EXCEL = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TABLES = (*JSON_LINES, ".json", ".csv", ".tsv", ".tab", ".parquet", *EXCEL)
PARQUET_BATCH_ROWS = 256
RECORD_LINE = re.compile(r'\{\s*".*\}')
VALUE_START = re.compile(r"\[\s*\{|[\[{]$")


def read_rows(path: Path, chosen: Sequence[str | None] = ()) -> Iterator[Row]:
    """The rows of a table, in order. The `chosen` column names help to find a header."""
    from gistill.files.grids import csv_rows

    kind, names = format_of(path), [name for name in chosen if name]
    if kind == ".parquet":
        rows = _parquet_rows(path)
    elif kind in EXCEL or _is_zipped(path):
        from gistill.files.workbooks import excel_rows

        rows = excel_rows(path, names)
    elif kind in (".json", *JSON_LINES):
        rows = _json_rows(path) if _is_one_json_value(path) else _json_lines_rows(path)
    elif holds_json_lines(path):
        rows = _json_lines_rows(path)
    else:
        rows = lcsts_rows(path) if is_lcsts(path) else csv_rows(path, names)
    yield from rows


def _is_zipped(path: Path) -> bool:
    with open_bytes(path) as stream:
        return stream.read(4) == b"PK\x03\x04"


def holds_json_lines(path: Path) -> bool:
    return any(map(RECORD_LINE.fullmatch, first_lines(path, 1)))


def _is_one_json_value(path: Path) -> bool:
    """JSON and JSON Lines often go by each other's suffix, so a telling start overrules it."""
    head = first_lines(path, 2)
    if head and VALUE_START.match(head[0]):
        return True
    return format_of(path) == ".json" and not (len(head) > 1 and RECORD_LINE.fullmatch(head[0]))


def _json_lines_rows(path: Path) -> Iterator[Row]:
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            place = f"{path}:{number}"
            try:
                yield Row.of(json.loads(line, strict=False), place)
            except (ValueError, RecursionError) as error:
                yield Row(place, error=f"{place}: not valid JSON ({_fault(error)}).")


def _json_rows(path: Path) -> Iterator[Row]:
    text = read_text(path)
    try:
        records = _records(json.loads(text if text.strip() else "[]", strict=False))
    except (ValueError, RecursionError) as error:
        raise GistillError(
            f"{path}:{getattr(error, 'lineno', 1)}: not valid JSON ({_fault(error)}). Mend it there."
        ) from error
    for number, record in enumerate(records, 1):
        yield Row.of({"text": record} if isinstance(record, str) else record, f"{path}:{number}")


def _fault(error: Exception) -> str:
    return getattr(error, "msg", "too large a value").removesuffix(" at").removesuffix(" starting")


def _records(content: Any) -> list[Any]:
    """A list of records, bare or under one key such as "data"; or a single record."""
    if isinstance(content, dict):
        lists = [item for item in content.values() if isinstance(item, list) and item and isinstance(item[0], dict)]
        is_record = isinstance(content.get(find(content, DOCUMENT_NAMES[:5])), str)
        return lists[0] if len(lists) == 1 and not is_record else [content]
    return content if isinstance(content, list) else [content]


def _parquet_rows(path: Path) -> Iterator[Row]:
    parquet = require("pyarrow.parquet", "tables", f"{path}: reading Parquet")
    with open_bytes(path) as stream:
        # Without a buffer size PyArrow loads a whole row group, which may be the whole file.
        file = parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        batches = file.iter_batches(PARQUET_BATCH_ROWS, use_threads=False)
        for number, record in enumerate((record for batch in batches for record in _batch_records(batch)), 1):
            yield Row.of(record, f"{path}:{number}")


def _batch_records(batch: Any) -> list[dict[str, Any]]:
    """Python's times have no nanoseconds, so a column that uses them comes as text."""
    import pyarrow

    columns = []
    for column in batch.columns:
        if "[ns" in str(column.type):
            try:
                column = column.cast(_with_times_as(column.type, None))
            except pyarrow.ArrowInvalid:
                column = column.cast(_with_times_as(column.type, pyarrow.string()))
        columns.append(column)
    return pyarrow.RecordBatch.from_arrays(columns, batch.schema.names).to_pylist()


def _with_times_as(kind: Any, text: Any) -> Any:
    """The type with its times in nanoseconds, at any depth, as `text` or else in microseconds."""
    import pyarrow

    if pyarrow.types.is_struct(kind):
        return pyarrow.struct([field.with_type(_with_times_as(field.type, text)) for field in kind])
    if pyarrow.types.is_list(kind) or pyarrow.types.is_large_list(kind):
        return pyarrow.large_list(_with_times_as(kind.value_type, text))
    if getattr(kind, "unit", None) != "ns":
        return kind
    if pyarrow.types.is_timestamp(kind):
        return text or pyarrow.timestamp("us", kind.tz)
    return text or (pyarrow.duration("us") if pyarrow.types.is_duration(kind) else pyarrow.time64("us"))
