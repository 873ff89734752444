"""Worker processes that extract and summarize, while their parent reads the tables and writes.

Each has a pipe of its own. A pool's shared queue hangs for good if a worker is killed while it answers.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING, Any

from gistill.bulk.dealing import Dealer
from gistill.bulk.summaries import Summarized, Texts, batches, load, paired, results_of, texts_of
from gistill.errors import GistillError
from gistill.files.disk import cause_of
from gistill.files.documents import Input
from gistill.files.survey import Backlog, extract
from gistill.settings.options import Options

if TYPE_CHECKING:
    from gistill.summarizing import Summarizer


@contextmanager
def in_processes(count: int, summarizer: "Summarizer", options: Options, backlog: Backlog) -> Iterator[Summarized]:
    workers: list[_Worker] = []
    with ExitStack() as cleanup:
        cleanup.callback(_stop, workers)
        with _deaf_to_interrupts():
            workers.extend(_Worker(options) for _ in range(count))
        dealer = Dealer(workers)
        cleanup.callback(dealer.close)
        cleanup.callback(_stop, workers)  # first, so that the dealer does not wait for their batches
        documents = backlog.documents(lambda files: (document for _, document in dealer.deal(_Worker.ask, files)))
        yield paired(dealer.deal(lambda worker, batch: worker.ask(texts_of(batch)), batches(summarizer, documents)))


class _Worker:
    def __init__(self, options: Options) -> None:
        # A forked worker has its imports done. Elsewhere than on Linux, system libraries do not survive a fork.
        method = multiprocessing.get_start_method(allow_none=True) or ("fork" if sys.platform == "linux" else "spawn")
        context: Any = multiprocessing.get_context(method)
        try:
            self._pipe, theirs = context.Pipe()
            with theirs:
                self.process = context.Process(target=_serve, args=(theirs, options), daemon=True)
                self.process.start()
        except OSError as error:
            raise GistillError(
                f"cannot start a worker process ({cause_of(error)}). Allow the run fewer cores, as with taskset."
            ) from error

    def ask(self, task: Input | Texts) -> Any:
        try:
            self._pipe.send(task)
            answer = self._pipe.recv()
        except (EOFError, OSError) as error:
            raise GistillError(
                "a worker process was killed or crashed, perhaps for lack of memory. "
                "A run with --output goes on with --resume."
            ) from error
        if isinstance(answer, GistillError):
            raise answer
        return answer


def _stop(workers: list[_Worker]) -> None:
    for worker in workers:
        worker.process.kill()
    for worker in workers:
        worker.process.join()


@contextmanager
def _deaf_to_interrupts() -> Iterator[None]:
    """Ctrl-C reaches every process of a terminal, and is the parent's to handle. Workers inherit this."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _serve(pipe: Connection, options: Options) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    summarizer = None
    with _deaf_to_interrupts(), suppress(EOFError, ConnectionError):
        while True:
            task = pipe.recv()
            try:
                summarizer = summarizer or load(options, threads=1)
                pipe.send(extract(task) if isinstance(task, Input) else results_of(summarizer, options, task))
            except GistillError as error:
                pipe.send(error)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
