"""Dealing work to whichever worker is free, and taking the results back in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Generic, TypeVar

Worker = TypeVar("Worker")
Item = TypeVar("Item")
Result = TypeVar("Result")

# Items held for each worker: enough that a slow one at the head does not stall the others.
AHEAD = 3


class Dealer(Generic[Worker]):
    """The workers are processes or ranks. A thread for each waits for its answers."""

    def __init__(self, workers: Sequence[Worker]) -> None:
        self._most_held = AHEAD * len(workers)
        self._threads = ThreadPoolExecutor(len(workers))
        self._free: SimpleQueue[Worker] = SimpleQueue()
        for worker in workers:
            self._free.put(worker)

    def deal(self, ask: Callable[[Worker, Item], Result], items: Iterable[Item]) -> Iterator[tuple[Item, Result]]:
        """Each item with what `ask` got for it from a worker. Several deals may go on at once."""
        held: deque[tuple[Item, Future[Result]]] = deque()
        for item in items:
            held.append((item, self._threads.submit(self._ask_a_free_worker, ask, item)))
            while held and (len(held) >= self._most_held or held[0][1].done()):
                first, answer = held.popleft()
                yield first, answer.result()
        for item, answer in held:
            yield item, answer.result()

    def close(self) -> None:
        """Drop the items that no worker has begun, and wait for the others."""
        self._threads.shutdown(cancel_futures=True)

    def _ask_a_free_worker(self, ask: Callable[[Worker, Item], Result], item: Item) -> Result:
        worker = self._free.get()
        try:
            return ask(worker, item)
        finally:
            self._free.put(worker)
