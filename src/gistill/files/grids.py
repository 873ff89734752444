"""Tables that people edit, CSV and Excel: finding the separator, and the header below any title."""

import csv
import statistics
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from gistill.errors import require
from gistill.files import limits
from gistill.files.columns import DOCUMENT_NAMES, SUMMARY_NAMES, simplified
from gistill.files.decoding import read_lines
from gistill.files.disk import format_of, reading
from gistill.files.records import Row

Line = tuple[int, Sequence[Any] | None]  # its number, and its cells unless its quotes are broken

ONE_COLUMN = "\x1f"  # a separator that text does not hold
LINES_SAMPLED = 200
HEADER_WITHIN = 20
LONGEST_NAME = 60


def csv_rows(path: Path, chosen: Sequence[str]) -> Iterator[Row]:
    # The csv module has one limit for the whole process, 131,072 by default. It is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_CHARS))
    lines = read_lines(path)
    head = list(islice(lines, LINES_SAMPLED))
    separators = (
        ("\t", ",", ";", "|", ONE_COLUMN) if format_of(path) != ".csv" else (",", "\t", ";", "|", ONE_COLUMN)
    )
    separator = max(separators, key=lambda separator: _fit(head, separator, chosen))
    yield from _rows(str(path), _split(chain(head, lines), separator), chosen)


def excel_rows(path: Path, chosen: Sequence[str]) -> Iterator[Row]:
    """The first sheet that has the wanted columns, or else the first with anything on it."""
    calamine = require("python_calamine", "tables", f"Reading {path}")
    with reading(path):
        limits.check_archive_size(path)
        with calamine.CalamineWorkbook.from_path(path) as book:
            sheets = (book.get_sheet_by_name(name) for name in book.sheet_names)
            best = max(
                (sheet for sheet in sheets if sheet.height),
                key=lambda sheet: max(
                    _known(row, chosen) for row in islice(sheet.iter_rows(), HEADER_WITHIN)
                ),
                default=None,
            )
            # Excel keeps every number as a float, so that the id 7 would come back as 7.0.
            rows = (
                [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row]
                for row in (best.iter_rows() if best else ())
            )
            yield from _rows(str(path), enumerate(rows, 1), chosen)


def _split(lines: Iterable[str], separator: str) -> Iterator[Line]:
    """Split lines into cells. A stray quote spoils its own line, not all up to the next quote."""
    numbered = enumerate(lines, 1)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(numbered, None):
            taken.append(line)
            yield line[1]

    while True:
        cells: list[str] | None
        try:
            cells = next(csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True))
        except StopIteration:
            return
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            # Tab-separated corpora are mostly written without quoting, and a text may open with a quotation.
            cells = taken[0][1].rstrip("\r\n").split(separator) if separator in ("\t", ONE_COLUMN) else None
        yield taken[0][0], cells
        taken.clear()


def _fit(head: list[str], separator: str, chosen: Sequence[str]) -> tuple[float, ...]:
    """How well a separator explains the first lines. csv.Sniffer is misled by the commas of prose."""
    rows = [cells for _, cells in _split(head, separator) if cells and _filled(cells)]
    if not rows:
        return (0, 0, 0)
    header = max(rows[:HEADER_WITHIN], key=lambda cells: _known(cells, chosen))
    named, several = _known(header, chosen)
    if named:
        return named, several, (len(header) > 1) + (separator == ONE_COLUMN) / 2
    width, count = Counter(map(len, rows)).most_common(1)[0]
    # Prose holds no tabs, so they need less evidence than commas do.
    needed = 0.5 if separator == "\t" else 0.8
    return 0, 0, 0.5 if separator == ONE_COLUMN else (width > 1 and count >= needed * len(rows))


def _filled(cells: Sequence[Any]) -> list[str]:
    return [text for cell in cells if (text := str(cell).strip())]


def _known(cells: Sequence[Any], chosen: Sequence[str]) -> tuple[int, bool]:
    """How much a line looks like the header: its known names, and whether it is more than a title."""
    filled = _filled(cells)
    names = {simplified(text) for text in filled if len(text) <= LONGEST_NAME}
    # A number chooses a column of a table without a header, and must not match a cell.
    wanted = {simplified(name) for name in chosen if not name.isdigit()}
    count = len(names & {*DOCUMENT_NAMES, *SUMMARY_NAMES, "id", *wanted})
    return count, count > 0 and len(filled) > 1


def _find_header(head: list[Sequence[Any]], chosen: Sequence[str]) -> tuple[int, bool]:
    """Where the table starts, and whether it starts with a header."""
    start = max(range(len(head)), key=lambda index: _known(head[index], chosen))
    if _known(head[start], chosen)[0]:
        return start, True
    width = statistics.median_high(len(_filled(cells)) for cells in head)
    start = next(index for index, cells in enumerate(head) if len(_filled(cells)) >= min(width, 2))
    first, *below = (max(map(len, _filled(cells)), default=0) for cells in head[start:])
    is_prose = any(text.endswith((".", "。", "!", "！")) for text in _filled(head[start]))
    named = not is_prose and first <= LONGEST_NAME and (not below or 2 * first < statistics.median(below))
    return start if named else 0, named


def _rows(table: str, lines: Iterator[Line], chosen: Sequence[str]) -> Iterator[Row]:
    head: list[Line] = []
    filled: list[tuple[int, Sequence[Any]]] = []
    for number, cells in lines:
        if cells is None or _filled(cells) or (filled and len(cells) == 1):
            head.append((number, cells))
            filled.append((number, cells or ()))
        if len(head) == HEADER_WITHIN:
            break
    if not head:
        return
    start, named = _find_header([cells for _, cells in filled], chosen)
    header = filled[start][1] if named else ()
    names: list[str] = []
    for position in range(
        len(header) or statistics.mode(len(cells) for _, cells in filled if cells)
        if any(c for _, c in filled)
        else 0
    ):
        name = (str(header[position]).strip() if header else "") or str(position + 1)
        names.append(name if name not in names else f"{name} ({position + 1})")
    for number, cells in chain(head[start + named :], lines):
        place = f"{table}:{number}"
        if cells is None:
            yield Row(place, error=f"{place}: a quote is not closed, or not doubled inside a quoted cell.")
        elif _filled(cells[len(names) :]):
            cause = (
                f"{len(cells)} cells in a table of {len(names)} columns. Quote cells that hold the separator."
            )
            yield Row(place, error=f"{place}: {cause}")
        elif (_filled(cells) or len(cells) == len(names) == 1) and cells != header:
            yield Row(place, dict(zip_longest(names, cells[: len(names)], fillvalue="")))
