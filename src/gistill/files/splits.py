"""Which files of a folder hold which split."""

import re
from pathlib import Path

from gistill.errors import GistillError
from gistill.files.disk import files_under, format_of, uncompressed
from gistill.files.native import parallel_files
from gistill.files.tables import TABLES

SPLITS = ("train", "validation", "test", "all")
PREFIXES = {"train": "train", "val": "validation", "dev": "validation", "test": "test"}
# At the start of a name as in "train-01", or a word of it as in "news_train".
SPLIT_NAME = re.compile(r"(?:^|[._ -](?=(?:train(?:ing)?|val(?:id(?:ation)?)?|dev|test)(?![a-z])))(train|val|dev|test)")
LCSTS_PARTS = {"part_i": "train", "part_ii": "validation", "part_iii": "test"}
NOTES = ("readme", "license", "licence", "dataset_info", "dataset_dict")


def split_named(name: str) -> str | None:
    match = SPLIT_NAME.search(name.lower())
    return PREFIXES[match[1]] if match else None


def files_by_split(folder: Path) -> dict[str, list[Path]]:
    files = [path for path in files_under(folder) if _holds_pairs(path)]
    if not files:
        raise GistillError(
            f"{folder} holds no files of pairs. "
            "Give JSON Lines, CSV, Excel, Parquet, .story or .source and .target files."
        )
    splits = _named_splits(folder, files) or _lcsts_splits(files) or {"all": files}
    for paths in splits.values():
        _refuse_copies(paths)
    return splits


def _holds_pairs(path: Path) -> bool:
    kind = format_of(path)
    if path.name.lower().startswith(NOTES):
        return False
    if kind in (*TABLES, ".story"):
        return True
    both = parallel_files(path)
    return path == both[0] if both else kind == ".txt"


def _named_splits(folder: Path, files: list[Path]) -> dict[str, list[Path]]:
    """The splits that are named nearest to the top, as in "train.csv", "train/a.csv" or "data/train.csv"."""
    homes: dict[tuple[str, ...], dict[str, list[Path]]] = {}
    for path in files:
        parts = path.relative_to(folder).parts
        # A story is named for its subject, which may well be a train.
        for depth, part in enumerate(parts[:-1] if format_of(path) == ".story" else parts):
            if split := split_named(part):
                homes.setdefault(parts[:depth], {}).setdefault(split, []).append(path)
                break
    nearest = [home for home in homes if len(home) == min(map(len, homes))]
    if len(nearest) > 1:
        listed = ", ".join("/".join(home) for home in nearest[:5])
        raise GistillError(f"{folder} holds several corpora, such as {listed}. Give the folder of one.")
    return homes[nearest[0]] if nearest else {}


def _lcsts_splits(files: list[Path]) -> dict[str, list[Path]]:
    return {split: [path] for path in files if (split := LCSTS_PARTS.get(uncompressed(path).stem.lower()))}


def _refuse_copies(paths: list[Path]) -> None:
    """The same pairs in two formats would be read twice."""
    seen: dict[Path, Path] = {}
    for path in paths:
        first = seen.setdefault(uncompressed(path).with_suffix(""), path)
        if first != path:
            raise GistillError(f"{first} and {path.name} look like copies of each other. Move one, or name the file.")
