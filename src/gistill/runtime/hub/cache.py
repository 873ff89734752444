"""Cache folders that appear whole or not at all, and that notice later damage."""

import json
import os
import shutil
import zlib
from collections.abc import Callable
from pathlib import Path

import platformdirs

from gistill.errors import GistillError
from gistill.files.atomic import publishing

CHECKSUMS = "checksums.json"


def cache_root() -> Path:
    return Path(os.environ.get("GISTILL_CACHE") or platformdirs.user_cache_dir("gistill")).expanduser()


def cached(entry: Path, fill: Callable[[Path], None]) -> Path:
    """Return `entry`, checked. If it is missing, `fill` first writes its files into an empty folder.

    The entry's parent holds one model's versions, and a new version replaces the others.
    """
    try:
        if not entry.is_dir():
            _build(entry, fill)
    except OSError as error:
        raise GistillError(
            f"cannot write {entry.parent}: {error.strerror}. Set GISTILL_CACHE to another folder."
        ) from error
    if not _is_intact(entry):
        raise GistillError(f"the cached model in {entry} is damaged. Delete that folder and run again.")
    return entry


def _build(entry: Path, fill: Callable[[Path], None]) -> None:
    import filelock

    versions = entry.parent
    versions.parent.mkdir(parents=True, exist_ok=True)
    # The system drops this lock when its holder dies, so a killed run blocks nobody.
    with filelock.FileLock(versions.with_name(f"{versions.name}.lock")):
        if entry.is_dir():  # another process built it while this one waited
            return
        with publishing(entry) as partial:
            fill(partial)
            (partial / CHECKSUMS).write_text(json.dumps({f.name: checksum(f) for f in partial.iterdir()}))
        for older in set(versions.iterdir()) - {entry}:  # and what killed runs have left
            shutil.rmtree(older, ignore_errors=True)


def _is_intact(entry: Path) -> bool:
    try:
        checksums = json.loads((entry / CHECKSUMS).read_bytes())
        return all(checksum(entry / name) == expected for name, expected in checksums.items())
    except (OSError, ValueError):
        return False


def checksum(path: Path) -> int:
    total = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            total = zlib.crc32(block, total)
    return total
