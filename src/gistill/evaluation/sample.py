"""The pairs that an evaluation scores, and where each stood in its data."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from gistill.errors import GistillError
from gistill.files import Data, Pair, Pairs, open_corpus
from gistill.files.columns import DOCUMENT_NAMES, SUMMARY_NAMES, Columns, find
from gistill.files.disk import format_of
from gistill.files.pairs import PairReader
from gistill.files.splits import split_named
from gistill.files.tables import TABLES, read_rows
from gistill.text.digest import digest

# A larger training split would take longer to search than most evaluations take to run.
_SEARCHED_BYTES, _SEARCHED_PAIRS = 16 << 20, 100_000


@dataclass(frozen=True)
class Source:
    """One split of the data."""

    pairs: Pairs
    has_documents: bool
    training: Pairs | None


@dataclass
class Numbering:
    """One way to count the data's rows: where the sample's pairs fall, and how many rows there are."""

    places: list[int] = field(default_factory=list)
    total: int = 0


@dataclass(frozen=True)
class Sample:
    name: str
    pairs: list[Pair]
    rows: Numbering  # every row, skipped or not
    usable: Numbering  # the rows that the reader did not skip
    kept: Numbering  # the usable rows that reach the minimum score


def open_split(
    data: Data,
    split: str | None,
    column: str | None,
    summary_column: str | None,
    prediction_columns: Sequence[str],
    needs_documents: bool,
) -> Source:
    """The named split, else the test split, else the only one."""
    splits = open_corpus(data, column=column, summary_column=summary_column)
    if split is None and len(splits) == 1:
        (name,) = splits
    else:
        name = split_named(split or "test") or str(split)
    if name not in splits:
        way_out = "Leave --split out." if "all" in splits else "Choose one with --split."
        owner = data if isinstance(data, str) or hasattr(data, "__fspath__") else "The data"
        raise GistillError(f"{owner} has no {name} split (it has: {', '.join(splits)}). {way_out}")
    pairs = splits[name]
    training = splits.get("train") if name != "train" else None

    if not pairs.paths or format_of(pairs.paths[0]) not in TABLES:
        if prediction_columns:
            raise GistillError(f"{pairs.name} is not a table in a file, so it has no column of predictions.")
        return Source(pairs, True, training)
    tables = (read_rows(path, [column, summary_column]) for path in pairs.paths if format_of(path) in TABLES)
    names = Columns.of(pairs.name, chain.from_iterable(tables))[0].names  # The first shard may be empty.
    free = [name for name in names if not find([name], prediction_columns)]
    document = column or find((name for name in free if not find([name], [summary_column or ""])), DOCUMENT_NAMES)
    summary = summary_column or find((name for name in free if name != document), SUMMARY_NAMES)
    if summary and not document and not needs_documents:
        # The references stand in for the documents, so that one reader judges every row.
        return Source(open_corpus(data, column=summary, summary_column=summary)[name], False, None)
    if prediction_columns:
        if not summary:
            raise GistillError(
                f"{pairs.name} has no column of references (it has: {', '.join(names)}). "
                "Choose one with --summary-column."
            )
        pairs = open_corpus(data, column=document or DOCUMENT_NAMES[0], summary_column=summary)[name]
    return Source(pairs, True, training)


def read_sample(source: Pairs, limit: int | None, min_score: float | None, count_all: bool) -> Sample:
    """The first `limit` pairs. `count_all` reads on to the end, for the totals."""
    sample = Sample(source.name, [], Numbering(), Numbering(), Numbering())
    keeps = PairReader(min_score=min_score).keeps
    for pair in source:
        if keeps(pair):
            if len(sample.pairs) != limit:
                sample.pairs.append(pair)
                sample.rows.places.append(sample.usable.total + source.skipped.count)
                sample.usable.places.append(sample.usable.total)
                sample.kept.places.append(sample.kept.total)
            sample.kept.total += 1
        sample.usable.total += 1
        if len(sample.pairs) == limit and not count_all:
            break
    sample.rows.total = sample.usable.total + source.skipped.count
    if sample.usable.total and not sample.pairs:
        raise GistillError(f"{source.name} has no pair scored {min_score:g} or more. Lower --min-score.")
    if not sample.pairs:
        raise GistillError(f"{source.name} has no pairs ({source.skipped}). Give documents with summaries.")
    return sample


def count_seen(pairs: Sequence[Pair], training: Pairs | None) -> int | None:
    """How many of the documents also occur in the training split; None where that is not cheap to tell."""
    if training is None or sum(path.stat().st_size for path in training.paths) > _SEARCHED_BYTES:
        return None
    try:
        keys = [digest(pair.document) for pair in islice(training, _SEARCHED_PAIRS + 1)]
    except GistillError:  # The split under test can be scored whatever state the other is in.
        return None
    seen = set(keys)
    return sum(digest(pair.document) in seen for pair in pairs) if len(keys) <= _SEARCHED_PAIRS else None
