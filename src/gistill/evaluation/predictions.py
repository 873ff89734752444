"""Reading other systems' summaries, and matching each to its pair."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from gistill.errors import GistillError
from gistill.evaluation.sample import Sample
from gistill.files.columns import PREDICTION_NAMES, Columns, find, id_in, prediction_column, texts_in
from gistill.files.decoding import read_lines
from gistill.files.disk import format_of
from gistill.files.records import Row
from gistill.files.tables import TABLES, holds_json_lines, read_rows


@dataclass(frozen=True)
class Predictions:
    name: str
    texts: Sequence[str]
    ids: Sequence[str] = ()


def read_predictions(path: Path) -> Predictions:
    """A table such as `summarize --format jsonl` writes, or else one summary a line."""
    if format_of(path) not in TABLES and not holds_json_lines(path):
        return Predictions(str(path), [line.strip() for line in read_lines(path)])
    columns, rows = Columns.of(str(path), read_rows(path, PREDICTION_NAMES))
    column = prediction_column(columns.names)
    if columns.names and not column:
        raise GistillError(
            f'{path} has no column "summary" (it has: {", ".join(columns.names)}). '
            "Rename the column, or give one summary a line."
        )
    id_column = find(columns.names, ["id"])
    # A broken row is an error, not a gap: leaving it out would flatter the system.
    read = [("\n".join(texts_in(row, column or "summary")), id_in(row, id_column)) for row in rows]
    return Predictions(str(path), [text for text, _ in read], [id_ for _, id_ in read])


def read_column(paths: Iterable[Path], chosen: str, sample: Sample) -> list[str]:
    """The sample's predictions from a column of the data itself."""
    columns, rows = Columns.of(sample.name, _numbered_rows(paths, chosen))
    column = find(columns.names, [chosen])
    if column is None:
        raise GistillError(
            f'{sample.name} has no column "{chosen}" (it has: {", ".join(columns.names)}). '
            "Choose one with --predictions-column."
        )
    wanted = set(sample.rows.places)
    head = enumerate(islice(rows, max(wanted) + 1))
    return ["\n".join(texts_in(row, column)) for place, row in head if place in wanted]


def _numbered_rows(paths: Iterable[Path], chosen: str) -> Iterator[Row]:
    """The rows as a sample numbers them: an empty file is one that was skipped."""
    for path in paths:
        rows = read_rows(path, [chosen])
        yield next(rows, Row(f"{path}:1"))
        yield from rows


def align(predictions: Predictions, sample: Sample, notices: list[str]) -> list[str]:
    """One text for each pair of the sample: by id where ids agree, else by order."""
    wanted, given = [pair.id for pair in sample.pairs], predictions.ids
    by_id = dict(zip(given, predictions.texts, strict=False))
    shares_ids = any(id_ and id_ in by_id for id_ in wanted)
    if shares_ids and len(by_id) == len(given) and len(set(wanted)) == len(wanted):
        if missing := [id_ for id_ in wanted if id_ not in by_id]:
            raise GistillError(
                f"{predictions.name} has {len(given):,} predictions, but none for {len(missing):,} of the "
                f'{len(wanted):,} pairs of {sample.name}, such as id "{missing[0]}". '
                "Summarize those too, or score fewer with --limit."
            )
        return [by_id[id_] for id_ in wanted]

    places = _places(predictions, sample)
    if shares_ids and [given[place] for place in places] != wanted:
        raise GistillError(
            f"{predictions.name} has ids that repeat, in another order than {sample.name}. "
            "Give every row an id of its own, or keep the order."
        )
    if not shares_ids and any(given) and any(wanted):
        notices.append(f"{predictions.name} shares no id with {sample.name}, so it was matched by order.")
    return [predictions.texts[place] for place in places]


def _places(predictions: Predictions, sample: Sample) -> list[int]:
    """Tell by their count which rows the predictions cover."""
    count, scored = len(predictions.texts), len(sample.pairs)
    for numbering in (sample.rows, sample.usable, sample.kept):
        if numbering.total == count:
            return numbering.places
    # Predictions for just the first pairs are safe only if no row among those was left out.
    if count == scored == sample.rows.places[-1] + 1:
        return sample.rows.places
    has = f"{sample.kept.total:,} pairs"
    if sample.rows.total != sample.kept.total:
        has += f" to score in {sample.rows.total:,} rows"
    way_out = "Give one for each, in order"
    if scored != count < sample.kept.total and count:
        way_out += f", or score the first ones with --limit {count}"
    elif count == scored:
        way_out = "Some of its first rows were left out, so give one for each row, or give ids"
    raise GistillError(f"{predictions.name} has {count:,} predictions, but {sample.name} has {has}. {way_out}.")
