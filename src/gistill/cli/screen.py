"""The terminal during a bulk run: results on standard output, the bar and notices on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from gistill.errors import GistillError
from gistill.files.disk import cause_of
from gistill.files.journal import write_all
from gistill.text.terminal import printable_line


class Screen:
    def __init__(self) -> None:
        self.shows_results = sys.stdout.isatty()
        self._console = Console(stderr=True)
        self._progress = Progress(
            TextColumn("{task.description}"),
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            refresh_per_second=4,
        )

    def write(self, result: bytes) -> None:
        self._show_bar(not self.shows_results)  # or the result would land in the bar's line
        try:
            write_all(getattr(sys.stdout.buffer, "raw", sys.stdout.buffer), result)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise GistillError(
                f"cannot write the results ({cause_of(error)}). Use --output, with which a run can be resumed."
            ) from error
        self._show_bar(True)

    def notice(self, line: str) -> None:
        self._console.out(printable_line(line), highlight=False)

    @contextmanager
    def bar(self, label: str, done: int, total: int | None) -> Iterator[Callable[[], None]]:
        task = self._progress.add_task(label, completed=done, total=total)
        self._show_bar(True)
        try:
            yield lambda: self._progress.advance(task)
        finally:
            self._show_bar(False)
            self._progress.remove_task(task)

    def _show_bar(self, wanted: bool) -> None:
        if self._console.is_interactive:
            (self._progress.start if wanted else self._progress.stop)()
