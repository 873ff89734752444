"""Laying a file's paragraphs, headings and table rows out as one text with its blocks."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from gistill.files.limits import check_document_size
from gistill.files.readers.raised import settle_raised
from gistill.files.readers.symbols import with_symbols
from gistill.files.records import Document
from gistill.text.blocks import Block, Kind
from gistill.text.wrapping import is_finished, is_wide, unwrap

# Signs that carry a paragraph's kind through a library that would lose it. Only editors of papyri use them.
SIGNS: dict[Kind, str] = {"aside": "⸎", "reference": "⸏", "heading": "⸐"}
LINE_BREAK = "\u2028"  # one that the writer put inside a paragraph
_KINDS = {sign: kind for kind, sign in SIGNS.items()}
_UNSEEN = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\ufeff\ufffc⸌⸍⸎⸏⸐]")
_SPEAKER = re.compile(r"[\n\u2028](?=[ \t]*(?:[A-Z][\w.'’-]{0,20}(?: [A-Z\d][\w.'’-]{0,20}){0,2}: |\w{1,6}：))")
_SENTENCE_WORDS, _PROSE_WORDS = 7, 30


class Piece(NamedTuple):
    """A block to be, with white space and raised text as its file has them."""

    kind: Kind
    text: str
    level: int = 0
    verbatim: bool = False  # its line breaks mean something, as in code, a table or a mail


def piece_of(kind: Kind, text: str, level: int = 0) -> Piece:
    """A sign at its start overrules the kind."""
    signed = _KINDS.get(text.lstrip()[:1], kind)
    return Piece(signed, text, (level or 1) if signed == "heading" else 0)


def document_of(path: Path, pieces: Iterable[Piece], notice: str | None = None) -> Document:
    """A blank line stands between blocks."""
    texts: list[str] = []
    blocks: list[Block] = []
    start = 0
    for piece in pieces:
        if text := clean(piece):
            texts.append(text)
            blocks.append(Block(piece.kind, start, start + len(text), piece.level))
            check_document_size(blocks[-1].end, path)
            start += len(text) + 2
    return Document(str(path), "\n\n".join(texts), place=str(path), blocks=tuple(blocks), notice=notice)


def clean(piece: Piece) -> str:
    text = unicodedata.normalize("NFC", _UNSEEN.sub("", settle_raised(with_symbols(piece.text))))
    return text.strip() if piece.verbatim else "\n".join(filter(None, map(unwrap, _lines(text)))).strip()


def _lines(paragraph: str) -> Iterator[str]:
    """A line break is kept where it begins a speaker's words, or was put after a sentence. Others just wrap."""
    turns = _SPEAKER.split(paragraph) if ":" in paragraph or "：" in paragraph else []
    for turn in turns if len(turns) > 2 else [paragraph]:
        held = []
        for line in turn.split(LINE_BREAK):
            held.append(line)
            if is_finished(line.rstrip()):
                yield "\n".join(held)
                held = []
        yield "\n".join(held)


def table_pieces(rows: Sequence[Sequence[Sequence[Piece]]]) -> Iterator[Piece]:
    """From rows of cells of pieces: a line a row, and tabs between cells.

    Tables also lay out pages, minutes and forms, so a cell that holds prose stays prose.
    """
    if all(len(row) < 2 for row in rows):
        yield from (piece for row in rows for cell in row for piece in cell)
        return
    lines: list[str] = []
    for row in rows:
        cells: list[str] = []
        for cell in row:
            texts = list(map(clean, cell))
            if any(map(_is_prose, texts)):
                yield Piece("table", "\n".join([*lines, "\t".join(cells)]), verbatim=True)
                yield from cell
                lines, cells = [], []
            else:
                cells.append(" ".join(" ".join(texts).split()))
        if any(cells):
            lines.append("\t".join(cells).rstrip())
    yield Piece("table", "\n".join(lines), verbatim=True)


def _is_prose(text: str) -> bool:
    if len(text) < 2 * _SENTENCE_WORDS or "\t" in text:
        return False
    words = text.count(" ") + 1 + (0 if text.isascii() else sum(map(is_wide, text[:100])) // 2)
    return words >= (_SENTENCE_WORDS if is_finished(text) else _PROSE_WORDS)
