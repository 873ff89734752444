"""Keeping an output away from the inputs and from trained models."""

import os
from collections.abc import Iterable
from pathlib import Path

from gistill.errors import GistillError
from gistill.files.disk import cause_of, files_under, is_address, reading

MODEL_FILES = ("config.json", "model.safetensors")


def refuse_overwrite(output: Path, inputs: Iterable[str | os.PathLike[str]]) -> None:
    """Raise if writing the file or folder `output` could harm an input or a model, links included."""
    with reading(output):
        real = output.resolve()
        for path in (Path(given) for given in inputs if not is_address(given)):
            if str(path) != "-" and (harm := _harm(real, path)):
                raise GistillError(f"{output} {harm} {path}. Choose another output.")
        # A model in the hub's cache is a folder of links, so the name counts as well as its target.
        for folder in (output.parent, real.parent):
            if real.is_file() and all((folder / name).is_file() for name in MODEL_FILES):
                raise GistillError(f"{output} is a file of the trained model in {folder}. Choose another output.")


def check_page_path(path: Path, inputs: Iterable[str | os.PathLike[str]], option: str, overwrite: bool) -> None:
    """Raise unless the file that `option`, such as "report", names can be written whole and without harm."""
    from tempfile import NamedTemporaryFile

    try:
        if str(path) == "-" or (path.exists() and not path.is_file()) or not path.parent.is_dir():
            raise GistillError(f"cannot write {path}. Give --{option} a file's name in a folder that exists.")
        refuse_overwrite(path, inputs)
        if path.exists() and path.stat().st_size and not overwrite:
            raise GistillError(f"{path} exists. Choose another {option}, or replace it with --overwrite.")
        # Only trying shows whether a file can be made there.
        real = path.resolve()
        NamedTemporaryFile(prefix=f".{real.name}", dir=real.parent).close()
    except OSError as error:
        raise GistillError(f"cannot write {path}: {error.strerror}. Choose another {option}.") from error


def check_empty(out: Path, way_out: str = "Choose another --out", *, strictly: bool = False) -> None:
    """Raise unless `out` is missing or an empty folder. Hidden files and empty folders count only `strictly`."""
    if out.exists() and (not out.is_dir() or any(out.iterdir() if strictly else files_under(out))):
        raise GistillError(f"{out} exists and is not an empty folder, and nothing is overwritten. {way_out}.")


def claim_folder(out: Path, way_out: str = "Choose another --out") -> None:
    """Make the folder `out`, or take it if it is empty."""
    try:
        check_empty(out, way_out)
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GistillError(f"cannot make the folder {out} ({cause_of(error)}). Choose another --out.") from error


def _harm(output: Path, given: Path) -> str | None:
    if not given.exists():
        return None
    if output.exists() and output.samefile(given):
        return "would overwrite the input"
    if not given.is_dir():
        return "holds the input" if output in (given.parent.resolve(), given.resolve().parent) else None
    if output.is_file() and any(file.exists() and output.samefile(file) for file in files_under(given)):
        return "would overwrite a file of the input folder"
    # A new file there would be read while it is written. A new folder, such as a model's, is left alone.
    if output.suffix and not output.is_dir() and output.is_relative_to(given.resolve()):
        return "would be read as part of the input folder"
    return None
