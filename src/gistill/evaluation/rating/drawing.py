"""Drawing a study's documents at random, and other systems' summaries of them."""

import os
import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gistill.errors import GistillError
from gistill.evaluation.comparison import File
from gistill.evaluation.predictions import Predictions, align, read_column, read_predictions
from gistill.evaluation.sample import Source, read_sample
from gistill.files import Pair
from gistill.text.digest import digest


@dataclass(frozen=True)
class Draw:
    pairs: list[Pair]  # each with an id: its own, or else its row's number
    predictions: dict[str, list[str]]
    notices: list[str]


def draw(
    source: Source,
    predictions: File | Iterable[File] | Mapping[str, Iterable[str]],
    columns: Sequence[str],
    *,
    count: int,
    limit: int | None,
    min_score: float | None,
    seed: int,
) -> Draw:
    if not source.has_documents:
        raise GistillError(
            f"{source.pairs.name} has no column of documents, and raters need the source. Choose one with --column."
        )
    given = _read(predictions)
    sample = read_sample(source.pairs, limit, min_score, count_all=bool(given))
    notices = [f"{sample.name}: {source.pairs.skipped}."] if source.pairs.skipped else []
    written = [(system.name, align(system, sample, notices)) for system in given]
    written += [(name, read_column(source.pairs.paths, name, sample)) for name in columns]

    places = _distinct_places(sample.pairs, count, seed)
    if len(places) < count:
        notices.append(f"{sample.name} gives only {len(places):,} of the {count:,} documents asked for.")
    pairs = [
        replace(sample.pairs[place], id=sample.pairs[place].id or str(sample.rows.places[place] + 1))
        for place in places
    ]
    return Draw(pairs, {name: [texts[place] for place in places] for name, texts in written}, notices)


def _read(predictions: File | Iterable[File] | Mapping[str, Iterable[str]]) -> list[Predictions]:
    if isinstance(predictions, Mapping):
        return [Predictions(name, list(map(str, texts))) for name, texts in predictions.items()]
    files = [predictions] if isinstance(predictions, str | os.PathLike) else predictions
    return [read_predictions(Path(file).expanduser()) for file in files]


def _distinct_places(pairs: Sequence[Pair], count: int, seed: int) -> list[int]:
    """A document that the data repeats is drawn once, since the intervals take documents to be independent."""
    places: dict[int, int] = {}
    for place in random.Random(seed).sample(range(len(pairs)), len(pairs)):
        places.setdefault(digest(pairs[place].document), place)
        if len(places) == count:
            break
    return sorted(places.values())
