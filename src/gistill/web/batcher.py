"""A bounded queue before one worker thread, which takes together the like requests that are waiting."""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

# Gives one result for each item, in order. A result that is an exception fails that item alone.
Work = Callable[[list[Any]], Iterable[Any]]

_LARGEST_BATCH = 32


class QueueFull(Exception):
    pass


@dataclass(frozen=True, eq=False)
class _Entry:
    work: Work
    item: Any
    result: Future[Any] = field(default_factory=Future)


class Batcher:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.requests = self.batches = 0
        self._waiting: list[_Entry] = []
        self._lock = threading.Lock()
        self._worker = ThreadPoolExecutor(1)

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def submit(self, work: Work, item: Any) -> Future[Any]:
        """Items whose `work` is equal may share a batch."""
        entry = _Entry(work, item)
        with self._lock:
            if len(self._waiting) >= self.capacity:
                raise QueueFull
            self._waiting.append(entry)
        # Each entry brings a turn and each turn takes the oldest entry, so none is left behind.
        self._worker.submit(self._take_turn)
        return entry.result

    def _take_turn(self) -> None:
        if not self._waiting:
            return
        oldest = self._waiting[0]
        with self._lock:
            batch = [entry for entry in self._waiting if entry.work == oldest.work][:_LARGEST_BATCH]
            self._waiting = [entry for entry in self._waiting if entry not in batch]
        if batch := [entry for entry in batch if entry.result.set_running_or_notify_cancel()]:
            self.requests += len(batch)
            self.batches += 1
            _run(batch)


def _run(batch: Sequence[_Entry]) -> None:
    try:
        for entry, result in zip(batch, batch[0].work([entry.item for entry in batch]), strict=True):
            (entry.result.set_exception if isinstance(result, Exception) else entry.result.set_result)(result)
    except Exception as error:
        for entry in batch:
            if not entry.result.done():
                entry.result.set_exception(error)
