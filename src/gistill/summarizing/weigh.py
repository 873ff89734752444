"""The stage that weighs: all of a source goes through the scorer, a passage at a time."""

from itertools import groupby
from operator import attrgetter

import numpy as np

from gistill.runtime.batching import packed
from gistill.runtime.protocols import Scorer
from gistill.summarizing.salience import Salience, bigram_codes
from gistill.summarizing.source import Source

# The scorer learned from openings, so it overrates the start of a later passage.
_LATER_PASSAGE = 0.6
_BIGRAM_WEIGHT = 0.5
_LEAST_CHANCE, _MOST_AGAIN = 1e-6, 1 - 1e-6


def weigh(source: Source, scorer: Scorer) -> Salience:
    lengths, weights = _passages(source, scorer.passage_tokens)
    in_story = source.in_story[source.owners]
    tokens, places = source.tokens[in_story], np.flatnonzero(source.is_word[in_story])
    answers = scorer.chances(list(source.numbering), np.split(tokens, np.cumsum(lengths[:-1], dtype=int)))
    once, twice, bigram = np.concatenate(answers).clip(_LEAST_CHANCE).T

    words, passages = tokens[places], np.repeat(np.arange(len(lengths)), lengths)[places]
    # A bigram across a mark is as likely as its weakest link.
    links = np.minimum.reduceat(bigram, places)[:-1] * _BIGRAM_WEIGHT
    bigrams, kinds = np.unique(bigram_codes(words), return_inverse=True)
    once_words, again = _pool(words, len(source.numbering), passages, weights, once[places], twice[places])
    once_bigrams, never = _pool(kinds, len(bigrams), passages[:-1], weights, links, np.zeros_like(links))
    return Salience(source.numbering, bigrams, np.append(once_words, once_bigrams), np.append(again, never))


def _passages(source: Source, most_tokens: int) -> tuple[list[int], np.ndarray]:
    """Each passage's tokens, and how much its opinion counts. None crosses the end of a sentence or a document."""
    found = [
        (sum(passage), _LATER_PASSAGE if later else 1.0)
        for _, sentences in groupby(source.story, attrgetter("document"))
        for later, passage in enumerate(packed((len(sentence.keys) for sentence in sentences), int, most_tokens))
    ]
    return [length for length, _ in found], np.array([weight for _, weight in found])


def _pool(
    grams: np.ndarray, count: int, passages: np.ndarray, weights: np.ndarray, once: np.ndarray, twice: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """From the chances at each place of a gram, its chance of a use, and of each further use.

    Its places in one passage all answer the same question, so they are averaged. The whole source's answer lies
    between the strongest passage's and the mean of all: what many passages stress counts most.
    """
    cells, cell_of, uses = np.unique(passages * count + grams, return_inverse=True, return_counts=True)
    passages, grams = np.divmod(cells, count)
    totals = np.bincount(cell_of, once)
    chances = weights[passages] * totals / uses
    highest, again = np.zeros(count), np.zeros(count)
    np.maximum.at(highest, grams, chances)
    leads = chances == highest[grams]
    again[grams[leads]] = (np.bincount(cell_of, np.minimum(once, twice)) / totals)[leads]
    return np.sqrt(highest * np.bincount(grams, chances, count) / weights.sum()), again.clip(max=_MOST_AGAIN)
