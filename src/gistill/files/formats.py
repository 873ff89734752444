"""Telling a file's format, and finding its reader."""

import importlib
import re
from collections.abc import Callable
from pathlib import Path

from gistill.errors import GistillError
from gistill.files.columns import DOCUMENT_NAMES, find
from gistill.files.decoding import first_lines, read_text
from gistill.files.disk import format_of, open_bytes
from gistill.files.native import is_lcsts, read_story
from gistill.files.records import Document
from gistill.files.tables import EXCEL, TABLES, holds_json_lines

Reader = Callable[[Path], Document]


def _reader(module: str, function: str = "read") -> Reader:
    return lambda path: getattr(importlib.import_module(f"gistill.files.readers.{module}"), function)(path)


def _plain(path: Path) -> Document:
    return Document(str(path), read_text(path), place=str(path))


def _story(path: Path) -> Document:
    return Document(str(path), read_story(path)[0], place=str(path))


_PAGE, _PDF, _OFFICE, _BOOK, _MAIL, _SUBTITLES = map(_reader, ("webpage", "pdf", "office", "epub", "mail", "subtitles"))
_NOTEBOOK, _SAVED_PAGE = _reader("markdown", "read_notebook"), _reader("mail", "read_page")
_BY_SUFFIX: dict[str, Reader] = {
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mdx", ".rmd", ".qmd"), _reader("markdown")),
    **dict.fromkeys((".html", ".htm", ".xhtml"), _PAGE),
    **dict.fromkeys((".mht", ".mhtml"), _SAVED_PAGE),
    **dict.fromkeys((".eml", ".mbox", ".mbx"), _MAIL),
    **dict.fromkeys((".srt", ".vtt", ".ass", ".ssa", ".sbv", ".ttml", ".dfxp"), _SUBTITLES),
    ".ipynb": _NOTEBOOK,
    ".story": _story,
}
# These say in their first bytes what they are. Under such a name, plain text is a failed download or a stub.
_BINARY = (".pdf", ".docx", ".docm", ".dotx", ".doc", ".rtf", ".odt", ".odp", ".pptx", ".ppsx", ".ppt", ".epub")
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

_PICTURE = "a picture, which is not read. If it shows text, run it through OCR first"
_RECORDING = "a recording, which is not read. Give its transcript or subtitles"
_ARCHIVE = "an archive, which is not read. Unpack it, and name its folder"
_REFUSED = {
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".heic"), _PICTURE),
    **dict.fromkeys((".mp3", ".mp4", ".m4a", ".wav", ".mov", ".ogg", ".webm"), _RECORDING),
    **dict.fromkeys((".zip", ".tar", ".tgz", ".7z", ".rar"), _ARCHIVE),
    **dict.fromkeys((".pages", ".key", ".numbers"), "an Apple iWork file, which is not read. Export it as PDF or CSV"),
    **dict.fromkeys((".mobi", ".azw3"), "a Kindle book, which is not read. Convert it to EPUB"),
    **dict.fromkeys((".rss", ".atom"), "an RSS or Atom feed, which is not read. Name the articles that it lists"),
    ".svg": "an SVG picture, which is not read. Give a text to summarize",
    ".msg": "an Outlook .msg file, which is not read. Save the mail as .eml or text",
    ".xml": "XML, which is not read. Save its prose as text or HTML",
}
_SIGNATURES = {
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"): ".png",
    (b"7z\xbc\xaf", b"Rar!\x1a"): ".zip",
}
_HEADER_LINE = re.compile(r'"?\w*"?([,;\t]"?\w+"?)+')
_PROLOGUE = r"(?is)(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*+"
_FIRST_CUE = r"(?:\d+\s+|\[)?[\d:]+[,.]\d+ *-->"
_MAIL_FIELD = r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)"


def reader_for(path: Path) -> Reader | None:
    """None for a table. A signature decides, then the suffix, then the way the text starts."""
    kind = format_of(path)
    with open_bytes(path) as stream:
        start = stream.read(1024)
    if kind in (*EXCEL, ".parquet"):
        return None
    if start.startswith(b"%PDF") or (kind == ".pdf" and b"%PDF-" in start):
        return _PDF
    kind = next((suffix for signatures, suffix in _SIGNATURES.items() if start.startswith(signatures)), kind)
    if kind in _REFUSED and kind != ".xml":
        raise _refusal(path, kind)
    if start.startswith(_ZIP):
        return _zipped(path)
    if start.startswith((_OLE, b"{\\rtf")):
        return _OFFICE
    if kind in _BY_SUFFIX or kind in TABLES:
        return _BY_SUFFIX.get(kind)
    reader = _by_start(path)
    if reader is _plain and kind == ".xml":
        raise _refusal(path, kind)
    if reader in (_plain, None) and kind in _BINARY:
        raise GistillError(f"{path}: cannot be read (it is no {kind} file). Check the file: it may be damaged.")
    return reader


def _refusal(path: Path, kind: str) -> GistillError:
    return GistillError(f"{path}: it is {_REFUSED[kind]}.")


def _zipped(path: Path) -> Reader | None:
    from gistill.files.readers.archives import Archive

    archive = Archive(path)
    kind = archive.read("mimetype") if "mimetype" in archive.names else b""
    if "xl/workbook.xml" in archive.names or b"spreadsheet" in kind:
        return None
    if "META-INF/container.xml" in archive.names:
        return _BOOK
    if kind or "_rels/.rels" in archive.names:
        return _OFFICE
    raise _refusal(path, ".zip")


def _by_start(path: Path) -> Reader | None:
    lines = first_lines(path, 60, stripped=False)
    head, first = "\n".join(lines).lstrip() + "\n", "".join(lines[:1]).strip()
    if head[0] == "<":
        if re.match(_PROLOGUE + r"<(?:!doctype html|html|head|body|meta)\b", head):
            return _PAGE
        if re.match(_PROLOGUE + r"<(?:tt:)?tt\s[^<>]*xmlns", head):
            return _SUBTITLES
        if root := re.match(_PROLOGUE + r"<(?:!doctype )?(?:(svg)|(rss|feed|rdf:RDF))\b|<\?xml", head):
            raise _refusal(path, ".svg" if root[1] else ".rss" if root[2] else ".xml")
    if head[0] == "{" and re.match(r'\{\s*"cells"\s*:\s*\[\s*\{', head):
        return _NOTEBOOK
    if head.startswith(("WEBVTT", "[Script Info]")) or ("-->" in head and re.match(_FIRST_CUE, head)):
        return _SUBTITLES
    # Headers that only programs write: a mail that was pasted with its From and Subject is plain text.
    if ":" in first and re.match(
        rf"(?i)(?:From \S+ .*\n)?{_MAIL_FIELD}*?(?:Message-ID|MIME-Version|Return-Path|Delivered-To):", head
    ):
        return _SAVED_PAGE if re.search(r"Snapshot-Content-Location:|<Saved by", head) else _MAIL
    has_header = _HEADER_LINE.fullmatch(first) and find(re.findall(r"\w+", first), DOCUMENT_NAMES)
    return None if has_header or is_lcsts(path) or holds_json_lines(path) else _plain
