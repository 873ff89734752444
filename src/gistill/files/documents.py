"""Whatever is given to summarize, as a stream of documents."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from gistill.errors import GistillError
from gistill.files.columns import Columns, document_in, find, id_in
from gistill.files.disk import files_under, format_of, is_address, reading
from gistill.files.formats import reader_for
from gistill.files.limits import check_document_size, check_file_size
from gistill.files.records import Document
from gistill.files.tables import read_rows

# What lies beside documents in a folder, and is passed over there.
ATTACHMENTS = re.compile(r"\.(png|jpe?g|gif|svg|webp|bmp|tiff?|ico|css|js|woff2?|ttf|mp3|mp4|wav|db|ini)")


@dataclass(frozen=True)
class Input:
    """One file to summarize, which can be read again and again."""

    name: str  # as the user knows it; "-" is standard input
    path: Path  # for a pipe or an address, its copy
    error: str | None = None  # why it could not even be opened

    @property
    def is_table(self) -> bool:
        try:
            with reading(self.path):
                return not self.error and reader_for(self.path) is None
        except GistillError:
            return False

    def documents(self, column: str | None = None) -> Iterator[Document]:
        """At least one. Nothing is raised for a bad file or row: a document with its `error` takes its place."""
        try:
            if self.error:
                raise GistillError(self.error)
            with reading(self.path):
                yield from map(self._named, _from_file(self.path, column))
        except GistillError as error:
            yield self._named(Document(self.name, "", error=str(error)))

    def _named(self, document: Document) -> Document:
        path = str(self.path)
        if path == self.name:
            return document
        return replace(
            document,
            id=document.id.replace(path, self.name),
            place=document.place.replace(path, _spoken(self.name)),
            error=document.error and document.error.replace(path, _spoken(self.name)),
            notice=document.notice and document.notice.replace(path, _spoken(self.name)),
        )


def read_documents(inputs: Sequence[str | Path], *, column: str | None = None) -> Iterator[Document]:
    """One document for each file or table row, in order. "-" stands for standard input.

    Nothing is raised for a bad file or row: a document with its `error` takes its place.
    """
    return read_inputs(inputs, column, fetch=False)


def read_inputs(inputs: Sequence[str | Path], column: str | None, fetch: bool = True) -> Iterator[Document]:
    """For commands, which also take addresses."""
    with open_inputs(inputs, fetch=fetch) as files:
        for file in files:
            yield from file.documents(column)


@contextmanager
def open_inputs(inputs: Sequence[str | Path], *, fetch: bool = False) -> Iterator[list[Input]]:
    """The files that these files, folders, pipes and, with `fetch`, addresses come to, in order."""
    with ExitStack() as copies:
        yield [
            file
            for given in inputs
            for file in (
                [_download(str(given), copies, fetch)] if is_address(given) else _files_of(Path(given), copies)
            )
        ]


def _download(address: str, copies: ExitStack, allowed: bool) -> Input:
    try:
        if not allowed:
            raise GistillError(f"{address}: only the gistill command fetches an address. Save the file, and name that.")
        from gistill.files.fetching import fetch

        with reading(address):
            return Input(address, fetch(address, _scratch_folder(copies)))
    except GistillError as error:
        return Input(address, Path(os.devnull), str(error))


def _scratch_folder(copies: ExitStack) -> Path:
    import tempfile

    return Path(copies.enter_context(tempfile.TemporaryDirectory()))


def _files_of(path: Path, copies: ExitStack) -> list[Input]:
    try:
        with reading(path):
            if str(path) == "-" or path.is_fifo() or path.is_char_device():
                return [Input(str(path), _copy_of(path, copies))]
            files = [file for file in files_under(path) if not _is_attachment(file)] if path.is_dir() else [path]
            if not files:
                raise GistillError(f"{path}: the folder holds no documents. Check the path.")
            return [Input(str(file), file) for file in files]
    except GistillError as error:
        return [Input(str(path), path, str(error))]


def _is_attachment(path: Path) -> bool:
    """Browsers keep the frames and scripts of "page.html" in "page_files"."""
    page = str(path.parent).removesuffix("_files")
    is_page_part = page != str(path.parent) and any(Path(page + kind).is_file() for kind in (".html", ".htm"))
    return is_page_part or bool(ATTACHMENTS.fullmatch(format_of(path)))


def _copy_of(pipe: Path, copies: ExitStack) -> Path:
    """A pipe can be read only once, so it is copied to a file, which every reader can take."""
    path = _scratch_folder(copies) / "input"
    with nullcontext(sys.stdin.buffer) if str(pipe) == "-" else pipe.open("rb") as source, path.open("wb") as copy:
        while block := source.read(1 << 20):
            copy.write(block)
            check_file_size(copy.tell(), _spoken(str(pipe)))
    return path


def _spoken(name: str) -> str:
    return "standard input" if name == "-" else name


def _from_file(path: Path, column: str | None) -> Iterator[Document]:
    reader = reader_for(path)
    if reader is None:
        yield from _from_table(path, column)
        return
    document = reader(path)
    check_document_size(len(document.text), path)
    if not document.text.strip():
        raise GistillError(f"{path}: no text found. Give a text to summarize.")
    yield document


def _from_table(path: Path, column: str | None) -> Iterator[Document]:
    columns, rows = Columns.of(str(path), read_rows(path, [column]))
    text_column, guess = (columns.document(column), None) if column else columns.evident_document()
    id_column = find(columns.names, ["id"])
    row = None
    for row in rows:
        name = id_in(row, id_column) or row.place
        notice, guess = " ".join(filter(None, (guess, row.notice))) or None, None
        try:
            text, parts = document_in(row, text_column)
            yield Document(name, text, row.cells, parts=parts, place=row.place, notice=notice)
        except GistillError as error:
            yield Document(name, "", row.cells, str(error), notice=notice)
    if row is None:
        raise GistillError(f"{path}: the table has no rows. Give a text to summarize.")
