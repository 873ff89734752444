"""Running models and scoring them, other systems' predictions and the lead baseline on the same texts."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from gistill.errors import check_at_least
from gistill.evaluation.diagnostics import Diagnostics, diagnose
from gistill.evaluation.lead import lead_baseline
from gistill.evaluation.results import Comparison, Results, System
from gistill.evaluation.sample import count_seen, open_split
from gistill.evaluation.systems import GivenPredictions, Model, Progress, Systems, by_name
from gistill.evaluation.tables import as_text
from gistill.files import Data, Pair
from gistill.metric import MEASURES, Tokens, paired_differences, rouge
from gistill.metric.tokens import check_tokens


class Evaluation(Results):
    """What `evaluate` returns: the results, whose `str()` is their table."""

    def __str__(self) -> str:
        return self.table()

    def table(self, precision_recall: bool = False) -> str:
        return as_text(self, precision_recall)


def evaluate(
    data: Data,
    models: "Model | Iterable[Model]" = (),
    predictions: GivenPredictions = (),
    *,
    prediction_columns: str | Iterable[str] = (),
    limit: int | None = None,
    column: str | None = None,
    summary_column: str | None = None,
    min_score: float | None = None,
    split: str | None = None,
    lead: int | None = None,
    tokens: Tokens = "words",
    seed: int = 0,
    device: str = "auto",
    progress: Progress | None = None,
    **summarize_options: Any,
) -> Evaluation:
    """Score systems against the references of `data`, beside the lead baseline, and test every pair of them.

    A system is a model (a name, a folder or a `Summarizer`), a file of predictions, a named list of
    summaries, or a column of the data. With none, it is the bundled model. `summarize_options` go to
    each model's `summarize_many`.
    """
    check_tokens(tokens)
    check_at_least(1, limit=limit, lead=lead)
    check_at_least(0, seed=seed)
    systems = Systems.of(models, predictions, prediction_columns, summarize_options)
    source = open_split(data, split, column, summary_column, systems.columns, needs_documents=bool(systems.models))
    notices: list[str] = []
    # Whatever can fail comes before the models run, which may take hours.
    sample, given = systems.read(source.pairs, limit, min_score, notices)
    pairs = sample.pairs
    written = systems.run(pairs, device, progress, notices) + given

    if source.has_documents:
        written.insert(0, lead_baseline(pairs, lead))
    scored, comparisons, references = _score(by_name(written), pairs, source.has_documents, tokens, seed)
    baseline = scored.pop(0) if source.has_documents else None
    seen = count_seen(pairs, source.training)
    if baseline is None:
        notices.append(f"{sample.name} has no column of documents, so there is no lead baseline.")
    if seen:
        notices.append(f"{seen:,} of the {len(pairs):,} documents also occur in the training split.")
    notices += filter(None, (_warning(system, pairs) for system in scored))
    return Evaluation(
        data=sample.name,
        count=len(pairs),
        reference_length=references.length,
        lead=baseline,
        systems=scored,
        skipped=source.pairs.skipped.count,
        seen_in_training=seen,
        notices=notices,
        reference_diagnostics=references,
        comparisons=comparisons,
        tokens=tokens,
        seed=seed,
        pairs=pairs,
        inputs=[path.absolute() for path in (*source.pairs.paths, *systems.files)],
    )


def _score(
    written: Mapping[str, list[str]], pairs: Sequence[Pair], has_documents: bool, tokens: Tokens, seed: int
) -> tuple[list[System], list[Comparison], Diagnostics]:
    """The systems, the tests between them, and the references' diagnostics. With documents, the first is the lead."""
    names, summaries = list(written), list(written.values())
    references = [pair.references or (pair.summary,) for pair in pairs]
    scores = [rouge(texts, references, tokens=tokens, confidence=True, seed=seed) for texts in summaries]
    tests = {
        measure: paired_differences([score.per_text[measure] for score in scores], seed=seed) for measure in MEASURES
    }
    gains = {both: {measure: tests[measure][both] for measure in MEASURES} for both in sorted(tests[MEASURES[0]])}
    diagnostics, of_references = diagnose(pairs, summaries, has_documents, tokens)
    systems = [
        System(name, score, found.length, gains.get((place, 0)) if has_documents else None, texts, found)
        for place, (name, score, texts, found) in enumerate(zip(names, scores, summaries, diagnostics, strict=True))
    ]
    comparisons = [Comparison(names[ours], names[theirs], gain) for (ours, theirs), gain in gains.items()]
    return systems, comparisons, of_references


def _warning(system: System, pairs: Sequence[Pair]) -> str | None:
    if system.summaries == [pair.summary for pair in pairs]:
        return f"{system.name} is a copy of the references. Check that it names the system's output."
    empty = sum(not summary.strip() for summary in system.summaries)
    return f"{system.name}: {empty:,} of {len(pairs):,} summaries are empty and score 0." if empty else None
