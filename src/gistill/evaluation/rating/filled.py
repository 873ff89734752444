"""Reading scores from filled sheets, in whatever form and under whatever name they come back."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gistill.errors import GistillError
from gistill.evaluation.rating.criteria import CRITERIA, HEADINGS, ITEM, SCALE
from gistill.evaluation.rating.key import KEY_FILE, Item, Key
from gistill.files.columns import simplified
from gistill.files.disk import files_under, format_of
from gistill.files.records import Row
from gistill.files.tables import EXCEL, TABLES, read_rows
from gistill.files.workbooks import excel_tabs

Scores = dict[tuple[Item, str], int]  # by item and criterion

_NEEDED = (ITEM, *CRITERIA.values())
_WHOLE_NUMBER = re.compile(r"'?0?(\d)(?:[.,。]0*)?")
_REPEAT_MARK = re.compile(r" \(\d+\)$")  # what the table reader adds to a name that occurs twice


class _Cell(NamedTuple):
    item: Item
    criterion: str
    score: int
    sheet: str
    place: str


def read_scores(paths: Sequence[Path], key: Key, key_path: Path, notices: list[str]) -> Scores:
    """Item codes say whose sheet it is. Copies of one sheet may complete each other, but not disagree."""
    items = key.items()
    cells: dict[tuple[Item, str], _Cell] = {}
    copies: dict[tuple[str, str], None] = {}
    for sheet, rows in _sheets(paths, key_path, notices):
        for cell in _cells(sheet, rows, items, key_path):
            first = cells.setdefault((cell.item, cell.criterion), cell)
            if first.score != cell.score:
                raise GistillError(
                    f"{cell.place}: {cell.score} contradicts the {first.score} in {first.place}. Both are from "
                    f"sheet {cell.item.rater}, which is for one rater. Keep one of them."
                )
            if first.sheet != sheet:
                copies[first.sheet, sheet] = None
    notices += (f"{copy} repeats scores of {first}. They count once." for first, copy in copies)
    return {target: cell.score for target, cell in cells.items()}


def score_in(cell: object, place: str) -> int | None:
    """A whole score however it was typed, or None for a blank."""
    text = _typed(cell)
    if not text:
        return None
    number = _WHOLE_NUMBER.fullmatch(text)
    if not number or int(number[1]) not in SCALE:
        raise GistillError(
            f'{place}: "{text[:40]}" is not a score. '
            f"Enter a whole number from {SCALE[0]} to {SCALE[-1]}, or leave the cell blank."
        )
    return int(number[1])


def _typed(cell: object) -> str:
    text = unicodedata.normalize("NFKC", "" if cell is None else str(cell))
    return " ".join("".join(char for char in text if unicodedata.category(char) != "Cf").split())


def _sheets(paths: Sequence[Path], key_path: Path, notices: list[str]) -> Iterator[tuple[str, list[Row]]]:
    """A file that was named has to be a sheet. A folder may hold other things too."""
    files = {file.resolve(): file for path in paths for file in (files_under(path) if path.is_dir() else [path])}
    for real, file in files.items():
        # A shell's wildcard also names the key, and the lock file of a sheet that is open.
        if real == key_path.resolve() or file.name == KEY_FILE or file.name.startswith(("~$", ".~lock.")):
            continue
        if format_of(file) in EXCEL and (tabs := _tabs_of_ratings(file)):
            for name, rows in tabs.items():
                yield f'{file}, tab "{_typed(name)}"' if len(tabs) > 1 else str(file), rows
            continue
        is_named = file in paths
        rows = list(read_rows(file, HEADINGS)) if is_named or format_of(file) in (*TABLES, ".txt") else []
        if is_named or _needed_columns(rows):
            yield str(file), rows
        else:
            notices.append(f"{file} is not a table of ratings, and was left out.")


def _needed_columns(rows: Sequence[Row]) -> set[str]:
    names = {simplified(name) for row in rows for name in row.cells}
    return {heading for heading in _NEEDED if simplified(heading) in names}


def _tabs_of_ratings(file: Path) -> dict[str, list[Row]]:
    """Whoever gathers the sheets may give each rater a tab, and keep tabs of their own sums, which have no items."""
    return {name: rows for name, rows in excel_tabs(file, HEADINGS) if _needed_columns(rows) > {ITEM}}


def _cells(sheet: str, rows: Sequence[Row], items: Mapping[str, Item], key_path: Path) -> Iterator[_Cell]:
    if broken := next((row.error for row in rows if row.error), None):
        raise GistillError(f"{broken} Or use the .xlsx file itself.")
    names = list(dict.fromkeys(name for row in rows for name in row.cells))
    columns = {heading: _column(sheet, names, heading) for heading in _NEEDED}
    codes = [_typed(row.cells.get(columns[ITEM])).upper() for row in rows]
    if any(codes) and not any(code in items for code in codes):
        raise GistillError(
            f"{sheet} is from another study: {key_path} has none of its items. Move it, or name its key with --key."
        )
    for row, code in zip(rows, codes, strict=True):
        line = f"{sheet}, row {row.place.rpartition(':')[2]}"
        for criterion, heading in CRITERIA.items():
            place = f'{line}, column "{columns[heading]}"'
            if (score := score_in(row.cells.get(columns[heading]), place)) is None:
                continue
            if not code:
                raise GistillError(f"{place}: a score in a row without an item. Move it to its summary, or clear it.")
            if code not in items:
                raise GistillError(
                    f'{line}, column "{columns[ITEM]}": {key_path} has no item "{code[:40]}". '
                    "Restore the code from the blank sheet."
                )
            yield _Cell(items[code], criterion, score, sheet, place)


def _column(sheet: str, names: Sequence[str], heading: str) -> str:
    found = [name for name in names if simplified(_REPEAT_MARK.sub("", name)) == simplified(heading)]
    if len(found) > 1:
        raise GistillError(f'{sheet} has {len(found)} columns "{heading}". Rename all but the one that counts.')
    if not found:
        listed = ", ".join(_typed(name)[:40] for name in names[:20]) or "no rows"
        raise GistillError(
            f'{sheet} has no column "{heading}" (it has: {listed}). Save the tab of ratings, with its headings.'
        )
    return found[0]
