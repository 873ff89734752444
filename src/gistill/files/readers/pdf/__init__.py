"""A PDF's running text: `spans` asks PDFium, `layout` orders each page, and `paragraphs` joins the pages."""

import re
import zlib
from contextlib import closing
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium

from gistill.errors import GistillError
from gistill.files.disk import read_bytes
from gistill.files.limits import check_document_size
from gistill.files.readers.pdf.layout import lines_of
from gistill.files.readers.pdf.paragraphs import pieces_of, title_key
from gistill.files.readers.pdf.spans import spans_of
from gistill.files.readers.pieces import document_of
from gistill.files.records import Document

_STAMP = 80  # characters that a scanner or a court may print on a scanned page
_COVERED_BOOK = 10  # pages
_UNNAMED = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
# A stream that says no more of itself than its length and packing is ink or a font, and no picture.
_PACKED_INK = re.compile(
    rb"<<(?:\s*/Length[1-3]? \d+(?: \d+ R)?|\s*/Filter\s*\[?\s*/FlateDecode\s*\]?){2,5}\s*>>\s*stream\r?\n"
)
_INK_CHECKED = 1 << 20  # bytes of each


def read(path: Path) -> Document:
    content = read_bytes(path)
    pages, pictures, scans, characters = [], [], [], 0
    with closing(_opened(content, path)) as file:
        for number, page in enumerate(file, 1):
            with closing(page), closing(page.get_textpage()) as text:
                characters += text.count_chars()
                check_document_size(characters, path)
                spans = spans_of(text)
                words = "".join(span.text for span in spans)
                if len(words) > _STAMP and len(_UNNAMED.findall(words)) * 2 > len(words):
                    raise GistillError(f"{path}: the fonts of page {number} hide its text. Run it through OCR first.")
                if len(words) <= _STAMP and _is_picture(page):
                    pictures.append(number)
                    scans += [number] * _looks_printed(page)
                pages.append(lines_of(spans))
        titles = {title_key(entry.get_title()): entry.level + 1 for entry in file.get_toc()}
    if not any(pages):
        raise GistillError(f"{path}: no text found. If it is a scan, run it through OCR first.")
    if _has_broken_ink(content):
        raise GistillError(f"{path}: a page is damaged, so it cannot be read whole. Save or download it again.")
    return document_of(path, pieces_of(pages, titles), _about_pictures(pictures, scans, len(pages), path))


def _opened(content: bytes, path: Path) -> Any:
    try:
        file = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise GistillError(f"{path}: it is locked with a password. Save a copy without one.") from error
        raise
    # PDFium mends a file that was cut short, and shows the lost pages as blank.
    if content.rfind(b"%%EOF") < content.rfind(b"endobj"):
        file.close()
        raise GistillError(f"{path}: its end is missing, so it cannot be read whole. Save or download it again.")
    return file


def _is_picture(page: Any) -> bool:
    bounds = (image.get_bounds() for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
    width, height = page.get_size()
    return sum((right - left) * (top - bottom) for left, bottom, right, top in bounds) > width * height / 2


def _looks_printed(page: Any) -> bool:
    """Mostly paper, with some ink, as no photograph is."""
    shades = page.render(400 / max(page.get_size()), grayscale=True).to_numpy()
    return bool(0.6 < (shades > 200).mean() < 0.99)


def _about_pictures(pictures: list[int], scans: list[int], pages: int, path: Path) -> str | None:
    """A scanned page is text that would be lost. A cover or a photograph is not."""
    inside = [number for number in pictures if number > 1]
    if pages >= _COVERED_BOOK:
        scans = [number for number in scans if 1 < number < pages]
    if lost := scans or (inside if len(inside) * 4 >= pages else []):
        raise GistillError(f"{path}: no text found on {_named(lost)}, only a scan. Run the file through OCR first.")
    return f"{path}: only a picture, which is not read, is on {_named(pictures)}." if pictures else None


def _named(numbers: list[int]) -> str:
    return f"page{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:8]))}{', ...' * (len(numbers) > 8)}"


def _has_broken_ink(content: bytes) -> bool:
    """PDFium shows as much of a page as unpacks, without a word."""
    if b"/Encrypt" in content:
        return False
    for stream in (found for found in _PACKED_INK.finditer(content) if b"Flate" in found[0]):
        packed = content[stream.end() : content.find(b"endstream", stream.end())]
        try:
            zlib.decompressobj().decompress(packed.rstrip(b"\r\n"), _INK_CHECKED)
        except zlib.error:
            return True
    return False
