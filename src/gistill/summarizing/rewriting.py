"""The decoder's versions of single sentences.

It writes under the window's gist, but sees only the one sentence and skips only where `shortenings` allows.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import torch
from torch.nn.utils.rnn import pad_sequence

from gistill.models.network import Memory, Network
from gistill.search import OneOf, search
from gistill.summarizing.batching import in_batches, runs
from gistill.summarizing.cuts import shortenings
from gistill.summarizing.own_writer import BATCH_TOKENS, OwnWriter, Written
from gistill.summarizing.rendering import excerpt
from gistill.text.tokens import Tokens
from gistill.text.vocabulary import END, PAD

Positions = list[int]


@torch.no_grad()
def versions_of(writer: OwnWriter, windows: Sequence[Sequence[str]], beam: int | None) -> list[list[list[Written]]]:
    """For each sentence of each window, its versions, best first."""
    width = beam or writer.model.settings.search.beam
    parts = [
        (number, part)
        for number, window in enumerate(windows)
        for part in runs(list(map(writer.tokens, window)), len, writer.window)
    ]
    done = in_batches(
        [part for _, part in parts],
        lambda part: sum(map(len, part)),
        BATCH_TOKENS // width,
        lambda batch: _batch_versions(writer, batch, width),
    )
    versions: list[list[list[Written]]] = [[] for _ in windows]
    for (number, _), part in zip(parts, done, strict=True):
        versions[number] += part
    return versions


def _batch_versions(writer: OwnWriter, windows: list[list[Tokens]], beam: int) -> list[list[list[Written]]]:
    network = writer.model.network
    sentences = [sentence for window in windows for sentence in window]
    allowed = list(map(shortenings, sentences))
    stretches = [
        (number, start, end)
        for number, window in enumerate(windows)
        for start, end in pairwise(accumulate(map(len, window), initial=0))
    ]
    # Beams beyond a sentence's versions would be computed for nothing, and one version needs no search.
    rows_by_width = defaultdict(list)
    for row, choices in enumerate(allowed):
        if len(choices) > 1:
            rows_by_width[min(beam, len(choices))].append(row)
    found = [[(choices[0], 0.0)] for choices in allowed]
    whole = writer.encode([[key for sentence in window for key in sentence.keys] for window in windows])
    for width, rows in rows_by_width.items():
        memory = network.narrow(whole, *torch.tensor([stretches[row] for row in rows], device=network.device).T)
        for row, best in zip(rows, _search_among(network, memory, [allowed[row] for row in rows], width), strict=True):
            found[row] = best
    versions = (
        [Written(excerpt(sentence, positions), score) for positions, score in best]
        for sentence, best in zip(sentences, found, strict=True)
    )
    return [[next(versions) for _ in window] for window in windows]


def _search_among(
    network: Network, memory: Memory, allowed: list[list[Positions]], beam: int
) -> Iterator[list[tuple[Positions, float]]]:
    """For each row, the best of its allowed sequences of source positions, with their scores."""
    by_ids = [
        {tuple(copies[at] for at in positions): positions for positions in choices}
        for choices, copies in zip(allowed, memory.copies.tolist(), strict=True)
    ]
    steps = memory.copies.shape[1] + 1
    outputs = [torch.tensor([[*ids, END] + [PAD] * (steps - len(ids)) for ids in choices]) for choices in by_ids]
    rule = OneOf(pad_sequence(outputs, batch_first=True).to(network.device))
    for choices, drafts in zip(by_ids, search(network, memory, beam=beam, max_tokens=steps, rules=[rule]), strict=True):
        yield [(choices[tuple(draft.tokens)], draft.score) for draft in drafts[:beam]]
