"""A book's chapters, in the order of its spine."""

from collections.abc import Iterator
from pathlib import Path

from gistill.errors import GistillError
from gistill.files.readers.archives import Archive, linked
from gistill.files.readers.markup import decode_html, html_pieces, parse_html
from gistill.files.readers.pieces import Piece, document_of
from gistill.files.records import Document

_LOCKS = "META-INF/encryption.xml"


def read(path: Path) -> Document:
    return document_of(path, _pieces(Archive(path), path))


def _pieces(book: Archive, path: Path) -> Iterator[Piece]:
    name = book.xml("META-INF/container.xml").find(".//{*}rootfile").get("full-path")
    package = book.xml(name)
    items = {item.get("id"): item for item in package.iter("{*}item")}
    locks = book.xml(_LOCKS).iter("{*}CipherReference") if _LOCKS in book.names else ()
    locked = {linked("", lock.get("URI")) for lock in locks}
    css = " ".join(book.read(sheet).decode("latin-1") for sheet in book.names if sheet.endswith(".css"))
    for entry in package.iter("{*}itemref"):
        item = items[entry.get("idref")]
        chapter = linked(name, item.get("href"))
        if chapter in locked:
            raise GistillError(f"{path}: the book is locked with DRM. Give a copy without it.")
        if "html" in item.get("media-type", "html") and "nav" not in item.get("properties", "").split():
            page = parse_html(decode_html(book.read(chapter), path), path, css)
            yield from html_pieces(page, "aside" if entry.get("linear") == "no" else "paragraph")
