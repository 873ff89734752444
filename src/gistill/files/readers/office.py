"""Word, PowerPoint, OpenDocument and RTF files, through anydoc.

The library tells italic and struck text, but neither raised nor hidden text. So each file is restyled first: its
italics go, raised text becomes italic, and hidden text becomes struck, which is left out as withdrawn.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import anydoc

from gistill.errors import GistillError
from gistill.files.disk import read_bytes
from gistill.files.readers import old_slides, old_word, open_document, open_xml, rtf
from gistill.files.readers.archives import Archive
from gistill.files.readers.pieces import LINE_BREAK, Piece, document_of, piece_of, table_pieces
from gistill.files.readers.raised import CLOSE, OPEN
from gistill.files.records import Document
from gistill.text.blocks import Kind

_SLIDE_NUMBERS = ("*", "<number>")  # as they come from the pages of a speaker's notes


def read(path: Path) -> Document:
    content = _restyled(path)
    try:
        document = anydoc.to_document(content)
    except anydoc.EncryptedError as error:
        raise GistillError(f"{path}: it is locked with a password. Save a copy without one.") from error
    except anydoc.UnsupportedError as error:
        raise GistillError(
            f"{path}: it is damaged, or an office file of a kind that is not read. Save it as .docx."
        ) from error
    walk = _Walk()
    notes = (piece for note in document.notes if note.id in walk.notes for piece in walk.pieces(note.blocks, "aside"))
    return document_of(path, [*walk.pieces(document.blocks, "paragraph"), *notes])


def _restyled(path: Path) -> bytes:
    content = read_bytes(path)
    if content.startswith(b"PK"):
        archive = Archive(path)
        return (open_document if "content.xml" in archive.names else open_xml).restyled(archive)
    kind = anydoc.format_from_bytes(content)
    if kind == "rtf":
        return rtf.restyled(content, path)
    if kind == "doc":
        return old_word.restyled(content)
    return old_slides.restyled(content) if kind == "ppt" else content


class _Walk:
    def __init__(self) -> None:
        self.notes: set[str] = set()  # those that the text refers to

    def pieces(self, blocks: Iterable[Any], kind: Kind) -> Iterator[Piece]:
        for block in blocks:
            match block.kind:
                case "heading":
                    yield piece_of("heading", self.text(block.content), block.level)
                case "paragraph":
                    if (text := self.text(block.content)) not in _SLIDE_NUMBERS:
                        yield from (piece_of(kind, paragraph) for paragraph in text.split(LINE_BREAK * 2))
                case "list":
                    for item in block.list.items:
                        yield from self.pieces(item.blocks, "item" if kind == "paragraph" else kind)
                case "table":
                    rows = [[slot.cell for slot in row] for row in block.table.grid]
                    yield from table_pieces(
                        [[list(self.pieces(cell.blocks, kind)) for cell in row if cell] for row in rows]
                    )
                case "block_quote":
                    yield from self.pieces(block.blocks, kind)
                case "code_block" | "math":
                    yield Piece("aside", block.text, verbatim=True)

    def text(self, inlines: Iterable[Any]) -> str:
        texts = []
        for inline in inlines:
            match inline.kind:
                case "text" if not (style := inline.style).strike:
                    texts.append(OPEN + inline.text + CLOSE if style.italic else inline.text)
                case "math":
                    texts.append(inline.text)
                case "link":
                    texts.append(self.text(inline.content))
                case "line_break":
                    texts.append(LINE_BREAK)
                case "note_ref":
                    self.notes.add(inline.note_id)
        return "".join(texts)
