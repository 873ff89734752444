"""The running text of a PDF: no running heads, no page numbers, paragraphs and split words whole again."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import median, median_low, quantiles
from typing import Any

import pypdfium2 as pdfium

from gistill.errors import GistillError
from gistill.files.disk import read_bytes
from gistill.files.extraction import join_paragraphs
from gistill.files.limits import check_document_size

# PDFium gives a hyphen that ends a line as one of these two characters, with no line end after it.
LINE = re.compile(r"[^\s\x02\ufffe][^\r\n\x02\ufffe]*[\x02\ufffe]?")
SPLIT_WORD = re.compile(r"\b(\w+)[-\xad]\n(\w+)")
PAGE_NUMBER = re.compile(r"\W*(page |第 ?)?#( ?(of|/) ?#| ?页)?\W*", re.IGNORECASE)
SPELLING = str.maketrans(
    dict.fromkeys(map(chr, range(32)), " ")  # symbols that the font does not name
    | {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\x02": "-", "\ufffe": "-"}
)
MARGIN_LINES = 2


@dataclass(frozen=True)
class Line:
    text: str
    left: float  # in points, from the page's lower left corner
    right: float
    bottom: float
    height: float

    @property
    def pattern(self) -> str:
        """The same for a running head on every page."""
        return re.sub(r"\d+", "#", self.text)


def pdf_text(path: Path) -> str:
    pages: list[list[Line]] = []
    characters = 0
    with closing(pdfium.PdfDocument(read_bytes(path))) as document:
        for page in document:
            with closing(page), closing(page.get_textpage()) as text:
                characters += text.count_chars()
                check_document_size(characters, path)
                pages.append(list(_lines(text, pdfium.raw)))
    lines = _without_running_heads(pages) or [line for page in pages for line in page]
    if not lines:
        raise GistillError(f"{path}: no text found. If it is a scan, run it through OCR first.")
    paragraphs = list(_paragraphs(lines))
    compounds = set(re.findall(r"\b\w+-\w+", " ".join(paragraphs).lower()))

    def mend(split: re.Match[str]) -> str:
        """The hyphen stays in "Anglo-Saxon" and "COVID-19", and in a compound that occurs elsewhere."""
        compound = f"{split[1]}-{split[2]}"
        is_one_word = split[1].isalpha() and split[2][0].islower() and compound.lower() not in compounds
        return split[1] + split[2] if is_one_word else compound

    return join_paragraphs(SPLIT_WORD.sub(mend, paragraph) for paragraph in paragraphs)


def _lines(page: Any, raw: Any) -> Iterator[Line]:
    for match in LINE.finditer(page.get_text_range()):
        text = match[0].rstrip()
        first, middle, last = (
            page.get_charbox(max(0, raw.FPDFText_GetCharIndexFromTextIndex(page, match.start() + offset)), loose=True)
            for offset in (0, len(text[: len(text) // 2 + 1].rstrip()) - 1, len(text) - 1)
        )
        # The median, since a bullet or a footnote mark has a size and a height of its own.
        bottom = median(box[1] for box in (first, middle, last))
        height = median(box[3] - box[1] for box in (first, middle, last))
        yield Line(text.translate(SPELLING), first[0], last[2], bottom, max(height, 1))


def _without_running_heads(pages: list[list[Line]]) -> list[Line]:
    margins = []
    for lines in pages:
        ordered = sorted(lines, key=lambda line: line.bottom)
        margins.append({*ordered[:MARGIN_LINES], *ordered[-MARGIN_LINES:]})
    repeats = Counter(key for margin in margins for key in {(line.pattern, round(line.bottom)) for line in margin})
    often = max(2, len(pages) / 3)  # left and right pages may have different heads
    return [
        line
        for page, margin in zip(pages, margins, strict=True)
        for line in page
        if line not in margin
        or not (repeats[line.pattern, round(line.bottom)] >= often or PAGE_NUMBER.fullmatch(line.pattern))
    ]


def _paragraphs(lines: list[Line]) -> Iterator[str]:
    """A paragraph ends before a wide gap, an indent or another size of type, and after a short line."""
    drops = [(above.bottom - below.bottom) / below.height for above, below in pairwise(lines)]
    leading = median_low([drop for drop in drops if drop > 0.5] or [0])  # in heights of the type
    widths = [line.right - line.left for line in lines]
    full = quantiles(widths * 2, n=4)[2]
    paragraph = [lines[0].text]
    for (above, below), drop in zip(pairwise(lines), drops, strict=True):
        indented = drop > 0 and 0.8 * below.height < below.left - above.left and above.text.endswith((".", "。"))
        short = above.right - above.left < 0.7 * full and not below.text[0].islower()
        resized = abs(above.height - below.height) > 0.15 * below.height
        if (drop > 1.3 * leading or indented or short or resized) and not above.text.endswith("-"):
            yield "\n".join(paragraph)
            paragraph = []
        paragraph.append(below.text)
    yield "\n".join(paragraph)
