"""The cleaned folder, which appears whole or not at all."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from gistill.errors import GistillError
from gistill.files import Pair, Pairs, Skipped, refuse_overwrite
from gistill.files.atomic import publishing
from gistill.files.overwriting import check_empty
from gistill.training.cleaning.results import Verdict, Verdicts, numbered


@contextmanager
def new_folder(out: Path, inputs: list[Path]) -> Iterator[Path]:
    """A hidden folder to fill, which takes the name `out` if the block ends well."""
    refuse_overwrite(out, inputs)
    try:
        real = out.resolve()
        # Files named for splits would change what the folder around them is read as.
        if holder := next((path for path in inputs if real.is_relative_to(path.resolve())), None):
            raise GistillError(f"{out} is inside the input {holder}. Choose an --out beside it.")
        check_empty(out, strictly=True)  # since the folder itself is replaced
        if real == Path.cwd() or os.path.ismount(real):
            raise GistillError(f"{out} is the current folder or a mount point. Choose a new folder inside it as --out.")
        with publishing(real) as folder:
            yield folder
    except OSError as error:
        raise GistillError(f"cannot write {out}: {error.strerror}. Free some space or choose another --out.") from error


class _Logged(Skipped):
    """Writes down every unreadable row, where `Skipped` keeps the first few."""

    def __init__(self, file: TextIO) -> None:
        super().__init__()
        self._file = file

    def add(self, example: str) -> None:
        super().add(example)
        print(example, file=self._file)


def write_corpus(folder: Path, splits: dict[str, Pairs], found: Verdicts) -> dict[str, dict[str, int]]:
    """Write the kept, dropped and unreadable rows, and count them by split."""
    counts = {}
    with writing(folder / "dropped.jsonl") as dropped, writing(folder / "unreadable.log") as log:
        for split, pairs in splits.items():
            rows, unreadable, path = found.splits[split], _Logged(log), folder / f"{split}.jsonl"
            with writing(path) as kept:
                for row, pair in numbered(pairs.read(unreadable), rows, pairs.name):
                    file, why = (kept, {}) if found.verdicts[row] == Verdict.KEPT else (dropped, found.why(row))
                    print(json.dumps(why | _record(pair), ensure_ascii=False), file=file)
            counts[split] = {"unreadable": unreadable.count} | found.counts(split)
            if not counts[split]["kept"]:
                path.unlink()  # Training sets pairs aside for a missing validation split, but refuses an empty one.
    return counts


@contextmanager
def writing(path: Path) -> Iterator[TextIO]:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def _record(pair: Pair) -> dict[str, object]:
    """With every field, even if empty: a reader learns the columns from the first rows."""
    return {"id": pair.id} | vars(pair)
