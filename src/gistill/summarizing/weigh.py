"""The stage that weighs: how likely a good summary is to use each word, bigram and sentence of the source."""

from itertools import groupby
from operator import attrgetter

import numpy as np

from gistill.errors import UnfitText
from gistill.runtime.batching import packed
from gistill.runtime.document import document_scorer
from gistill.runtime.locating import Models
from gistill.runtime.protocols import Scorer
from gistill.summarizing.cues import cues_of
from gistill.summarizing.focus import Nearness, nearness_to
from gistill.summarizing.salience import Salience
from gistill.summarizing.source import Source
from gistill.summarizing.task import Task
from gistill.summarizing.words import Words

# A salience head learned from openings, so it overrates the start of a later passage.
_LATER_PASSAGE = 0.6
_NEIGHBOURS = 0.2  # how much of a sentence's nearness to the focus passes to those beside it
_LONG_TEXT = 400  # sentences
_LEAST_CHANCE = 1e-6


def weigh(task: Task, models: Models) -> Salience:
    """By the document scorer or, for a writer that learned from its own kind of text, by that writer's head."""
    source, words = task.source, Words.of(task.source)
    if task.trusts_own_head:
        return _by_head(source, words, models.head(task.script))
    focus = task.options.focus
    nearness = nearness_to(focus, source) if focus else None
    if nearness and nearness.is_absent:
        raise UnfitText(f'the text has nothing on "{focus}". Try other words, or leave out --focus.')
    scorer = document_scorer()
    ranks = scorer.ranks if source.language in ("en", "zh") else {}
    head = models.english_head if source.language == "en" else None
    weights = scorer(cues_of(source, words, ranks, head, task.wanted_words, nearness))
    return Salience.of(words, weights.words[:, 0], weights.words[:, 1], weights.bigrams, _relevance(nearness, source))


def _relevance(nearness: Nearness | None, source: Source) -> np.ndarray | None:
    """Of each sentence to the focus, the best having 1. In talk and in a long text, a topic runs on for longer."""
    if not (nearness and nearness.coverage):
        return None
    own, near, far, _ = nearness.coverage
    sprawl = 1.0 if source.story[len(own) // 2].speaker else min(1.0, len(own) / _LONG_TEXT)
    relevance = own + (_NEIGHBOURS + sprawl) * near + sprawl * far
    return relevance / relevance.max()


def _by_head(source: Source, words: Words, head: Scorer) -> Salience:
    lengths, weights = _passages(source, head.passage_tokens)
    in_story = source.in_story[source.owners]
    tokens, places = source.tokens[in_story], source.is_word[in_story].nonzero()[0]
    answers = head.chances(list(source.numbering), np.split(tokens, np.cumsum(lengths[:-1], dtype=int)))
    once, twice, bigram = np.concatenate(answers).clip(_LEAST_CHANCE).T
    passages = np.arange(len(lengths)).repeat(lengths)[places]
    # A bigram across a mark is as likely as its weakest link.
    links = np.minimum.reduceat(bigram, places)
    once, again = _pool(words.tokens, len(words.numbering), passages, weights, once[places], twice[places])
    pairs, _ = _pool(words.pairs, len(words.bigrams), passages, weights, links, links)
    return Salience.of(words, once, again, pairs * (words.bigram_words[1] < len(words.numbering)))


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
    return np.sqrt(highest * np.bincount(grams, chances, count) / weights.sum()), again
