"""The systems to compare, and getting their summaries: read from files and columns, or written by models."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from gistill.errors import GistillError
from gistill.evaluation.predictions import Predictions, align, read_column, read_predictions
from gistill.evaluation.sample import Sample, read_sample
from gistill.files import Pair, Pairs

if TYPE_CHECKING:
    from gistill.summarizing import Summarizer

File: TypeAlias = str | os.PathLike[str]
Model: TypeAlias = "File | Summarizer | None"
GivenPredictions: TypeAlias = File | Iterable[File] | Mapping[str, Iterable[str]]
# Told a model's name, how many texts it has summarized, and how many there are.
Progress: TypeAlias = Callable[[str, int, int], None]
Written: TypeAlias = list[tuple[str, list[str]]]  # each system's name and summaries


@dataclass(frozen=True)
class Systems:
    models: list[Model]
    options: dict[str, Any]  # for each model's `summarize_many`
    predictions: list[Predictions]
    files: list[Path]  # that the predictions came from
    columns: list[str]

    @classmethod
    def of(
        cls,
        models: "Model | Iterable[Model]",
        predictions: GivenPredictions,
        columns: str | Iterable[str],
        options: dict[str, Any],
    ) -> "Systems":
        """With none named, the bundled model."""
        if isinstance(predictions, Mapping):
            files, given = [], [Predictions(name, _as_texts(texts)) for name, texts in predictions.items()]
        else:
            files = [Path(file).expanduser() for file in _listed(predictions)]
            given = list(map(read_predictions, files))
        names = _listed(columns)
        chosen = _listed(models) or ([] if given or names else [None])
        if options and not chosen:
            flag = next(iter(options)).replace("_", "-")
            raise GistillError(f"--{flag} applies to models, and predictions are scored as given. Add --model.")
        return cls(chosen, options, given, files, names)

    def read(
        self, data: Pairs, limit: int | None, min_score: float | None, notices: list[str]
    ) -> tuple[Sample, Written]:
        """The first pairs, and their summaries in the predictions and the columns."""
        sample = read_sample(data, limit, min_score, count_all=bool(self.predictions))
        if data.skipped:
            notices.append(f"{sample.name}: {data.skipped}.")
        written = [(system.name, align(system, sample, notices)) for system in self.predictions]
        return sample, written + [(name, read_column(data.paths, name, sample)) for name in self.columns]

    def run(self, pairs: Sequence[Pair], device: str, progress: Progress | None, notices: list[str]) -> Written:
        """The models' summaries. All are loaded first, so that a wrong name does not show after hours."""
        report, written = progress or (lambda *_: None), []
        texts = [list(pair.documents) or pair.document for pair in pairs]
        for name, model in [_load(model, device) for model in self.models]:
            report(name, 0, len(pairs))
            summaries, errors = [], []
            for summary in model.summarize_many(texts, strict=False, **self.options):
                summaries.append(str(summary))
                if error := getattr(summary, "error", None):
                    errors.append(error)
                report(name, len(summaries), len(pairs))
            if errors:
                notices.append(f"{name} refused {len(errors):,} of {len(pairs):,} texts. The first: {errors[0]}")
            written.append((name, summaries))
        return written


def by_name(written: Written) -> dict[str, list[str]]:
    """A name that is taken gets a number."""
    named: dict[str, list[str]] = {}
    for name, summaries in written:
        choices = chain([name], (f"{name} ({number})" for number in count(2)))
        named[next(label for label in choices if label not in named)] = summaries
    return named


def _listed(items: Any) -> list[Any]:
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]


def _as_texts(summaries: Iterable[object]) -> list[str]:
    return ["" if summary is None else str(summary) for summary in _listed(summaries)]


def _load(model: Model, device: str) -> tuple[str, "Summarizer"]:
    if not (model is None or isinstance(model, str | os.PathLike)):
        return str(getattr(model, "name", "model")), model
    from gistill.summarizing import Summarizer  # It loads torch, which scoring predictions never needs.

    name = None if model is None else os.fspath(model)
    return name or "bundled", Summarizer.load(name, device=device)
