"""An output file that a later run can go on with, however the last one ended.

A hidden journal lies beside it. Its first line is the plan: the options, and a hash of each input. Every further line
has one result's size, checksum and outcome. A result counts as done only if both files hold it whole.

A result is written before its line, so a run that dies leaves the output ahead of the journal, never behind it.
"""

import io
import json
import os
import sys
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from gistill.errors import GistillError
from gistill.files.disk import cause_of, reading

Append = Callable[[bytes, str], None]  # takes a result and its outcome

AFRESH = "start afresh with --overwrite"
_SAVED = b"saved\n"  # ends the journal once the whole output is on the disk


@dataclass(frozen=True)
class Plan:
    """All that decides what a run writes."""

    options: dict[str, Any]  # by flag
    inputs: dict[str, str]  # the hash of each file, the model's too
    order: list[str]

    def change_since(self, earlier: "Plan") -> str | None:
        for flag, value in self.options.items():
            if (was := earlier.options.get(flag)) != value:
                return f"{flag} was {_spoken(was)} and is now {_spoken(value)}"
        for name in earlier.inputs | self.inputs:
            was, now = earlier.inputs.get(name), self.inputs.get(name)
            if was != now:
                change = "is new" if was is None else "is gone" if now is None else "has changed"
                return f"{'standard input' if name == '-' else name} {change}"
        return "the inputs are in another order" if self.order != earlier.order else None


def _spoken(value: object) -> str:
    return "not given" if value is None else "on" if value is True else "off" if value is False else str(value)


def journal_of(output: Path) -> Path:
    real = output.resolve()
    return real.with_name(f".{real.name}.journal")


def size_of(output: Path) -> int:
    with reading(output):
        return output.stat().st_size if output.is_file() else 0


class JournaledFile:
    """Nothing on disk changes before `appending`."""

    def __init__(self, path: Path, plan: Plan, resume: bool) -> None:
        self.path, self._plan = path, plan
        self.outcomes = Counter[str]()  # of the results that are done
        self._found, self._kept, self._journal_kept = size_of(path), 0, 0  # in bytes
        if resume and (self._found or self._had_results()):
            self._replay()

    @property
    def unfinished_bytes(self) -> int:
        """What lies behind the last whole result, and will be dropped."""
        return self._found - self._kept

    def _had_results(self) -> bool:
        """Whether an output that is empty now has been written to."""
        path = journal_of(self.path)
        with reading(path):
            return self.path.exists() and path.exists() and path.read_bytes().count(b"\n") > 1

    def _replay(self) -> None:
        path = journal_of(self.path)
        with reading(self.path), self.path.open("rb") as output, path.open("rb") as journal:
            try:
                change = self._plan.change_since(Plan(**json.loads(journal.readline())))
            except (ValueError, TypeError, AttributeError) as error:
                raise GistillError(f"cannot resume {self.path}: {path} is damaged. Restore it, or {AFRESH}.") from error
            if change:
                raise GistillError(f"cannot resume {self.path}: {change}. Put that back, or {AFRESH}.")
            self._journal_kept = journal.tell()
            for line in journal:
                entry = line.split()
                if not line.endswith(b"\n") or len(entry) != 3 or line.endswith(_SAVED):
                    break
                if self._kept + int(entry[0]) > self._found:
                    # Only a power failure can leave it shorter, by losing what had not reached the disk.
                    if _SAVED in journal or self.path.stat().st_mtime_ns > path.stat().st_mtime_ns:
                        raise self._altered("shortened")
                    break
                if zlib.crc32(output.read(int(entry[0]))) != int(entry[1]):
                    raise self._altered("edited")
                self.outcomes[entry[2].decode()] += 1
                self._kept, self._journal_kept = output.tell(), journal.tell()

    def _altered(self, how: str) -> GistillError:
        place = f"at result {self.outcomes.total() + 1:,}"
        return GistillError(f"cannot resume {self.path}: it was {how}, {place}. Put that back, or {AFRESH}.")

    @contextmanager
    def appending(self) -> Iterator[Append]:
        def append(result: bytes, outcome: str) -> None:
            with self._writing():
                write_all(output, result)
                write_all(journal, f"{len(result)} {zlib.crc32(result)} {outcome}\n".encode())
            self._kept += len(result)

        def save() -> None:
            with suppress(OSError):  # It only tells a later run that no power failure is to blame.
                os.fsync(output.fileno())
                write_all(journal, _SAVED)

        with ExitStack() as files:
            with self._writing():
                journal = files.enter_context(journal_of(self.path).open("ab", buffering=0))
                output = files.enter_context(self.path.open("ab", buffering=0))
                self._claim(output)
                journal.truncate(self._journal_kept)
                output.truncate(self._kept)
                if not self._journal_kept:
                    write_all(journal, json.dumps(asdict(self._plan)).encode() + b"\n")
            files.callback(save)
            yield append
            with reading(self.path):
                is_ours = self.path.exists() and os.path.samestat(self.path.stat(), os.fstat(output.fileno()))
            if not is_ours or size_of(self.path) != self._kept:
                raise GistillError(f"{self.path} was changed during the run. Leave it alone, and {AFRESH}.")

    def _claim(self, output: io.FileIO) -> None:
        """Two runs on one file would double its results."""
        is_busy = size_of(self.path) != self._found
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(output, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:  # any other cause means a file system without locks
                is_busy |= isinstance(error, BlockingIOError)
        if is_busy:
            raise GistillError(f"another run is writing {self.path}. Wait for it, or choose another --output.")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise GistillError(
                f"cannot write {self.path} ({cause_of(error)}). Mend that, then run it again with --resume."
            ) from error


def write_all(file: Any, content: bytes) -> None:
    """To a file without a buffer, which may take only a part at a time, and has nothing left to fail at the exit."""
    while content:
        content = content[file.write(content) :]
