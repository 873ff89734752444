"""Which queue a request joins, so that a small one never waits for a large one, a file or a download."""

import asyncio
from typing import Any

from starlette.requests import ClientDisconnect, Request

from gistill.web.queues import Queue
from gistill.web.work import Summarizing
from gistill.web.workers import Process, Thread, Work

_SMALL_TEXT_BYTES, _SMALL_FILE_BYTES = 100_000, 1_000_000


class Dispatcher:
    def __init__(self, capacity: int) -> None:
        self._small_texts, self._written = (Queue(Thread(), capacity) for _ in range(2))
        self._large_texts, self._small_files, self._large_files = (Queue(Process(), capacity) for _ in range(3))
        self.queues = self._small_texts, self._written, self._large_texts, self._small_files, self._large_files

    async def summarize(self, request: Request, work: Summarizing, item: Any, size: int) -> Any:
        # A writer takes seconds, and may have to be downloaded first.
        writes = work.options.abstractive or work.options.headline or work.options.plain
        queue = self._large_texts if size > _SMALL_TEXT_BYTES else self._written if writes else self._small_texts
        return await _while_connected(request, queue.submit(work, item, size))

    async def read(self, request: Request, work: Work, item: Any, size: int) -> Any:
        queue = self._large_files if size > _SMALL_FILE_BYTES else self._small_files
        return await _while_connected(request, queue.submit(work, item, size))

    def close(self) -> None:
        for queue in self.queues:
            queue.worker.interrupt()


async def _while_connected(request: Request, result: asyncio.Future[Any]) -> Any:
    """The body has been read, so all that a client can still send is its leaving."""
    leaving = asyncio.ensure_future(request.receive())
    leaving.add_done_callback(lambda _: result.cancel())
    try:
        return await result
    except asyncio.CancelledError:
        if leaving.done():
            raise ClientDisconnect from None
        raise
    finally:
        leaving.cancel()
