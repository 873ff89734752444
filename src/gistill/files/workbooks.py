"""The sheets of an Excel or OpenDocument workbook, as rows."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from gistill.errors import GistillError
from gistill.files.columns import DOCUMENT_NAMES, find, simplified
from gistill.files.disk import read_bytes, reading
from gistill.files.grids import HEADER_WITHIN, grid_rows, known_names
from gistill.files.readers.archives import Archive
from gistill.files.records import Row

_REFERENCE = re.compile(rb"(<(?:\w+:)?c\s[^<>]*?\br=[\"'])([A-Z]{1,3})(\d+)")
_ROW = re.compile(rb"(<(?:\w+:)?row\s[^<>]*?\br=[\"'])(\d+)")
_DENSE_CELLS = 1_000_000  # 32 MB


class _Sheet(NamedTuple):
    name: str
    cells: Any
    numbers: Sequence[int]  # of its rows


def excel_rows(path: Path, chosen: Sequence[str]) -> Iterator[Row]:
    """The first sheet that has the wanted columns, or else the first with anything on it, and all that are like it."""
    with _filled_sheets(path) as filled:
        sheets = list(filled)
        if not sheets:
            return
        best = max(
            sheets,
            key=lambda sheet: max(known_names(row, chosen) for row in islice(sheet.cells.iter_rows(), HEADER_WITHIN)),
        )
        kinds = {sheet.name: _kind(_rows(str(path), sheet, chosen), chosen) for sheet in sheets}
        like = [sheet for sheet in sheets if kinds[sheet.name] == kinds[best.name]]
        rows = chain.from_iterable(
            _rows(f"{path}[{sheet.name}]" if len(like) > 1 else str(path), sheet, chosen) for sheet in like
        )
        unread = ", ".join(name for name, kind in kinds.items() if kind != kinds[best.name])
        notice = f"{path}: sheets with other columns are not read ({unread})." if unread else None
        yield from (replace(row, notice=notice) for row in islice(rows, 1))
        yield from rows


def excel_tabs(path: Path, chosen: Sequence[str]) -> Iterator[tuple[str, list[Row]]]:
    """The name and rows of every sheet with anything on it."""
    with _filled_sheets(path) as sheets:
        for sheet in sheets:
            yield sheet.name, list(_rows(str(path), sheet, chosen))


def _kind(rows: Iterator[Row], chosen: Sequence[str]) -> object:
    """Sheets are alike if their texts are under the same name or, where that is unknown, all their names are."""
    names = next((row.cells for row in rows if not row.error), {})
    text = find(names, [*chosen[:1], *DOCUMENT_NAMES])
    return simplified(text) if text else {simplified(name) for name in names}


@contextmanager
def _filled_sheets(path: Path) -> Iterator[Iterator[_Sheet]]:
    """The visible ones."""
    with reading(path):
        content, numbers = read_bytes(path), list[int]()
        if content.startswith(b"PK"):
            content, numbers = _compacted(Archive(path)) or (content, numbers)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            names = [
                sheet.name
                for sheet in book.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
            ]
            sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
            yield (_Sheet(sheet.name, sheet, numbers or range(1, 1 << 32)) for sheet in sheets if sheet.height)


def _compacted(archive: Archive) -> tuple[bytes, list[int]] | None:
    """The library keeps every cell up to the farthest, so a workbook with a stray one loses its empty rows and columns.

    Gives the numbers that the remaining rows had.
    """
    sheets = {name: archive.read(name) for name in archive.names if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)}
    if not any(map(_is_sparse, sheets.values())):
        return None
    numbers = sorted({int(row[2]) for sheet in sheets.values() for row in _ROW.finditer(sheet)})
    rows = {number: b"%d" % at for at, number in enumerate(numbers, 1)}
    for name, sheet in sheets.items():
        used = sorted({cell[2] for cell in _REFERENCE.finditer(sheet)}, key=_column_number)
        if len(used) * len(rows) > 20 * _DENSE_CELLS:
            raise GistillError(f"{archive.path}: its cells are scattered too widely to be read. Save it as CSV.")
        sheets[name] = _renumbered(sheet, rows, {letters: _letters(at) for at, letters in enumerate(used, 1)})
    return archive.repacked(sheets), numbers


def _renumbered(sheet: bytes, rows: dict[int, bytes], columns: dict[bytes, bytes]) -> bytes:
    sheet = _ROW.sub(lambda row: row[1] + rows[int(row[2])], sheet)
    return _REFERENCE.sub(lambda cell: cell[1] + columns[cell[2]] + rows[int(cell[3])], sheet)


def _is_sparse(sheet: bytes) -> bool:
    height = max((int(number) for _, number in _ROW.findall(sheet)), default=0)
    width = max(map(_column_number, set(re.findall(rb"r=[\"']([A-Z]{1,3})\d", sheet))), default=1)
    return height * width > max(_DENSE_CELLS, len(sheet) / 4)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))


def _letters(number: int) -> bytes:
    return _letters((number - 1) // 26) + bytes([ord("A") + (number - 1) % 26]) if number else b""


def _rows(table: str, sheet: _Sheet, chosen: Sequence[str]) -> Iterator[Row]:
    # Excel keeps every number as a float, so that the id 7 would come back as 7.0.
    rows = (
        [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row]
        for row in sheet.cells.iter_rows()
    )
    return grid_rows(table, zip(sheet.numbers, rows, strict=False), chosen)
