"""Drafts drawn by chance, though always the same for a text, and how far each agrees with the others.

The likeliest draft of a small model is often an odd one. That which has most in common with the model's other drafts
is better, a choice known as minimum Bayes risk.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

import numpy as np

from gistill.runtime.engine import Encoding, Engine
from gistill.runtime.rules import Rule
from gistill.runtime.search import Hypothesis, limit_lengths, shortlist
from gistill.text.tokens import words_of
from gistill.text.vocabulary import END, PAD, START, UNKNOWN

_LIKELIEST = 6  # tokens, among which each is drawn
_TEMPERATURE = 0.7


def draws(
    engine: Engine, encoding: Encoding, count: int, shortest: Sequence[int], longest: int, rules: Sequence[Rule]
) -> list[list[Hypothesis]]:
    """`count` for each document. At each step they take evenly spaced quantiles, in an order that is fixed."""
    size, memory, state = encoding
    order, documents = np.random.default_rng(0), np.arange(size)
    written, tokens = np.zeros((size, 1, 0), np.int64), np.full((size, 1), START, np.int64)
    totals, is_open = np.zeros((size, count), np.float32), np.ones((size, count), bool)
    finished: list[list[Hypothesis]] = [[] for _ in range(size)]
    for length in range(longest + 1):
        scores, state, _ = engine.step(memory, state, tokens)
        rows, width = np.arange(len(documents))[:, None], tokens.shape[1]
        ending = scores[..., END].copy()
        scores[..., [PAD, UNKNOWN, START]] = -np.inf
        for rule in rules:
            rule(scores, written, documents)
        limit_lengths(
            scores, ending, length >= np.asarray(shortest)[documents], np.full(len(documents), length == longest)
        )

        parents = np.arange(count) % width  # All start from one row.
        likeliest = shortlist(scores.reshape(-1, scores.shape[2]), _LIKELIEST).reshape(len(documents), width, -1)
        log_probs = np.take_along_axis(scores, likeliest, 2)[:, parents]
        shares = np.exp((log_probs - log_probs[..., :1]) / _TEMPERATURE).cumsum(2)
        quantiles = (order.permutation(count) + 0.5) / count
        ranks = (shares < quantiles[:, None] * shares[..., -1:]).sum(2)
        tokens, written = likeliest[rows, parents, ranks], written[:, parents]
        totals += log_probs[rows, np.arange(count), ranks]

        for row, column in np.argwhere(is_open & (tokens == END)).tolist():
            total = float(totals[row, column])
            drawn = Hypothesis(written[row, column].tolist(), total, total / (length + 1), length < longest)
            finished[documents[row]].append(drawn)
        is_open &= tokens != END
        if not len(left := np.flatnonzero(is_open.any(1))):
            break
        if len(left) < len(documents):
            memory, documents = memory.select(left), documents[left]
        state = state.select((left[:, None] * width + parents).ravel())
        written = np.concatenate([written, tokens[..., None]], axis=2)[left]
        tokens, totals, is_open = tokens[left], totals[left], is_open[left]
    return finished


def agreements(texts: Sequence[str]) -> list[float]:
    """For each text, the mean F1 of its words and its word pairs against each other text's."""
    grams: list[list[Counter[object]]] = [[Counter(words), Counter(pairwise(words))] for words in map(words_of, texts)]
    return [
        fmean(
            [
                2 * (ours & theirs).total() / max(1, ours.total() + theirs.total())
                for other in (*grams[:number], *grams[number + 1 :])
                for ours, theirs in zip(own, other, strict=True)
            ]
            or [0.0]
        )
        for number, own in enumerate(grams)
    ]
