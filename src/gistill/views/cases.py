"""The side-by-side cases of a report: which texts, and how much of each."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from gistill.evaluation import Evaluation
from gistill.evaluation.diagnostics import documents_of
from gistill.evaluation.findings import Inspector
from gistill.metric.tokens import TokenIds
from gistill.text.scripts import script_of
from gistill.views.marking import Mark, Piece, marked
from gistill.views.matching import Matcher, faults
from gistill.views.page import LANGUAGES

# What one case shows at most. A pair's documents share their characters.
_DOCUMENT_CHARS, _SUMMARY_CHARS, _DOCUMENTS, _REFERENCES = 6000, 2000, 10, 4
_RANDOM_PER_EXTREME = 4


@dataclass(frozen=True)
class Excerpt:
    pieces: list[Piece]
    omitted: int  # characters


@dataclass(frozen=True)
class Case:
    place: int  # among the evaluation's pairs
    language: str
    documents: list[Excerpt]
    omitted_documents: int
    references: list[Excerpt]
    omitted_references: int
    summaries: list[Excerpt]  # one for each system


def choose_cases(result: Evaluation, count: int) -> tuple[list[int], list[int]]:
    """The places of a seeded random sample, and of the other texts on which ROUGE-1 divides the systems most."""
    drawn = set(np.random.default_rng(result.seed).permutation(result.count)[:count].tolist())
    # The baseline counts only where a lone system has nothing else to differ from.
    rivals = result.systems if len(result.systems) > 1 else list(result)
    gaps = np.ptp([system.rouge.per_text["rouge1"] for system in rivals], axis=0)
    widest = [place for place in np.argsort(-gaps, kind="stable").tolist() if gaps[place] and place not in drawn]
    return sorted(drawn), widest[: count // _RANDOM_PER_EXTREME]


def case_at(result: Evaluation, place: int) -> Case:
    pair = result.pairs[place]
    documents, references = documents_of(pair, result.lead is not None), pair.references or (pair.summary,)
    matcher, inspector = Matcher(references, TokenIds(result.tokens)), Inspector(documents)
    room = _DOCUMENT_CHARS // max(len(documents[:_DOCUMENTS]), 1)

    def summary(text: str) -> Excerpt:
        shown = text[:_SUMMARY_CHARS]
        return _excerpt(text, _SUMMARY_CHARS, [*matcher.in_summary(shown), *faults(shown, inspector.inspect(text))])

    return Case(
        place,
        LANGUAGES.get(script_of(pair.summary) or "", ""),
        [_excerpt(text, room, matcher.in_document(text[:room])) for text in documents[:_DOCUMENTS]],
        len(documents[_DOCUMENTS:]),
        [_excerpt(text, _SUMMARY_CHARS, []) for text in references[:_REFERENCES]],
        len(references[_REFERENCES:]),
        [summary(system.summaries[place]) for system in result],
    )


def _excerpt(text: str, room: int, marks: Iterable[Mark]) -> Excerpt:
    return Excerpt(marked(text[:room], (mark._replace(end=min(mark.end, room)) for mark in marks)), len(text[room:]))
