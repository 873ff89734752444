"""Sharing work among the cores."""

import os
from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(work: Callable[[Item], Result], items: Sequence[Item], threads: int) -> list[Result]:
    """For work that is mostly a network's, which runs without Python's lock. No thread outlives the call."""
    if min(threads, len(items)) <= 1:
        return list(map(work, items))
    from concurrent.futures import ThreadPoolExecutor  # It takes longer to import than one article takes.

    with ThreadPoolExecutor(min(threads, len(items))) as pool:
        return list(pool.map(work, items))
