"""The terminal during a bulk run: results on standard output, the bar and notices on standard error."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from gistill.errors import GistillError
from gistill.files.disk import cause_of
from gistill.files.journal import write_all
from gistill.text.terminal import printable_line

if TYPE_CHECKING:
    from rich.progress import Progress

# Shorter work gets no bar, and so does not wait for Rich to be imported.
BAR_DELAY_SECONDS = 0.5


class Screen:
    def __init__(self) -> None:
        self.shows_results = sys.stdout.isatty()
        self._drawn: Progress | None = None
        self._lock = threading.Lock()  # a timer's thread puts the bar up

    def write(self, result: bytes) -> None:
        with self._lock:
            hidden = self._drawn if self.shows_results else None  # or the result would land in the bar's line
            if hidden:
                hidden.stop()
            try:
                write_all(getattr(sys.stdout.buffer, "raw", sys.stdout.buffer), result)
            except BrokenPipeError:
                raise
            except OSError as error:
                raise GistillError(
                    f"cannot write the results ({cause_of(error)}). Use --output, with which a run can be resumed."
                ) from error
            if hidden:
                hidden.start()

    def notice(self, line: str) -> None:
        with self._lock:
            if self._drawn:
                self._drawn.console.out(printable_line(line), highlight=False)
            else:
                print(printable_line(line), file=sys.stderr, flush=True)

    @contextmanager
    def bar(self, label: str, done: int, total: int | None) -> Iterator[Callable[[], None]]:
        def advance() -> None:
            nonlocal done
            with self._lock:
                done += 1
                if self._drawn:
                    self._drawn.advance(self._drawn.task_ids[0])

        def draw() -> None:
            progress = _progress()
            if progress.console.is_interactive:
                with self._lock:
                    progress.add_task(label, completed=done, total=total)
                    progress.start()
                    self._drawn = progress

        timer = threading.Timer(BAR_DELAY_SECONDS, draw)
        if sys.stderr.isatty():
            timer.start()
        try:
            yield advance
        finally:
            timer.cancel()
            if timer.is_alive():
                timer.join()
            if self._drawn:
                self._drawn.stop()
                self._drawn = None


def _progress() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )
