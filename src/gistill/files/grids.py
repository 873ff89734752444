"""Tables that people edit, CSV and sheets: finding the separator, and the header below any title."""

import csv
import math
import statistics
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice, zip_longest
from pathlib import Path
from typing import Any

from gistill.files import limits
from gistill.files.columns import DOCUMENT_NAMES, SUMMARY_NAMES, simplified
from gistill.files.decoding import read_lines
from gistill.files.disk import format_of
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
    separators = [*(",\t" if format_of(path) == ".csv" else "\t,"), ";", "|", ONE_COLUMN]  # the first wins a tie
    separator = max(separators, key=lambda separator: _fit(head, separator, chosen))
    yield from grid_rows(str(path), _split(chain(head, lines), separator), chosen)


def _split(lines: Iterable[str], separator: str) -> Iterator[Line]:
    """Split lines into cells. A stray quote spoils its own line, not all up to the next quote."""
    numbered = enumerate(lines, 1)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(numbered, None):
            taken.append(line)
            yield line[1]

    width = 0  # of the row above
    while True:
        cells: list[str] | None
        try:
            cells = next(csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True))
            if len(taken) > 1 and separator == "\t" and _are_rows(taken, width or len(cells)):
                raise csv.Error
        except StopIteration:
            return
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            # Tab-separated corpora are mostly written without quoting, and a text may open with a quotation.
            cells = taken[0][1].rstrip("\r\n").split(separator) if separator in ("\t", ONE_COLUMN) else None
        yield taken[0][0], cells
        width = len(cells) if cells and len(cells) > 1 else width
        taken.clear()


def _are_rows(lines: list[tuple[int, str]], width: int) -> bool:
    """Whether what looks like one quoted cell is whole rows, between a quotation's start and another's end."""
    tabs = [line.count("\t") for _, line in lines if line.strip()]
    return width > 1 and len(tabs) > 1 and tabs[0] == tabs[-1] == statistics.median_high(tabs) == width - 1


def _fit(head: list[str], separator: str, chosen: Sequence[str]) -> tuple[float, ...]:
    """How well a separator explains the first lines. csv.Sniffer is misled by the commas of prose."""
    rows = [cells for _, cells in _split(head, separator) if cells and _filled(cells)]
    if not rows:
        return (0, 0, 0)
    header = max(rows[:HEADER_WITHIN], key=lambda cells: known_names(cells, chosen))
    named, several = known_names(header, chosen)
    if named:
        return named, several, (len(header) > 1) + (separator == ONE_COLUMN) / 2
    # Short lines at the top may be titles.
    rows = list(dropwhile(lambda cells: len(cells) == 1 and len(cells[0]) <= LONGEST_NAME, rows)) or rows
    width, count = Counter(map(len, rows)).most_common(1)[0]
    # Prose holds no tabs, so they need less evidence than commas do.
    needed = 0.5 if separator == "\t" else 0.8
    return 0, 0, 0.5 if separator == ONE_COLUMN else count * (width > 1 and count >= needed * len(rows))


def _filled(cells: Sequence[Any]) -> list[str]:
    return [text for cell in cells if (text := str(cell).strip())]


def _is_prose(filled: list[str]) -> bool:
    return any(len(text) > LONGEST_NAME or (len(text) > 4 and text.endswith(tuple(".。!！"))) for text in filled)


def known_names(cells: Sequence[Any], chosen: Sequence[str]) -> tuple[int, bool]:
    """How much a line looks like the header: its known names, and whether it is more than a title."""
    filled = _filled(cells)
    # A number chooses a column of a table without a header, and must not match a cell.
    wanted = {simplified(name) for name in chosen if not name.isdigit()}
    short = {simplified(text) for text in filled if len(text) <= LONGEST_NAME or text in chosen}
    names = short & {*DOCUMENT_NAMES, *SUMMARY_NAMES, "id", *wanted}
    has_sentence = any(len(text) > LONGEST_NAME and text.endswith(tuple(".。!！")) for text in filled)
    if not names & wanted and (_is_prose(filled) if len(names) == 1 else has_sentence and "id" not in names):
        return 0, False  # a row with "article" in a column of kinds
    return len(names), bool(names) and len(filled) > 1


def _find_header(head: list[Line], chosen: Sequence[str]) -> tuple[int, Sequence[Any]]:
    """The number of the last line above the rows, and the header's cells if there is a header."""
    lines = [(number, cells) for number, cells in head if cells and _filled(cells)]
    if not lines:
        return 0, ()
    number, header = max(lines, key=lambda line: known_names(line[1], chosen))
    if known_names(header, chosen)[0]:
        # A row may hold more known words than its header, as "article" and "text" in columns of kinds.
        above = [line for line in lines if line[0] < number and _may_head(line[1], header)]
        return above[-1] if above and not set(chosen) & set(_filled(header)) else (number, header)
    # Names that we do not know: the first line that is no title, if it is unlike the prose below it.
    width = min(2, statistics.median_high(len(_filled(cells)) for _, cells in lines))
    (number, header), *below = dropwhile(lambda line: len(_filled(line[1])) < width, lines)
    longest = max(map(len, _filled(header)))
    usual = statistics.median([max(map(len, _filled(cells))) for _, cells in below] or [math.inf])
    if not _is_prose(_filled(header)) and longest <= usual / 2:
        return number, header
    return (0 if any(_is_prose(_filled(cells)) for above, cells in lines if above < number) else number - 1), ()


def _may_head(cells: Sequence[Any], row: Sequence[Any]) -> bool:
    filled, values = _filled(cells), _filled(row)
    is_data = any(not text[0].isalpha() or text.count(" ") > 3 for text in values)
    are_names = all(text[0].isalpha() and text.count(" ") < 3 for text in filled) and not set(filled) & set(values)
    return len(filled) >= len(values) > 1 and is_data and are_names and not _is_prose(filled)


def _names(header: Sequence[Any], width: int) -> list[str]:
    """A column without a name goes by its position, and one with another's name gets its position added."""
    names: list[str] = []
    for position, cell in zip_longest(range(1, width + 1), header, fillvalue=""):
        name = str(cell).strip() or str(position)
        names.append(f"{name} ({position})" if name in names else name)
    return names


def grid_rows(table: str, lines: Iterator[Line], chosen: Sequence[str]) -> Iterator[Row]:
    # A line of empty cells is an empty row, but one empty cell is a blank text in a list of texts.
    lines = ((number, cells) for number, cells in lines if cells is None or len(cells) == 1 or _filled(cells))
    head = list(islice(lines, HEADER_WITHIN))
    start, header = _find_header(head, chosen)
    width = len(header) or statistics.mode([len(cells) for _, cells in head if cells] or [1])
    names = _names(header, width)
    for number, cells in dropwhile(lambda line: line[0] <= start, chain(head, lines)):
        place = f"{table}:{number}"
        if cells is None:
            yield Row(place, error=f"{place}: a quote is not closed, or not doubled inside a quoted cell.")
        elif _filled(cells[width:]):
            cause = f"{len(cells)} cells for {width} columns. Quote a cell that holds the separator."
            yield Row(place, error=f"{place}: {cause}")
        elif (width == 1 or _filled(cells)) and cells != header:  # joined files repeat their header
            yield Row.of(dict(zip_longest(names, cells[:width], fillvalue="")), place)
