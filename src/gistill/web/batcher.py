"""A bounded queue before one worker thread, which takes like requests together."""

import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

# Gives one result for each item, in order. A result that is an exception fails that item alone.
Work = Callable[[list[Any]], Iterable[Any]]

_LARGEST_BATCH = 32
_GATHERING_SECONDS = 0.01


class QueueFull(Exception):
    pass


@dataclass(frozen=True, eq=False)
class _Entry:
    work: Work
    item: Any
    result: Future[Any] = field(default_factory=Future)
    arrived: float = field(default_factory=time.monotonic)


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
        time.sleep(max(0.0, oldest.arrived + _GATHERING_SECONDS - time.monotonic()))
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
        # One text that breaks the model must not fail those that happened to arrive with it.
        for entry in batch:
            if entry.result.done():
                continue
            if len(batch) > 1:
                _run([entry])
            else:
                entry.result.set_exception(error)
