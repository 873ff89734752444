"""Writing a file so that a crash or a full disk leaves the old one whole."""

import os
from contextlib import suppress
from pathlib import Path

from gistill.errors import GistillError


def write_atomically(path: Path, content: bytes) -> None:
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise GistillError(f"cannot write {path}: {error.strerror}.") from error
    finally:
        with suppress(OSError):  # what kept it from being written must not hide the error above
            partial.unlink()
