"""Drawing a study's documents at random, and other systems' summaries of them."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from gistill.errors import GistillError
from gistill.evaluation.sample import Source
from gistill.evaluation.systems import Systems, Written
from gistill.files import Pair
from gistill.text.digest import digest


@dataclass(frozen=True)
class Draw:
    pairs: list[Pair]  # each with an id: its own, or else its row's number
    predictions: Written
    notices: list[str]


def draw(
    source: Source, systems: Systems, *, count: int, limit: int | None, min_score: float | None, seed: int
) -> Draw:
    if not source.has_documents:
        raise GistillError(
            f"{source.pairs.name} has no column of documents, and raters need the source. Choose one with --column."
        )
    notices: list[str] = []
    sample, written = systems.read(source.pairs, limit, min_score, notices)
    places = _distinct_places(sample.pairs, count, seed)
    if len(places) < count:
        notices.append(f"{sample.name} gives only {len(places):,} of the {count:,} documents asked for.")
    pairs = [
        replace(sample.pairs[place], id=sample.pairs[place].id or str(sample.rows.places[place] + 1))
        for place in places
    ]
    return Draw(pairs, [(name, [texts[place] for place in places]) for name, texts in written], notices)


def _distinct_places(pairs: Sequence[Pair], count: int, seed: int) -> list[int]:
    """A document that the data repeats is drawn once, since the intervals take documents to be independent."""
    places: dict[int, int] = {}
    for place in random.Random(seed).sample(range(len(pairs)), len(pairs)):
        places.setdefault(digest(pairs[place].document), place)
        if len(places) == count:
            break
    return sorted(places.values())
