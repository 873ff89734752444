"""Choosing a trained model's summary length and way of keeping drafts, on validation pairs."""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median
from typing import Any

from gistill.evaluation.lead import lead_baseline
from gistill.files import Pair
from gistill.metric import RougeResult
from gistill.runtime.live import Model
from gistill.runtime.locating import Models
from gistill.settings import change
from gistill.summarizing import Summarizer
from gistill.text.tokens import words_of
from gistill.training.validation import quality, score

# Smaller gains are noise.
_LEAST_GAIN = 0.1
# The shortest draft, as a share of the usual summary. Most models know when to stop, and a minimum makes them ramble.
_FIRST_MINIMUM = 0.4
_OURS, _BUNDLED = "this model", "the bundled model"


def _summaries(models: Models, pairs: Sequence[Pair], **options: Any) -> list[str]:
    return list(map(str, Summarizer(models).summarize_many((pair.document for pair in pairs), strict=False, **options)))


def verdict(scores: dict[str, list[float]]) -> str:
    """A line if the model is beaten by what needs no training."""
    better = [name for name, row in scores.items() if sum(row) > sum(scores[_OURS])]
    if not better:
        return ""
    return f"This model scores below {' and '.join(better)}. More pairs, more time or a --base may close the gap.\n"


def calibrate(model: Model, pairs: Sequence[Pair], deadline: float = math.inf, writer: Any = None) -> Model:
    """Try one change at a time, the likeliest gains first, until the clock (`time.monotonic`) runs out.

    `writer` is the same model on a faster engine. The result's record holds its scores beside the lead baseline's
    and the bundled model's.
    """
    script = model.vocabulary.script

    def measure(candidate: Model) -> RougeResult:
        tried = replace(writer or candidate.writer, settings=candidate.settings)
        return score(_summaries(Models(tried, _OURS), pairs), pairs, script)

    tokens = median(len(model.tokenizer.summary_keys(pair.summary, pair.document)) for pair in pairs)
    words = max(1, round(median(len(words_of(pair.summary)) for pair in pairs)))
    if model.settings.search.calibrate:
        first = {
            "search.usual_words": words,
            "search.min_tokens": round(_FIRST_MINIMUM * tokens),
            "search.rewrite": False,
            "search.salience_weight": 0,
        }
        model = replace(model, settings=change(model.settings, first))

    def while_better(key: str, values: Sequence[float]) -> Iterator[dict[str, Any]]:
        for value in values:
            yield {key: value}
            if getattr(model.settings.search, key) != value:
                return

    def trials() -> Iterator[dict[str, Any]]:
        plain = model.settings.search.plain
        is_pointer = model.settings.model.copying and not model.settings.base.name
        if not plain and is_pointer and script == "Latin":
            yield {"rewrite": True}
        if model.settings.search.rewrite:
            yield from ({"usual_words": max(1, round(share * words))} for share in (0.75, 1.3))
            return
        if not plain and model.settings.search.block_ngram == 3 and script == "Latin":
            yield {"block_ngram": 8}  # Some summaries repeat a name of several tokens.
        if not plain:
            # Larger weights still gain ROUGE, but by stringing keywords together.
            yield from while_better("salience_weight", [2.0, 5.0])
        yield from while_better("min_tokens", [round(share * tokens) for share in (0.7, 0.9, 1.1)])

    began = time.monotonic()
    best = measure(model)
    trial_seconds = time.monotonic() - began
    for trial in trials() if model.settings.search.calibrate else ():
        if time.monotonic() + 1.5 * trial_seconds > deadline:  # The rivals are still to be scored.
            break
        candidate = replace(model, settings=change(model.settings, {"search": trial}))
        result = measure(candidate)
        if quality(result) > quality(best) + _LEAST_GAIN:
            model, best = candidate, result

    name, leads = lead_baseline(pairs, None)
    results = {_OURS: best, name: score(leads, pairs, script)}
    if any(bundled := _summaries(Models(), pairs)):  # It may not read this script.
        results[_BUNDLED] = score(bundled, pairs, script)
    scores = {
        system: [round(x, 2) for x in (result.rouge1, result.rouge2, result.rougeLsum)]
        for system, result in results.items()
    }
    return replace(model, record=model.record | {"scores": scores, "validation_pairs": len(pairs)})
