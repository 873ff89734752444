"""From filled sheets and their key to means, differences and agreement."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations
from pathlib import Path
from statistics import fmean

from gistill.errors import GistillError, check_at_least
from gistill.evaluation.rating.agreement import agreement
from gistill.evaluation.rating.criteria import CRITERIA
from gistill.evaluation.rating.filled import Scores, read_scores
from gistill.evaluation.rating.key import Key, find_key, read_key
from gistill.evaluation.rating.results import Estimate, Rater, Rating, Ratings
from gistill.evaluation.systems import File
from gistill.metric.bootstrap import mean_interval

_FEW_DOCUMENTS = 20

_Marks = Mapping[tuple[int, int], int]  # one system's scores for one criterion, by document and rater


def read_ratings(sheets: File | Iterable[File], key: File | None = None, *, seed: int = 0) -> Ratings:
    """Score the systems of a study from its filled `sheets`, which are files or folders.

    Without `key`, it is the key.json in such a folder or up to two folders above.
    """
    paths = [Path(path).expanduser() for path in ([sheets] if isinstance(sheets, str | os.PathLike) else sheets)]
    if not paths:
        raise GistillError("No sheets were given. Name the study's folder, or the filled files.")
    if missing := [path for path in paths if not path.exists()]:
        raise GistillError(f"{missing[0]}: no such file or folder. Check the path.")
    check_at_least(0, seed=seed)
    key_path = find_key(paths) if key is None else Path(key).expanduser()
    study = read_key(key_path)
    notices: list[str] = []
    scores = read_scores(paths, study, key_path, notices)
    if not scores:
        raise GistillError(
            f"There are no scores in {', '.join(map(str, paths))}. Give the sheets that the raters filled in and saved."
        )
    return tally(study, scores, seed, notices)


def tally(key: Key, scores: Scores, seed: int, notices: list[str]) -> Ratings:
    marks: dict[tuple[str, str], dict[tuple[int, int], int]] = defaultdict(dict)
    ratings = []
    for (item, criterion), score in sorted(scores.items()):  # the order of files and rows must not move an interval
        document = key.documents[item.document]
        for system in document.summaries[item.summary].systems:
            marks[system, criterion][item.document, item.rater] = score
            ratings.append(Rating(item.rater, document.id, system, criterion, score))

    means = {name: {each: _mean(marks[name, each], seed) for each in CRITERIA} for name in key.systems}
    differences = {
        (first, second): {each: _mean(_gains(marks[first, each], marks[second, each]), seed) for each in CRITERIA}
        for first, second in combinations(key.systems, 2)
    }
    agreed = {criterion: agreement(_units(scores, criterion), seed) for criterion in CRITERIA}
    raters = [_rater(number, scores, len(key.summaries)) for number in range(1, key.raters + 1)]
    documents = len({item.document for item, _ in scores})
    notices = [*notices, *_cautions(raters, documents)]
    active = [rater for rater in raters if rater.given]
    return Ratings(key.data, documents, means, differences, agreed, active, notices, ratings)


def _mean(marks: _Marks, seed: int) -> Estimate | None:
    """Scores of one document are not independent, so each document gives one value, and those are resampled."""
    by_document = defaultdict(list)
    for (document, _), mark in sorted(marks.items()):
        by_document[document].append(mark)
    values = list(map(fmean, by_document.values()))
    if not values:
        return None
    return Estimate(fmean(values), mean_interval(values, seed) if len(values) > 1 else None, len(values))


def _gains(first: _Marks, second: _Marks) -> _Marks:
    """Only where one rater scored both, so that neither a hard document nor a strict rater passes for a gap."""
    return {place: first[place] - second[place] for place in first.keys() & second.keys()}


def _units(scores: Scores, criterion: str) -> list[list[list[int]]]:
    """For each document, the scores of each summary shown."""
    documents: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for (item, scored), score in sorted(scores.items()):
        if scored == criterion:
            documents[item.document][item.summary].append(score)
    return [list(units.values()) for _, units in sorted(documents.items())]


def _rater(number: int, scores: Scores, summaries: int) -> Rater:
    given: dict[str, list[int]] = {criterion: [] for criterion in CRITERIA}
    for (item, criterion), score in scores.items():
        if item.rater == number:
            given[criterion].append(score)
    means = {criterion: fmean(marks) if marks else None for criterion, marks in given.items()}
    return Rater(number, sum(map(len, given.values())), summaries * len(CRITERIA), means)


def _cautions(raters: Iterable[Rater], documents: int) -> Iterator[str]:
    for rater in raters:
        if not rater.given:
            yield f"There are no scores from rater {rater.number}."
        elif rater.given < rater.asked:
            yield f"Rater {rater.number} gave {rater.given:,} of {rater.asked:,} scores. Blanks are left out."
    if documents < _FEW_DOCUMENTS:
        yield f"With fewer than {_FEW_DOCUMENTS} documents rated, the intervals are too narrow to trust."
