"""What a caller may give as a text, and the documents that it comes to."""

from collections.abc import Sequence
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any

from gistill.errors import GistillError
from gistill.files.documents import Input
from gistill.files.records import Document
from gistill.text.blocks import Part

One = str | PathLike[str] | Document  # a str is text, a Path is a file
Text = One | Sequence[One]  # several get one summary together


def parts_of(text: Text | Sequence[str | Part]) -> list[Part]:
    is_several = isinstance(text, list | tuple) and not isinstance(text, Part)
    several: Any = text if is_several or getattr(text, "ndim", 0) == 1 else [text]  # pandas holds lists as arrays
    return list(chain.from_iterable(map(_parts, several)))


def is_missing(cell: object) -> bool:
    """Whether a table's cell is empty, in any of the ways in which pandas says so."""
    return cell is None or type(cell).__name__ in ("NAType", "NaTType") or (isinstance(cell, float) and cell != cell)


def _parts(one: object) -> Sequence[Part]:
    match one:
        case str():
            return [Part(one)]
        case Part():
            return [one]
        case PathLike():
            return _parts(_document_in(Path(one).expanduser()))
        case Document(error=str(error)):
            raise GistillError(error)
        case Document():
            return one.source
    raise GistillError(f"a text must be a string, a Path or a Document, not {type(one).__name__}.")


def _document_in(path: Path) -> Document:
    if path.is_dir() or len(documents := list(islice(Input(str(path), path).documents(), 2))) > 1:
        raise GistillError(f"{path} holds several texts. Give gistill.files.read_documents([path]) to summarize_many.")
    return documents[0]
