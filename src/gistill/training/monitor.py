"""What a run shows: a progress bar and notices on standard error, and TensorBoard logs."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from gistill.errors import GistillError
from gistill.text.terminal import printable

_QUOTED = 200  # characters


class Monitor:
    def __init__(self, out: Path, quiet: bool) -> None:
        self._console = Console(stderr=True, quiet=quiet, markup=False, highlight=False, emoji=False, soft_wrap=True)
        hidden = quiet or not self._console.is_terminal
        self._bar = Progress(
            *Progress.get_default_columns(), TimeElapsedColumn(), console=self._console, transient=True, disable=hidden
        )
        self._task = self._bar.add_task("preparing", total=None)
        self._events = out / "logs" / f"events.out.tfevents.{time.time():.0f}.gistill"

    @contextmanager
    def showing(self) -> Iterator[None]:
        if self._bar.disable:
            yield
        else:
            with self._bar:
                yield

    def notify(self, message: str) -> None:
        self._console.print(message)

    def quote(self, label: str, text: str) -> None:
        """A user's text, on one line."""
        line = printable(" ".join(text.split()))
        self.notify(f"      {label}  {line[:_QUOTED]}{'…' * (len(line) > _QUOTED)}")

    def show(self, activity: str, progress: float) -> None:
        self._bar.update(self._task, description=activity, completed=progress, total=1.0)

    def log(self, group: str, values: Mapping[str, float], step: int) -> None:
        """Written directly: TensorBoard's own writer reports a full disk from a thread, and can then hang."""
        scalars = [Summary.Value(tag=f"{group}/{name}", simple_value=value) for name, value in values.items()]
        try:
            self._events.parent.mkdir(exist_ok=True)
            with self._events.open("ab") as file:
                RecordWriter(file).write(
                    Event(wall_time=time.time(), step=step, summary=Summary(value=scalars)).SerializeToString()
                )
        except OSError as error:
            raise GistillError(f"cannot write {self._events}: {error.strerror}.") from error
