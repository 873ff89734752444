"""Opening pairs, wherever they are kept, by split."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from gistill.errors import GistillError, require
from gistill.files.disk import cause_of, digest_of, format_of, reading
from gistill.files.native import parallel_files, parallel_rows, story_rows
from gistill.files.pairs import PairReader, Pairs
from gistill.files.records import Pair, Row, Skipped
from gistill.files.splits import SPLITS, files_by_split, split_named
from gistill.files.tables import TABLES, read_rows

Data = str | os.PathLike[str] | Pairs | Mapping[str, Any] | Iterable[Any]

DATASET_NAME = re.compile(r"(?P<name>(?P<owner>\w[\w.-]*)/\w[\w.-]*)(?::(?P<config>[\w.-]+))?(?:@(?P<revision>\S+))?")


def open_corpus(
    data: Data, *, column: str | None = None, summary_column: str | None = None, min_score: float | None = None
) -> dict[str, Pairs]:
    """Pairs under "train", "validation" and "test", or under "all" where the data names no splits.

    `data` is a file, a folder, a Hugging Face dataset or its name, `Pairs`, an iterable of
    (document, summary) tuples, dicts or `Pair`, or a dict from split names to any of these.
    """
    splits = _open(data, PairReader(column, summary_column, min_score))
    return {split: splits[split] for split in SPLITS if split in splits}


def _open(data: Any, reader: PairReader) -> dict[str, Pairs]:
    if isinstance(data, Pairs):
        return {"all": data if reader.min_score is None else _filtered(data, reader)}
    if isinstance(data, str | os.PathLike):
        return _open_path(Path(data).expanduser(), reader)
    if isinstance(data, Mapping):
        return _open_splits(data, reader)
    if isinstance(data, Iterable):
        return {"all": _in_memory(data, reader)}
    raise GistillError(f"cannot read pairs from {type(data).__name__}. Give a path or (document, summary) pairs.")


def _open_splits(data: Mapping[str, Any], reader: PairReader) -> dict[str, Pairs]:
    splits: dict[str, Pairs] = {}
    for key, value in data.items():
        split = "all" if key == "all" else split_named(str(key))
        if split is None:
            raise GistillError(f'"{key}" is not the name of a split. Use train, validation or test.')
        inner = _open(value, reader)
        if split not in inner and len(inner) != 1:
            raise GistillError(f"{value} has no {split} split (it has: {', '.join(inner)}). Name a file of it.")
        pairs = inner.get(split) or next(iter(inner.values()))
        splits[split] = Pairs.chain(splits[split], pairs) if split in splits else pairs
    if not splits:
        raise GistillError("the data has no splits. Give pairs under train, validation or test.")
    return splits


def _open_path(path: Path, reader: PairReader) -> dict[str, Pairs]:
    with reading(path):
        if path.is_dir():
            return {
                split: Pairs.chain(
                    *(_in_file(file, reader) for file in files),
                    name=str(path) if split == "all" else f"{path} ({split})",
                )
                for split, files in files_by_split(path).items()
            }
        if path.is_file():
            return {"all": _in_file(path, reader)}
        if path.exists():
            raise GistillError(f"{path} is not a file, and pairs are read more than once. Save them to a file.")
    name = DATASET_NAME.fullmatch(path.as_posix())
    if not name or Path(name["owner"]).exists() or format_of(path) in (*TABLES, ".txt", ".story"):
        raise GistillError(f"{path}: no such file or folder. Check the path.")
    return _open_dataset(name, reader)


def _open_dataset(name: re.Match[str], reader: PairReader) -> dict[str, Pairs]:
    missing = f"{name[0]} is no file or folder"
    datasets = require("datasets", "datasets", f"{missing}. Reading it as a Hugging Face dataset")
    try:
        loaded = datasets.load_dataset(name["name"], name["config"], revision=name["revision"])
    except Exception as error:
        raise GistillError(
            f"{missing}, and did not load as a Hugging Face dataset ({cause_of(error)}). "
            "Check the path, or write the name as owner/name or owner/name:config."
        ) from error
    # A published dataset may have further splits, which the user has no way to leave out.
    named = {key: rows for key, rows in loaded.items() if split_named(key)} or loaded
    return _open_splits({key: _in_memory(rows, reader, f"{name[0]} ({key})") for key, rows in named.items()}, reader)


def _in_file(path: Path, reader: PairReader) -> Pairs:
    both = None if format_of(path) in (*TABLES, ".story") else parallel_files(path)
    paths = both or (path,)

    def read(skipped: Skipped) -> Iterator[Pair]:
        if both:
            rows = parallel_rows(*both)
        elif format_of(path) == ".story":
            rows = story_rows(path)
        else:
            rows = read_rows(path, [reader.column, reader.summary_column])
        return reader.read(str(path), rows, skipped)

    return Pairs(str(path), read, lambda: [reader, *((file.name, digest_of(file)) for file in paths)], paths)


def _in_memory(items: Any, reader: PairReader, name: str = "pairs") -> Pairs:
    if hasattr(items, "iterrows"):  # a pandas table iterates over its column names
        items = items.to_dict("records")
    elif isinstance(items, Iterator):  # it would be used up by the first pass
        items = list(items)

    def read(skipped: Skipped) -> Iterator[Pair]:
        rows = (_row_of(item, f"{name}:{number}") for number, item in enumerate(items, 1))
        return reader.read(name, rows, skipped)

    return Pairs(name, read, lambda: read(Skipped()))


def _row_of(item: object, place: str) -> Row:
    if isinstance(item, Pair):
        item = vars(item)
    elif isinstance(item, tuple | list) and len(item) == 2:
        references = item[1] if isinstance(item[1], tuple | list) else [item[1]]
        item = {"document": item[0], "summary": next(iter(references), None), "references": references}
    return Row.of(item, place)


def _filtered(pairs: Pairs, reader: PairReader) -> Pairs:
    return Pairs(
        pairs.name,
        lambda skipped: filter(reader.keeps, pairs.read(skipped)),
        lambda: [pairs.fingerprint, reader.min_score],
        pairs.paths,
    )
