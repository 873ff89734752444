"""Finding where in the source a summary's tokens come from."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

# Bounds the work on a source that repeats one token thousands of times.
_MOST_PLACES = 200


def align(keys: Sequence[str], source: Sequence[str]) -> list[int | None]:
    """The source position of each key: the longest copied runs, and among equals the next after the one before."""
    wanted, wanted_pairs = set(keys), set(pairwise(keys))
    places: defaultdict[object, list[int]] = defaultdict(list)
    for position, key in enumerate(source):
        if key in wanted:
            places[key].append(position)
            if (pair := tuple(source[position : position + 2])) in wanted_pairs:
                places[pair].append(position)

    def run_length(start: int, position: int) -> int:
        length, room = 0, min(len(keys) - start, len(source) - position)
        while length < room and keys[start + length] == source[position + length]:
            length += 1
        return length

    positions: list[int | None] = []
    reached = 0
    while (start := len(positions)) < len(keys):
        options = (places[tuple(keys[start : start + 2])] or places[keys[start]])[:_MOST_PLACES]
        if not options:
            positions.append(None)
            continue
        length, _, best = max((run_length(start, at), -((at - reached) % len(source)), at) for at in options)
        reached = best + length
        positions.extend(range(best, reached))
    return positions


def copied_runs(positions: Sequence[int | None]) -> list[tuple[int, int, int]]:
    """An alignment's unbroken stretches: where each starts in the summary and in the source, and its length."""
    found: list[tuple[int, int, int]] = []
    for at, position in enumerate(positions):
        if position is None:
            continue
        if at and positions[at - 1] == position - 1:
            found[-1] = (*found[-1][:2], found[-1][2] + 1)
        else:
            found.append((at, position, 1))
    return found
