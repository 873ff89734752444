"""ROUGE-1, -2, -L and -Lsum of a system's summaries."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq

from gistill.errors import GistillError
from gistill.metric.bootstrap import RESAMPLES, Interval, mean_interval
from gistill.metric.overlap import Sentences, shared_count, summary_lcs_hits
from gistill.metric.tokens import TokenIds, Tokens
from gistill.text.sentences import split_sentences


class Scores(NamedTuple):
    """One figure for each measure, from 0 to 100."""

    rouge1: float
    rouge2: float
    rougeL: float
    rougeLsum: float


MEASURES = Scores._fields
# Raised whenever a change moves any score.
_VERSION = 1


@dataclass(frozen=True)
class RougeResult:
    """Means over the texts, from 0 to 100. The four leading fields are F1."""

    rouge1: float
    rouge2: float
    rougeL: float
    rougeLsum: float
    signature: str
    precision: Scores = field(repr=False)
    recall: Scores = field(repr=False)
    per_text: dict[str, list[float]] = field(repr=False)
    """Each text's F1, by measure."""
    intervals: dict[str, Interval] | None = field(repr=False)
    """The 95% interval of each mean F1, by measure, where `confidence` asked for it."""


def rouge(
    predictions: str | Iterable[str],
    references: str | Iterable[str | Iterable[str]],
    *,
    tokens: Tokens = "words",
    confidence: bool = False,
    seed: int = 0,
) -> RougeResult:
    """Score each prediction against its reference, or for each measure the best of its references.

    `tokens="words"` counts stemmed words, and Chinese by character; `"characters"` counts every letter
    and digit. A line is a sentence for ROUGE-Lsum, unless no text on that side has a second line.
    """
    ids = TokenIds(tokens)
    written, wanted = _paired(predictions, references)
    split_written, split_wanted = _is_prose(written), _is_prose(chain.from_iterable(wanted))

    def encode(text: str, split: bool) -> Sentences:
        return [ids.encode(line) for line in (split_sentences(text) if split else text.splitlines())]

    counts = []
    for prediction, choices in zip(written, wanted, strict=True):
        sentences = encode(prediction, split_written)
        options = [_counts(sentences, encode(choice, split_wanted)) for choice in choices]
        counts.append([max(measure, key=_f1) for measure in zip(*options, strict=True)])
    hits, predicted, referred = np.array(counts, dtype=float).T  # each [measure, text]
    f1 = 200 * hits / np.maximum(predicted + referred, 1)

    sizes = sorted({len(choices) for choices in wanted})
    settings = {
        "tokens": tokens,
        "stem": "wordnet+porter" if tokens == "words" else "no",
        "refs": "1" if sizes == [1] else f"best-of-{sizes[-1]}",
        "pred-sentences": "split" if split_written else "lines",
        "ref-sentences": "split" if split_wanted else "lines",
        **({"resamples": RESAMPLES, "seed": seed} if confidence else {}),
        "version": _VERSION,
    }
    per_text = dict(zip(MEASURES, f1.tolist(), strict=True))
    return RougeResult(
        **dict(zip(MEASURES, f1.mean(1).tolist(), strict=True)),
        signature="|".join(f"{name}:{value}" for name, value in settings.items()),
        precision=Scores(*(100 * hits / np.maximum(predicted, 1)).mean(1).tolist()),
        recall=Scores(*(100 * hits / np.maximum(referred, 1)).mean(1).tolist()),
        per_text=per_text,
        intervals={name: mean_interval(row, seed) for name, row in per_text.items()} if confidence else None,
    )


def _paired(
    predictions: str | Iterable[str], references: str | Iterable[str | Iterable[str]]
) -> tuple[list[str], list[list[str]]]:
    if isinstance(predictions, str):
        # One prediction takes one reference or a list of them.
        given = [references] if isinstance(references, str) else list(references)
        predictions, references = [predictions], given if len(given) == 1 else [given]  # type: ignore[list-item]
    written = list(predictions)
    wanted = [
        [choices] if isinstance(choices, str) or not isinstance(choices, Iterable) else list(choices)
        for choices in ([references] if isinstance(references, str) else references)
    ]
    if len(written) != len(wanted) or not written:
        raise GistillError(
            f"ROUGE got {len(written)} predictions and {len(wanted)} references. "
            "Give one reference, or one list of them, for each of one or more predictions."
        )
    for number, (prediction, choices) in enumerate(zip(written, wanted, strict=True), 1):
        if not choices:
            raise GistillError(f"Prediction {number} has an empty list of references. Give it at least one.")
        for text in (prediction, *choices):
            if not isinstance(text, str):
                raise GistillError(f"Pair {number} holds a {type(text).__name__}. ROUGE takes text: use str().")
    return written, wanted


def _is_prose(texts: Iterable[str]) -> bool:
    return all(len(text.strip().splitlines()) < 2 for text in texts)


def _counts(prediction: Sentences, reference: Sentences) -> list[tuple[int, int, int]]:
    """For each measure: the hits, the prediction's size and the reference's."""
    ours, theirs = list(chain.from_iterable(prediction)), list(chain.from_iterable(reference))
    sizes = len(ours), len(theirs)
    return [
        (shared_count(ours, theirs), *sizes),
        (shared_count(pairwise(ours), pairwise(theirs)), len(ours[1:]), len(theirs[1:])),
        (LCSseq.similarity(ours, theirs), *sizes),
        (summary_lcs_hits(prediction, reference), *sizes),
    ]


def _f1(counts: tuple[int, int, int]) -> float:
    hits, predicted, referred = counts
    return hits and 2 * hits / (predicted + referred)
