"""Noticing an input that changes during a run. A table is read twice, and its rows would shift in silence."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, repeat

from gistill.bulk.summaries import Summarized
from gistill.errors import GistillError
from gistill.files.documents import Input


class Watch:
    """Make it before anything is read."""

    def __init__(self, files: Sequence[Input]) -> None:
        self._files, self._stamps = files, [_stamp(file) for file in files]

    def check_all(self) -> None:
        for number in range(len(self._files)):
            self._check(number)

    def over(self, summarized: Summarized, counts: Sequence[int], done: int) -> Summarized:
        """Only results of what the files held at the start. `counts` are each file's documents."""
        sources: Iterator[int] = chain.from_iterable(repeat(number, count) for number, count in enumerate(counts))
        sources, previous = islice(sources, done, None), None
        for result in summarized:
            source = next(sources, len(counts) - 1)
            if previous not in (None, source):  # If it has grown, this row is still its own.
                self._check(source - 1)
            self._check(previous := source)
            yield result
        self.check_all()

    def _check(self, number: int) -> None:
        if _stamp(file := self._files[number]) != self._stamps[number]:
            raise GistillError(f"{file.name} changed during the run. Run again when nothing is writing to it.")


def _stamp(file: Input) -> tuple[int, int, int] | None:
    try:
        status = file.path.stat()
    except (OSError, ValueError):  # the run reports it in its turn
        return None
    return None if file.error else (status.st_ino, status.st_size, status.st_mtime_ns)
