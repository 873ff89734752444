"""Whatever is given to summarize, as a stream of documents."""

import importlib
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from gistill.errors import GistillError
from gistill.files.columns import DOCUMENT_NAMES, Columns, document_in, find, id_in
from gistill.files.decoding import first_lines, read_text
from gistill.files.disk import files_under, format_of, open_bytes, reading
from gistill.files.limits import check_document_size, check_file_size
from gistill.files.native import is_lcsts, read_story
from gistill.files.records import Document
from gistill.files.tables import TABLES, holds_json_lines, read_rows

Reader = Callable[[Path], str]


def _imported_on_use(module: str, name: str) -> Reader:
    return lambda path: getattr(importlib.import_module(f"gistill.files.{module}"), name)(path)


READERS: dict[str, Reader] = {
    **dict.fromkeys((".md", ".markdown"), _imported_on_use("extraction", "markdown_text")),
    **dict.fromkeys((".html", ".htm", ".xhtml"), _imported_on_use("extraction", "html_text")),
    ".pdf": _imported_on_use("pdf", "pdf_text"),
    ".docx": _imported_on_use("extraction", "word_text"),
    ".story": lambda path: read_story(path)[0],
}
UNREAD = (".doc", ".rtf", ".odt", ".pages", ".epub", ".ppt", ".pptx", ".mht", ".mhtml", ".zip", ".tar")
# What lies beside documents in a folder, and is passed over there.
ATTACHMENTS = re.compile(r"\.(png|jpe?g|gif|svg|webp|bmp|tiff?|ico|css|js|woff2?|ttf|mp3|mp4|wav|db|ini)")
PAGE_START = re.compile(r"<(!doctype html|html)", re.IGNORECASE)
HEADER_LINE = re.compile(r'"?\w*"?([,;\t]"?\w+"?)+')


@dataclass(frozen=True)
class Input:
    """One file to summarize, which can be read again and again."""

    name: str  # as the user knows it; "-" is standard input
    path: Path  # for a pipe, its copy
    error: str | None = None  # why it could not even be opened

    @property
    def is_table(self) -> bool:
        try:
            return not self.error and _reader_for(self.path) is None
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
        )


def read_documents(inputs: Sequence[str | Path], *, column: str | None = None) -> Iterator[Document]:
    """One document for each file or table row, in order. "-" stands for standard input.

    Nothing is raised for a bad file or row: a document with its `error` takes its place.
    """
    with open_inputs(inputs) as files:
        for file in files:
            yield from file.documents(column)


@contextmanager
def open_inputs(inputs: Sequence[str | Path]) -> Iterator[list[Input]]:
    """The files that these files, folders and pipes come to, in order."""
    with ExitStack() as copies:
        yield [file for given in inputs for file in _files_of(Path(given), copies)]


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
    import tempfile

    path = Path(copies.enter_context(tempfile.TemporaryDirectory())) / "input"
    with nullcontext(sys.stdin.buffer) if str(pipe) == "-" else pipe.open("rb") as source, path.open("wb") as copy:
        while block := source.read(1 << 20):
            copy.write(block)
            check_file_size(copy.tell(), _spoken(str(pipe)))
    return path


def _spoken(name: str) -> str:
    return "standard input" if name == "-" else name


def _from_file(path: Path, column: str | None) -> Iterator[Document]:
    reader = _reader_for(path)
    if reader is None:
        yield from _from_table(path, column)
        return
    text = reader(path)
    check_document_size(len(text), path)
    if not text.strip():
        raise GistillError(f"{path}: no text found. Give a text to summarize.")
    yield Document(str(path), text, place=str(path))


def _reader_for(path: Path) -> Reader | None:
    """None for a table. The suffix decides; without a known one, the way the file starts."""
    kind = format_of(path)
    if kind in READERS or kind in TABLES:
        return READERS.get(kind)
    with open_bytes(path) as stream:
        start = stream.read(4)
    if kind in UNREAD:
        raise GistillError(f"{path}: {kind} files are not read. Unpack it, or save it as .docx, PDF or text.")
    if binary := {b"%PDF": READERS[".pdf"], b"PK\x03\x04": READERS[".docx"]}.get(start):
        return binary
    first = "".join(first_lines(path, 1))
    if PAGE_START.match(first):
        return READERS[".html"]
    has_header = HEADER_LINE.fullmatch(first) and find(re.findall(r"\w+", first), DOCUMENT_NAMES)
    return None if has_header or is_lcsts(path) or holds_json_lines(path) else read_text


def _from_table(path: Path, column: str | None) -> Iterator[Document]:
    columns, rows = Columns.of(str(path), read_rows(path, [column]))
    text_column = columns.document(column or (columns.names[0] if len(columns.names) == 1 else None))
    id_column = find(columns.names, ["id"])
    row = None
    for row in rows:
        name = id_in(row, id_column) or row.place
        try:
            text, parts = document_in(row, text_column)
            yield Document(name, text, row.cells, parts=parts, place=row.place)
        except GistillError as error:
            yield Document(name, "", row.cells, str(error))
    if row is None:
        raise GistillError(f"{path}: the table has no rows. Give a text to summarize.")
