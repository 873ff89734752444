"""Beam search, batched over documents and beams, for every architecture and engine. A beam of one is greedy search."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from gistill.runtime.engine import Encoding, Engine, Step
from gistill.runtime.rules import Rule
from gistill.text.vocabulary import END, PAD, START, UNKNOWN

# Ending too early is worse than any real score, yet possible, so that rules can never leave a document without an end.
_LAST_RESORT = -1e6
_BLOCK = 64


@dataclass(frozen=True)
class Hypothesis:
    tokens: list[int]  # output ids, without END
    log_prob: float  # of the tokens and END
    score: float  # log_prob, normalized for length
    complete: bool  # False if the length limit ended it
    attention: np.ndarray | None = field(default=None, compare=False)  # [tokens, source], if it was asked for


def search(
    engine: Engine,
    encoding: Encoding,
    *,
    beam: int,
    max_tokens: int | Sequence[int],
    min_tokens: int | Sequence[int] = 1,
    length_penalty: float = 1.0,
    rules: Sequence[Rule] = (),
    sample: "np.random.Generator | None" = None,
    keep_attention: bool = False,
) -> list[list[Hypothesis]]:
    """Each document's finished hypotheses, best first.

    With `sample`, one is drawn from the model's own distribution, unknown-word marker and all.
    """
    count, memory, state = encoding
    beam = 1 if sample else beam
    shortest, longest = (np.broadcast_to(limit, count) for limit in (min_tokens, max_tokens))
    documents = np.arange(count)
    written = np.zeros((count, 1, 0), np.int64)
    tokens = np.full((count, 1), START, np.int64)
    totals = np.zeros((count, 1), np.float32)
    finished: list[list[Hypothesis]] = [[] for _ in range(count)]
    attended = np.zeros((count, 1, 0, 0), np.float32)  # [documents, beams, steps, source]

    while True:
        _, width, length = written.shape
        scores, state, signals = engine.step(memory, state, tokens)
        attention = signals.get("attention") if keep_attention else None
        ending = scores[..., END].copy()
        if not sample:
            scores[..., [PAD, UNKNOWN, START]] = -np.inf
        for rule in rules:
            rule(scores, written, documents)
        limit_lengths(scores, ending, length >= shortest[documents], length >= longest[documents])

        # Each beam can end only one way, so twice the beam always holds enough that go on.
        scores += totals[..., None]
        flat, rows = scores.reshape(len(documents), -1), np.arange(len(documents))[:, None]
        best = shortlist(flat + sample.gumbel(size=flat.shape) if sample else flat, 2 * beam)
        totals, (parents, tokens) = flat[rows, best], np.divmod(best, scores.shape[2])

        norm, ends = (length + 1) ** length_penalty, tokens == END
        for row, rank in np.argwhere((ends & np.isfinite(totals))[:, :beam]).tolist():
            total, kept = float(totals[row, rank]), finished[documents[row]]
            if total > _LAST_RESORT / 2 or not (kept or rank):
                complete = length < int(longest[documents[row]])
                parent = row, parents[row, rank]
                looks = None if attention is None else attended[parent].copy()
                kept.append(Hypothesis(written[parent].tolist(), total, total / norm, complete, looks))

        totals[ends] = -np.inf
        going_on = rows, ends.argsort(axis=1, kind="stable")[:, :beam]
        totals, parents, tokens = totals[going_on], parents[going_on], tokens[going_on]
        leading = zip(documents.tolist(), (totals[:, 0] / norm).tolist(), strict=True)
        left = np.flatnonzero([_is_open(finished[number], score, beam, bool(sample)) for number, score in leading])
        if not len(left):
            return [sorted(found, key=lambda hypothesis: -hypothesis.score) for found in finished]
        if len(left) < len(documents):
            memory, documents = memory.select(left), documents[left]
            totals, parents, tokens = totals[left], parents[left], tokens[left]
        state = state.select((left[:, None] * width + parents).ravel())
        written = np.concatenate([written[left[:, None], parents], tokens[..., None]], axis=2)
        if attention is not None:
            steps = [attended, attention[:, :, None]] if length else [attention[:, :, None]]
            attended = np.concatenate(steps, axis=2)[left[:, None], parents]


def limit_lengths(scores: np.ndarray, ending: np.ndarray, may_end: np.ndarray, must_end: np.ndarray) -> None:
    """Apply each document's length limits. `ending` is END's score before any rule."""
    allowed = may_end[:, None] & np.isfinite(scores[..., END])
    scores[must_end] = -np.inf
    scores[..., END] = np.where(allowed | must_end[:, None], ending, ending + _LAST_RESORT)


def shortlist(scores: np.ndarray, count: int) -> np.ndarray:
    """Where each row's `count` highest scores are, best first. They lie in the blocks with the highest maxima."""
    rows, size = np.arange(len(scores))[:, None], scores.shape[1]
    blocks = size // _BLOCK
    if blocks <= 2 * count:
        return np.argsort(-scores, axis=1)[:, :count]
    # A block's members lie far apart, so that all maxima are taken at once along contiguous memory.
    maxima = scores[:, : blocks * _BLOCK].reshape(-1, _BLOCK, blocks).max(axis=1)
    members = np.argpartition(maxima, -count)[:, -count:, None] + blocks * np.arange(_BLOCK)
    rest = np.broadcast_to(np.arange(blocks * _BLOCK, size), (len(scores), size % _BLOCK))
    places = np.concatenate([members.reshape(len(scores), -1), rest], axis=1)
    places = places[rows, np.argpartition(scores[rows, places], -count)[:, -count:]]
    return places[rows, np.argsort(-scores[rows, places], axis=1)]


def _is_open(finished: list[Hypothesis], leading: float, beam: int, sampling: bool) -> bool:
    """A search goes on until it has a beam of hypotheses and no unfinished one scores above them all."""
    if not leading > -np.inf:
        return False
    return len(finished) < beam or (not sampling and leading > max(hypothesis.score for hypothesis in finished))


def replay(engine: Engine, encoding: Encoding, tokens: Sequence[int]) -> Iterator[Step]:
    """The step at which one document's decoder writes each of these output ids."""
    state = encoding.state
    for previous in [START, *tokens][:-1]:
        step = engine.step(encoding.memory, state, np.array([[previous]], np.int64))
        state = step.state
        yield step


def log_probs_of(engine: Engine, encoding: Encoding, targets: np.ndarray) -> np.ndarray:
    """How likely each of the output ids `targets` [documents, rows, steps] is after those before it. Padding gets 0."""
    count, memory, state = encoding
    width, lengths = targets.shape[1], (targets != PAD).sum(axis=2).max(axis=1)
    found, documents = np.zeros(targets.shape, np.float32), np.arange(count)
    tokens = np.full((count, 1), START, np.int64)
    for step in range(lengths.max()):
        scores, state, _ = engine.step(memory, state, tokens)
        rows = np.arange(width) if step else np.zeros(width, np.int64)  # All start from the same state.
        tokens = targets[documents, :, step]
        found[documents, :, step] = scores[np.arange(len(documents))[:, None], rows, tokens]
        left = np.flatnonzero(lengths[documents] > step + 1)
        if len(left) < len(documents) or not step:
            state = state.select((left[:, None] * scores.shape[1] + rows).ravel())
            memory, documents, tokens = memory.select(left), documents[left], tokens[left]
    return np.where(targets == PAD, 0, found)
