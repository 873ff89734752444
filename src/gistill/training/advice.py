"""What is worth knowing before a run spends its budget."""

from collections.abc import Iterator

import numpy as np

from gistill.runtime.live import Model
from gistill.text.tokens import is_word
from gistill.text.vocabulary import SPECIALS
from gistill.training.data import TrainingData

# Pairs, below which a model learns little: from scratch, and from a trained model or a base.
_FEW, _FEW_TO_TUNE = 2_000, 100
_SAMPLE = 2_000
# Shares of the summaries' words: that the vocabulary lacks, and that can be neither generated nor copied.
_MOST_UNKNOWN, _MOST_UNWRITABLE = 0.5, 0.25
_STARTS = {"Latin": "--base google/flan-t5-small", "Chinese": "--init zh"}


def warnings_before(model: Model, data: TrainingData, is_tuning: bool) -> Iterator[str]:
    pairs, start = len(data.rows), _STARTS.get(model.vocabulary.script)
    if pairs < (_FEW_TO_TUNE if is_tuning else _FEW):
        task = "to fine-tune a model" if is_tuning else "to learn a language from scratch"
        way_out = f", or start from a model that knows it, with {start}" if start and not is_tuning else ""
        yield f"warning: {pairs:,} pairs are too few {task}, so expect poor summaries. Add pairs{way_out}."

    unknown, unwritable = _lacking(model, data)
    if unknown > _MOST_UNKNOWN or unwritable > _MOST_UNWRITABLE:
        if is_tuning:
            way_out = "Train without --init or --base, on a vocabulary made from this data"
        elif len(model.vocabulary) >= model.settings.model.vocabulary or unknown < unwritable:
            way_out = "Raise model.vocabulary and model.generated_words with --set"
        else:
            way_out = f"Add pairs, or use {start}" if start else "Add pairs"
        yield (
            f"warning: the vocabulary lacks {unknown:.0%} of the summaries' words, "
            f"and {unwritable:.0%} can be neither written nor copied. {way_out}."
        )


def _lacking(model: Model, data: TrainingData) -> tuple[float, float]:
    vocabulary, renumbering = model.vocabulary, data.corpus.renumbering(model.vocabulary)
    counts = np.zeros(renumbering.max() + 1, bool)
    counts[renumbering] = [word not in SPECIALS and is_word(word.lstrip("▁") or ".") for word in data.corpus.words]
    total = unknown = unwritable = 0
    for source, summary in data.corpus.examples(data.rows[:: 1 + len(data.rows) // _SAMPLE], renumbering):
        words = summary[counts[summary]]
        copied = np.isin(words, source) & model.settings.model.copying
        total += len(words)
        unknown += int((words >= len(vocabulary)).sum())
        unwritable += int(((words >= vocabulary.generated) & ~copied).sum())
    return unknown / max(total, 1), unwritable / max(total, 1)
