"""How likely a summary is to use each word and bigram of a source, and what that makes a text worth."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

import torch

from gistill.models.batch import Example, collate
from gistill.models.folder import Model
from gistill.summarizing.batching import in_batches, runs
from gistill.summarizing.source import Source
from gistill.text.tokens import is_word

Gram = str | tuple[str, str]
Chances = dict[Gram, tuple[float, float]]  # of being used at least once, and at least twice

_BATCH_TOKENS = 8_000
# The head learned from openings, so it overrates the start of a later passage.
_LATER_PASSAGE = 0.6
_PASSAGE_WINDOWS = 2  # Whole news stories weigh better than halves, though the head never saw one so long.
_BIGRAM_WEIGHT = 0.5


def grams_of(words: Sequence[str]) -> Counter[Gram]:
    return Counter([*words, *pairwise(words)])


@dataclass(frozen=True)
class Salience:
    chances: Chances

    @property
    def expected_words(self) -> float:
        """How many words a good summary is expected to share with the source."""
        return sum(sum(chance) for gram, chance in self.chances.items() if isinstance(gram, str))

    def gain(self, grams: Counter[Gram], said: Counter[Gram]) -> float:
        """The matches with a good summary that `grams` are expected to add to those already `said`."""
        total = 0.0
        for gram, count in grams.items():
            if chance := self.chances.get(gram):
                once, twice = chance
                before = said.get(gram, 0)
                if count == 1 and not before:
                    total += once
                else:
                    # Each further use is taken to be less likely by the same ratio as the second.
                    total += sum(once * (twice / once) ** use for use in range(before, before + count))
        return total


def expected_rouge(gain: float, words: int, usual_words: float) -> float:
    """ROUGE-1 plus half of ROUGE-2, as F1 against a summary of the usual length."""
    return 2 * gain / (words + usual_words)


def _passage_chances(keys: Sequence[str], rows: Iterable[Sequence[float]]) -> Chances:
    """A word's places all answer the same question, so their answers are averaged."""
    answers: defaultdict[Gram, list[tuple[float, float]]] = defaultdict(list)
    previous, link = None, 1.0
    for key, (once, twice, bigram) in zip(keys, rows, strict=False):
        if is_word(key):
            answers[key].append((once, min(twice, once)))
            if previous:
                answers[previous, key].append((link * _BIGRAM_WEIGHT, 0.0))
            previous, link = key, bigram
        else:
            link = min(link, bigram)
    return {
        gram: given[0] if len(given) == 1 else (fmean(once for once, _ in given), fmean(twice for _, twice in given))
        for gram, given in answers.items()
    }


def _pool(passages: Sequence[tuple[float, Chances]]) -> Chances:
    """Between the strongest passage's opinion and the mean of all: what many passages stress counts most."""
    if len(passages) == 1:
        return passages[0][1]
    total = sum(weight for weight, _ in passages)
    highest: Chances = {}
    means: defaultdict[Gram, float] = defaultdict(float)
    for weight, chances in passages:
        for gram, (once, twice) in chances.items():
            means[gram] += weight * once / total
            highest[gram] = max(highest.get(gram, (0.0, 0.0)), (weight * once, weight * twice))
    return {
        gram: (math.sqrt(once * means[gram]), twice * math.sqrt(means[gram] / once))
        for gram, (once, twice) in highest.items()
    }


@torch.no_grad()
def weigh(model: Model, sources: Sequence[Source]) -> list[Salience]:
    """Every sentence of every source goes through the model's salience head, a passage at a time."""
    length = _PASSAGE_WINDOWS * model.settings.model.source_tokens
    settings = model.settings.model.model_copy(update={"source_tokens": length})
    passages = [
        (
            number,
            _LATER_PASSAGE if later else 1.0,
            model.tokenizer.keys(" ".join(sentence.text for sentence in passage)),
        )
        for number, source in enumerate(sources)
        for story in source.stories
        for later, passage in enumerate(runs(story, lambda sentence: len(sentence.keys), length))
    ]

    def predict(batch: list[list[str]]) -> list[Chances]:
        tensors = collate([Example.of(model.vocabulary, keys) for keys in batch], model.vocabulary, settings)
        logits = model.network.encode(tensors.to(model.network.device)).salience
        assert logits is not None
        return list(map(_passage_chances, batch, logits.sigmoid().clamp(min=1e-6).tolist()))

    opinions: list[list[tuple[float, Chances]]] = [[] for _ in sources]
    predicted = in_batches([keys for _, _, keys in passages], len, _BATCH_TOKENS, predict)
    for (number, weight, _), chances in zip(passages, predicted, strict=True):
        opinions[number].append((weight, chances))
    return [Salience(_pool(passages)) for passages in opinions]
