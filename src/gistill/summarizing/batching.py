"""Running a network over many texts with little padding and bounded memory."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def runs(items: Sequence[Item], size: Callable[[Item], int], budget: int) -> Iterator[list[Item]]:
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
    items: Sequence[Item], size: Callable[[Item], int], budget: int, work: Callable[[list[Item]], list[Result]]
) -> list[Result]:
    """Apply `work` to batches of similar sizes, and give the results in the items' order."""
    order = sorted(range(len(items)), key=lambda number: size(items[number]))
    results: dict[int, Result] = {}
    for numbers in runs(order, lambda number: size(items[number]), budget):
        results.update(zip(numbers, work([items[number] for number in numbers]), strict=True))
    return [results[number] for number in range(len(items))]
