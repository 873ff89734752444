"""A bounded queue before one worker, which takes together the like requests that are waiting."""

import asyncio
import time
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from gistill.web.workers import Thread, Work

_LARGEST_BATCH, _BATCH_BYTES = 32, 100_000
# A smaller request goes first, unless a larger one has waited a second for every so many bytes that it has more.
_BYTES_A_SECOND = 50_000
# Work that nobody waits for gets this long to end by itself, which is about what a new process costs.
_GRACE_SECONDS = 0.5


class QueueFull(Exception):
    pass


@dataclass(frozen=True, eq=False)
class _Entry:
    work: Work
    item: Any
    size: int
    due: float
    result: asyncio.Future[Any]


class Queue:
    def __init__(self, worker: Thread, capacity: int) -> None:
        self.worker, self.capacity = worker, capacity
        self.requests = self.batches = 0
        self._waiting: list[_Entry] = []
        self._running: list[_Entry] = []
        self._turns: asyncio.Task[None] | None = None

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def submit(self, work: Work, item: Any, size: int) -> asyncio.Future[Any]:
        """Items whose `work` is equal may share a batch. `size` is in bytes. Cancelling the result drops the work."""
        if len(self._waiting) >= self.capacity:
            raise QueueFull
        due = time.monotonic() + size / _BYTES_A_SECOND
        entry = _Entry(work, item, size, due, asyncio.get_running_loop().create_future())
        entry.result.add_done_callback(lambda result: self._drop(entry) if result.cancelled() else None)
        self._waiting.append(entry)
        if not self._turns or self._turns.done():
            self._turns = asyncio.create_task(self._take_turns())
        return entry.result

    def _drop(self, entry: _Entry) -> None:
        if entry in self._waiting:
            self._waiting.remove(entry)
        else:
            asyncio.get_running_loop().call_later(_GRACE_SECONDS, self._interrupt, entry)

    def _interrupt(self, dropped: _Entry) -> None:
        if dropped in self._running and all(entry.result.cancelled() for entry in self._running):
            self.worker.interrupt()

    def _next_batch(self) -> list[_Entry]:
        first, *rest = sorted(self._waiting, key=lambda entry: entry.due)
        like = [entry for entry in rest if entry.work == first.work][: _LARGEST_BATCH - 1]
        sizes = accumulate(entry.size for entry in like)
        return [first, *(entry for entry, size in zip(like, sizes, strict=True) if first.size + size <= _BATCH_BYTES)]

    async def _take_turns(self) -> None:
        while self._waiting:
            self._running = batch = self._next_batch()
            self._waiting = [entry for entry in self._waiting if entry not in batch]
            self.requests += len(batch)
            self.batches += 1
            try:
                results = await self.worker.do(batch[0].work, [entry.item for entry in batch])
            except Exception as error:  # The worker could not start.
                results = [error] * len(batch)
            self._running = []
            for entry, result in zip(batch, results, strict=True):
                if not entry.result.cancelled():
                    (entry.result.set_exception if isinstance(result, Exception) else entry.result.set_result)(result)
