"""The decoder's versions of single sentences.

It reads under the window's gist, but sees only the one sentence, and ranks the versions that `shortenings` allows.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from heapq import nlargest
from itertools import accumulate, pairwise
from typing import NamedTuple

import torch
from torch.nn.utils.rnn import pad_sequence

from gistill.models.network import Memory, Network
from gistill.summarizing.batching import in_batches, runs
from gistill.summarizing.cuts import shortenings
from gistill.summarizing.own_writer import BATCH_TOKENS, OwnWriter, Written
from gistill.summarizing.rendering import excerpt
from gistill.text.tokens import Tokens
from gistill.text.vocabulary import END

_RANKED_TOKENS = 1_500  # in one pass: more would mostly add padding


class _Version(NamedTuple):
    window: int
    start: int  # of its sentence in the window
    end: int
    kept: list[int]  # positions in the sentence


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


def _batch_versions(writer: OwnWriter, windows: list[list[Tokens]], most: int) -> list[list[list[Written]]]:
    allowed = [list(map(shortenings, window)) for window in windows]
    # A sentence with one version needs no opinion.
    open_windows = [number for number, window in enumerate(allowed) if any(len(choices) > 1 for choices in window)]
    rivals = [
        _Version(row, start, end, kept)
        for row, number in enumerate(open_windows)
        for choices, (start, end) in zip(
            allowed[number], pairwise(accumulate(map(len, windows[number]), initial=0)), strict=True
        )
        for kept in choices * (len(choices) > 1)
    ]
    scores: Iterator[float] = iter(())
    if rivals:
        whole = writer.encode(
            [[key for sentence in windows[number] for key in sentence.keys] for number in open_windows]
        )
        rank = partial(_mean_log_probs, writer.model.network, whole)
        scores = iter(in_batches(rivals, lambda version: len(version.kept), _RANKED_TOKENS, rank))

    def ranked(sentence: Tokens, choices: list[list[int]]) -> list[Written]:
        scored = [(next(scores) if len(choices) > 1 else 0.0, kept) for kept in choices]
        return [Written(excerpt(sentence, kept), score) for score, kept in nlargest(most, scored)]

    return [list(map(ranked, *window)) for window in zip(windows, allowed, strict=True)]


def _mean_log_probs(network: Network, whole: Memory, versions: list[_Version]) -> list[float]:
    device = network.device
    memory = network.narrow(whole, *torch.tensor([version[:3] for version in versions], device=device).T)
    outputs = [
        torch.tensor([*(copies[at] for at in version.kept), END])
        for version, copies in zip(versions, memory.copies.tolist(), strict=True)
    ]
    log_probs = network.teacher_force(memory, pad_sequence(outputs, batch_first=True).to(device)).log_probs
    return [total / len(output) for total, output in zip(log_probs.sum(1).tolist(), outputs, strict=True)]
