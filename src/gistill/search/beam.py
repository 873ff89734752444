"""Beam search, batched over documents and beams. A beam of one is greedy search."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from gistill.models.network import Memory, Network
from gistill.search.rules import Rule
from gistill.text.vocabulary import END, PAD, START, UNKNOWN

# Ending too early is worse than any real score, yet possible, so that rules can never leave a document without a draft.
_LAST_RESORT = -1e6
_BLOCK = 128


@dataclass(frozen=True)
class Draft:
    tokens: list[int]  # output ids, without END
    log_prob: float  # of the tokens and END
    score: float  # log_prob, normalized for length
    complete: bool  # False if the length limit ended it


def _limit(scores: Tensor, ending: Tensor, length: int, shortest: Tensor, longest: Tensor, own_words: Tensor) -> None:
    """Apply the length limits and hide other documents' words. `ending` is END's score before any rule."""
    if own := own_words.shape[1]:
        scores[..., -own:].masked_fill_(own_words[:, None] == PAD, -torch.inf)
    full = length >= longest
    allowed = (length >= shortest)[:, None] & scores[..., END].isfinite()
    if full.any():
        scores[full] = -torch.inf
    scores[..., END] = torch.where(allowed | full[:, None], ending, ending + _LAST_RESORT)


def shortlist(scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`scores.topk(count)`, several times faster: the best words lie in the blocks with the highest maxima."""
    blocks, rest = divmod(scores.shape[2], _BLOCK)
    if blocks <= 2 * count:
        return scores.topk(min(count, scores.shape[2]))
    best_blocks = scores[..., : blocks * _BLOCK].unflatten(2, (blocks, _BLOCK)).amax(3).topk(count).indices
    offsets = torch.arange(_BLOCK, device=scores.device)
    tail = (blocks * _BLOCK + offsets[:rest]).expand(*scores.shape[:2], -1)
    words = torch.cat([(best_blocks[..., None] * _BLOCK + offsets).flatten(2), tail], dim=2)
    found, places = scores.gather(2, words).topk(count)
    return found, words.gather(2, places)


@torch.no_grad()
def search(
    network: Network,
    memory: Memory,
    *,
    beam: int,
    max_tokens: int | Sequence[int],
    min_tokens: int | Sequence[int] = 1,
    length_penalty: float = 1.0,
    rules: Sequence[Rule] = (),
    sample: bool = False,
) -> list[list[Draft]]:
    """Each document's finished drafts, best first.

    With `sample`, one draft drawn from the model's own distribution, unknown-word marker and all.
    """
    device, count = memory.copies.device, len(memory.copies)
    beam = 1 if sample else beam
    shortest, longest = (torch.tensor(limit, device=device).expand(count) for limit in (min_tokens, max_tokens))
    documents = torch.arange(count, device=device)
    state = network.start(memory)
    written = documents.new_zeros(count, 1, 0)
    tokens = documents.new_full((count, 1), START)
    totals = torch.zeros(count, 1, device=device)
    drafts: list[list[Draft]] = [[] for _ in range(count)]

    while len(documents):
        length, width = written.shape[2], written.shape[1]
        step = network.step(memory, state, tokens)
        scores, ending = step.log_probs, step.log_probs[..., END].clone()
        if not sample:
            scores[..., [PAD, UNKNOWN, START]] = -torch.inf
        for rule in rules:
            rule(scores, written, documents)
        _limit(scores, ending, length, shortest[documents], longest[documents], memory.own_words)

        # Each beam can end only one way, so twice the beam always holds enough that go on.
        ranking = scores - torch.empty_like(scores).exponential_().log() if sample else scores
        ranking, words = shortlist(ranking, 2 * beam)
        best = (ranking + totals[..., None]).flatten(1).topk(min(2 * beam, width * words.shape[2])).indices
        totals = (scores.gather(2, words) + totals[..., None]).flatten(1).gather(1, best)
        parents, tokens = best // words.shape[2], words.flatten(1).gather(1, best)

        norm = (length + 1) ** length_penalty
        numbers = documents.tolist()
        ends = (tokens == END) & totals.isfinite()
        for row, rank in ends[:, :beam].nonzero().tolist():
            total, kept = totals[row, rank].item(), drafts[numbers[row]]
            if total > _LAST_RESORT / 2 or not (kept or rank):
                complete = length < int(longest[numbers[row]])
                kept.append(Draft(written[row, parents[row, rank]].tolist(), total, total / norm, complete))

        going_on = (tokens == END).to(torch.uint8).argsort(dim=1, stable=True)[:, :beam]
        totals = totals.masked_fill(tokens == END, -torch.inf)
        totals, parents, tokens = (tensor.gather(1, going_on) for tensor in (totals, parents, tokens))
        leading = (totals[:, 0] / norm).tolist()
        open_rows = [row for row, number in enumerate(numbers) if _is_open(drafts[number], leading[row], beam, sample)]
        rows = torch.tensor(open_rows, dtype=torch.long, device=device)
        if len(rows) < len(documents):
            memory, documents = memory.select(rows), documents[rows]
            totals, parents, tokens = totals[rows], parents[rows], tokens[rows]
        state = step.state.select((rows[:, None] * width + parents).flatten())
        written = torch.cat([written[rows[:, None], parents], tokens[..., None]], dim=2)

    return [sorted(found, key=lambda draft: -draft.score) for found in drafts]


def _is_open(finished: list[Draft], leading: float, beam: int, sample: bool) -> bool:
    """A search goes on until it has a beam of drafts and no unfinished one scores above them all."""
    if not leading > -torch.inf:
        return False
    return len(finished) < beam or (not sample and leading > max(draft.score for draft in finished))
