"""Running models and scoring them, other systems' predictions and the lead baseline on the same texts."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from gistill.errors import GistillError
from gistill.evaluation.diagnostics import Diagnostics, diagnose
from gistill.evaluation.lead import lead_baseline
from gistill.evaluation.predictions import Predictions, align, read_column, read_predictions
from gistill.evaluation.results import Comparison, Evaluation, System
from gistill.evaluation.sample import count_seen, open_split, read_sample
from gistill.files import Data, Pair
from gistill.metric import MEASURES, Tokens, paired_differences, rouge
from gistill.metric.tokens import check_tokens

if TYPE_CHECKING:
    from gistill.summarizing import Summarizer

File: TypeAlias = str | os.PathLike[str]
Model: TypeAlias = "File | Summarizer | None"
# Told a model's name, how many texts it has summarized, and how many there are.
Progress: TypeAlias = Callable[[str, int, int], None]


def evaluate(
    data: Data,
    models: "Model | Iterable[Model]" = (),
    predictions: File | Iterable[File] | Mapping[str, Iterable[str]] = (),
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
    for flag, value, least in [("--limit", limit, 1), ("--lead", lead, 1), ("--seed", seed, 0)]:
        if value is not None and value < least:
            raise GistillError(f"{flag} is {value}. Choose {least} or more.")
    given, columns = _read(predictions), _listed(prediction_columns)
    chosen = _listed(models) or ([] if given or columns else [None])
    if summarize_options and not chosen:
        flag = next(iter(summarize_options)).replace("_", "-")
        raise GistillError(f"--{flag} applies to models, and predictions are scored as given. Add --model.")

    source = open_split(data, split, column, summary_column, columns, needs_documents=bool(chosen))
    sample = read_sample(source.pairs, limit, min_score, count_all=bool(given))
    pairs, skipped = sample.pairs, source.pairs.skipped
    notices = [f"{sample.name}: {skipped}."] if skipped else []
    # Whatever can fail comes before the models run, which may take hours.
    written = [(system.name, align(system, sample, notices)) for system in given]
    written += [(name, read_column(source.pairs.paths, name, sample)) for name in columns]
    loaded = [_load(model, device) for model in chosen]
    written[:0] = [(name, _summarize(name, model, pairs, progress, summarize_options)) for name, model in loaded]

    if source.has_documents:
        written.insert(0, lead_baseline(pairs, lead))
    scored, comparisons, references = _score(written, pairs, source.has_documents, tokens, seed)
    baseline = scored.pop(0) if source.has_documents else None
    seen = count_seen(pairs, source.training)
    if baseline is None:
        notices.append(f"{sample.name} has no column of documents, so there is no lead baseline.")
    if seen:
        notices.append(f"{seen:,} of the {len(pairs):,} documents also occur in the training split.")
    notices += filter(None, (_warning(system, pairs) for system in scored))
    files = [] if isinstance(predictions, Mapping) else [Path(system.name) for system in given]
    return Evaluation(
        data=sample.name,
        count=len(pairs),
        reference_length=references.length,
        lead=baseline,
        systems=scored,
        skipped=skipped.count,
        seen_in_training=seen,
        notices=notices,
        reference_diagnostics=references,
        comparisons=comparisons,
        tokens=tokens,
        seed=seed,
        pairs=pairs,
        inputs=[path.absolute() for path in (*source.pairs.paths, *files)],
    )


def _score(
    written: Sequence[tuple[str, list[str]]], pairs: Sequence[Pair], has_documents: bool, tokens: Tokens, seed: int
) -> tuple[list[System], list[Comparison], Diagnostics]:
    """The systems, the tests between them, and the references' diagnostics. With documents, the first is the lead."""
    names, summaries = _distinct(name for name, _ in written), [texts for _, texts in written]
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


def _distinct(names: Iterable[str]) -> list[str]:
    labels: list[str] = []
    for name in names:
        choices = chain([name], (f"{name} ({number})" for number in count(2)))
        labels.append(next(label for label in choices if label not in labels))
    return labels


def _listed(items: Any) -> list[Any]:
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]


def _read(predictions: File | Iterable[File] | Mapping[str, Iterable[str]]) -> list[Predictions]:
    if isinstance(predictions, Mapping):
        return [Predictions(name, list(map(str, _listed(texts)))) for name, texts in predictions.items()]
    return [read_predictions(Path(file).expanduser()) for file in _listed(predictions)]


def _load(model: Model, device: str) -> tuple[str, "Summarizer"]:
    if not (model is None or isinstance(model, str | os.PathLike)):
        return str(getattr(model, "name", "model")), model
    from gistill.summarizing import Summarizer  # It loads torch, which scoring predictions never needs.

    name = None if model is None else os.fspath(model)
    return name or "bundled", Summarizer.load(name, device=device)


def _summarize(
    name: str, model: "Summarizer", pairs: Sequence[Pair], progress: Progress | None, options: dict[str, Any]
) -> list[str]:
    report = progress or (lambda *_: None)
    report(name, 0, len(pairs))
    summaries = []
    for summary in model.summarize_many(
        [list(pair.documents) or pair.document for pair in pairs], strict=False, **options
    ):
        summaries.append(str(summary))
        report(name, len(summaries), len(pairs))
    return summaries


def _warning(system: System, pairs: Sequence[Pair]) -> str | None:
    if system.summaries == [pair.summary for pair in pairs]:
        return f"{system.name} is a copy of the references. Check that it names the system's output."
    empty = sum(not summary.strip() for summary in system.summaries)
    return f"{system.name}: {empty:,} of {len(pairs):,} summaries are empty and score 0." if empty else None
