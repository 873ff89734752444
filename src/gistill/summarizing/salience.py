"""How likely a summary is to use each word and bigram of a source, and what that makes a text worth."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count, pairwise, repeat

import numpy as np
import torch

from gistill.models.batch import Example, collate
from gistill.models.folder import Model
from gistill.settings import change
from gistill.summarizing.batching import in_batches, runs
from gistill.summarizing.source import Source
from gistill.text.tokens import is_word

Gram = str | tuple[str, str]
Chances = dict[Gram, tuple[float, float]]  # of being used at least once, and at least twice

_BATCH_TOKENS = 12_000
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

    @cached_property
    def _once(self) -> dict[Gram, float]:
        return {gram: once for gram, (once, _) in self.chances.items()}

    def gain(self, grams: Counter[Gram], said: Counter[Gram]) -> float:
        """The matches with a good summary that `grams` are expected to add to those already `said`."""
        total = sum(map(self._once.get, grams, repeat(0.0)))
        for gram, times in grams.items():
            if times > 1 and (chance := self.chances.get(gram)):
                total += _uses(*chance, times) - chance[0]
        return total - self.overlap(grams, said)

    def overlap(self, grams: Counter[Gram], said: Counter[Gram]) -> float:
        """How much less `grams` gain for what is already `said`."""
        total = 0.0
        for gram in filter(said.__contains__, grams):
            if chance := self.chances.get(gram):
                once, twice = chance
                times = grams[gram]
                total += (once if times == 1 else _uses(once, twice, times)) * (1 - (twice / once) ** said[gram])
        return total


def _uses(once: float, twice: float, times: int) -> float:
    """The matches expected of `times` uses. Each further use is less likely by the same ratio as the second."""
    ratio = twice / once
    return once * (times if ratio == 1 else (1 - ratio**times) / (1 - ratio))


def expected_rouge(gain: float, words: int, usual_words: float) -> float:
    """ROUGE-1 plus half of ROUGE-2, as F1 against a summary of the usual length."""
    return 2 * gain / (words + usual_words)


def _passage_chances(keys: Sequence[str], answers: np.ndarray) -> Chances:
    """A word's places all answer the same question, so their answers [source, 3] are averaged."""
    places = list(compress(range(len(answers)), map(is_word, keys)))
    if not places:
        return {}
    words = [keys[at] for at in places]
    once, twice, bigram = answers[: len(keys)].T
    # A bigram across a mark is as likely as its weakest link.
    links = np.minimum.reduceat(bigram, places)[:-1] * _BIGRAM_WEIGHT
    numbering: defaultdict[Gram, int] = defaultdict(count().__next__)
    grams: list[Gram] = [*words, *pairwise(words)]
    kinds = np.array([*map(numbering.__getitem__, grams)])
    both = np.append(once[places], links), np.append(np.minimum(once, twice)[places], np.zeros_like(links))
    firsts, seconds = ((np.bincount(kinds, chances) / np.bincount(kinds)).tolist() for chances in both)
    return dict(zip(numbering, zip(firsts, seconds, strict=True), strict=True))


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
    settings = change(model.settings, {"model.source_tokens": length}).model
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
        return list(map(_passage_chances, batch, logits.sigmoid().clamp(min=1e-6).cpu().numpy()))

    opinions: list[list[tuple[float, Chances]]] = [[] for _ in sources]
    predicted = in_batches([keys for _, _, keys in passages], len, _BATCH_TOKENS, predict)
    for (number, weight, _), chances in zip(passages, predicted, strict=True):
        opinions[number].append((weight, chances))
    return [Salience(_pool(passages)) for passages in opinions]
