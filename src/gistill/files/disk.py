"""Finding and opening files, compressed or not, with failures as one-line errors."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from gistill.errors import GistillError
from gistill.files import limits

COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}  # each with the module that opens it


def is_address(given: object) -> bool:
    return isinstance(given, str) and given[:8].lower().startswith(("http://", "https://"))


def uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path


def format_of(path: Path) -> str:
    """The suffix that names the format: ".jsonl" for "a.JSONL.gz"."""
    return uncompressed(path).suffix.lower()


@contextmanager
def reading(place: object) -> Iterator[None]:
    """Report whatever a library raises on a damaged file: each has error classes of its own."""
    try:
        yield
    except GistillError:
        raise
    except Exception as error:
        way_out = "path" if isinstance(error, FileNotFoundError) else "file: it may be damaged or locked"
        raise GistillError(f"{place}: cannot be read ({cause_of(error)}). Check the {way_out}.") from error


def cause_of(error: Exception) -> str:
    cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return " ".join(cause.split()).rstrip(".")[:300]


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    with reading(path), importlib.import_module(COMPRESSIONS.get(path.suffix.lower(), "io")).open(path, "rb") as stream:
        yield stream


def read_bytes(path: Path) -> bytes:
    with open_bytes(path) as stream:
        limits.check_file_size(path.stat().st_size, path)
        content = bytearray()
        while block := stream.read(1 << 20):  # a compressed file does not tell its size beforehand
            content += block
            limits.check_file_size(len(content), path)
    return bytes(content)


def digest_of(path: Path) -> str:
    import hashlib  # which loads OpenSSL

    with reading(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def files_under(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """The files at every depth, sorted, without hidden ones and the lock files that Office leaves."""
    real = folder.resolve()
    if real in above:  # a link back to a folder that holds it
        return
    with reading(folder):
        entries = sorted(folder.iterdir())
    for entry in entries:
        if entry.name.startswith((".", "~$", "__MACOSX")):
            continue
        if entry.is_dir():
            yield from files_under(entry, (*above, real))
        elif entry.is_file() or not entry.exists():  # a broken link is reported; a pipe would block
            yield entry
