"""Where a queue's work is done: on a thread, or in a process that can be ended."""

import asyncio
import multiprocessing
import signal
import traceback
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from gistill.errors import GistillError
from gistill.retrying import together_or_singly

# Gives one result for each item, in order. A result that is an exception fails that item alone.
Work = Callable[[list[Any]], Iterable[Any]]


class WorkerEnded(Exception):
    pass


def _results(work: Work, items: list[Any]) -> list[Any]:
    def attempt(batch: Sequence[Any]) -> list[Any]:
        try:
            return list(work(list(batch)))
        except GistillError as error:
            return [error] * len(batch)

    def failed(_: Any, error: Exception) -> Exception:
        """As text, since not every exception can leave its process."""
        return RuntimeError("".join(traceback.format_exception(error)))

    return together_or_singly(attempt, items, (Exception,), failed)


class Thread:
    """For quick work, on the models that the server has loaded."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)

    async def do(self, work: Work, items: list[Any]) -> list[Any]:
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._do, work, items)

    def _do(self, work: Work, items: list[Any]) -> list[Any]:
        return _results(work, items)

    def interrupt(self) -> None:
        """A thread cannot be stopped, so it finishes what it has begun."""


class Process(Thread):
    """For long work, which would hold Python's lock, and for readers, which a file may crash. It starts when needed."""

    def __init__(self) -> None:
        super().__init__()
        self._child: tuple[BaseProcess, Connection] | None = None

    def _do(self, work: Work, items: list[Any]) -> list[Any]:
        if not (self._child and self._child[0].is_alive()):
            self._child = _start()
        process, pipe = self._child
        try:
            pipe.send((work, items))
            return pipe.recv()
        except (EOFError, OSError):
            process.kill()
            process.join()
            return [WorkerEnded()] * len(items)

    def interrupt(self) -> None:
        if child := self._child:
            self._child = None
            child[0].kill()


def _start() -> tuple[BaseProcess, Connection]:
    context = multiprocessing.get_context("spawn")  # A process with threads must not fork.
    ours, theirs = context.Pipe()
    with theirs:
        process = context.Process(target=_answer, args=(theirs,), daemon=True)
        process.start()
    return process, ours


def _answer(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle.
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(_results(*pipe.recv()))
