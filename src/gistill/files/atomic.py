"""Files and folders that appear whole or not at all, whatever a crash or a full disk does."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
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


@contextmanager
def publishing(folder: Path, mode: int = 0o777) -> Iterator[Path]:
    """A hidden folder to fill, which takes the place of the missing or empty `folder` if the block ends well.

    A kill leaves `.NAME.partial-*` behind. What an `OSError` means to the user is for the caller to say.
    """
    import tempfile

    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{folder.name}.partial-", dir=folder.parent) as scratch:
        (partial := Path(scratch) / folder.name).mkdir(mode)  # `scratch` itself is always private
        yield partial
        with suppress(FileNotFoundError):
            folder.rmdir()
        partial.rename(folder)
