"""Running a network over many texts with little padding and bounded memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from gistill.runtime.cores import Item, Result, in_threads


def packed(items: Iterable[Item], size: Callable[[Item], int], budget: int) -> Iterator[list[Item]]:
    """The items in order, in groups whose sizes add up to at most the budget."""
    group: list[Item] = []
    total = 0
    for item in items:
        if group and total + size(item) > budget:
            yield group
            group, total = [], 0
        group.append(item)
        total += size(item)
    if group:
        yield group


def in_batches(
    work: Callable[[list[Item]], list[Result]], items: Sequence[Item], sizes: Sequence[int], budget: int, threads: int
) -> list[Result]:
    """Apply `work` to batches of similar sizes, and give the results in the items' order."""
    order = sorted(range(len(items)), key=sizes.__getitem__)
    batches = [[items[number] for number in numbers] for numbers in packed(order, sizes.__getitem__, budget)]
    results = dict(zip(order, chain.from_iterable(in_threads(work, batches, threads)), strict=True))
    return [results[number] for number in range(len(items))]
