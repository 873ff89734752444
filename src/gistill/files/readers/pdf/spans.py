"""What PDFium knows of a page: stretches of text on one baseline, with their places and sizes."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from ctypes import PYFUNCTYPE, byref, c_double, c_int, cast, create_string_buffer
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import pypdfium2.raw as raw

Face = Literal["plain", "bold", "fixed"]

GAP = 0.9  # in ems: wider than a space, and no wider than a gutter

# A place is asked for once a token, which is several times quicker than once a character.
_TOKEN = re.compile(r"[^\W\d]+|\d+|\S")
# Without the check of their arguments' types, which takes longer than the calls do.
_ORIGIN, _BOX, _MATRIX, _IS_GENERATED = (
    cast(getattr(raw, f"FPDFText_{name}"), PYFUNCTYPE(c_int))
    for name in ("GetCharOrigin", "GetLooseCharBox", "GetMatrix", "IsGenerated")
)
_FIXED = re.compile(rb"Mono(?!type)|Courier|Consolas|Menlo|CMTT|SFTT|MonL|Inconsolata")
_BOLD = re.compile(rb"Bold|Black|Heavy|-Medi\b|CMBX|SFBX|SimHei")
_PAIRED = re.compile("[\U00010000-\U0010ffff]")
# Fonts that draw a character and its radical alike often name the radical. Unicode maps only Kangxi's back.
_RADICALS = "⺟⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳"
_CHARACTERS = "母民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟"
_SPELLING = str.maketrans(
    dict.fromkeys(map(chr, range(32)), " ")  # symbols that the font does not name
    | {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in (*range(0x2F00, 0x2FD6), *range(0xFB00, 0xFB07))}
    | dict(zip(_RADICALS, _CHARACTERS, strict=True))
    | {"\x02": "-", "\ufffe": "-", "\uf0b7": "•", "\uf0a7": "•"}  # the first two are hyphens at a line's end
)
_MISSPELLED = re.compile(f"[{''.join(map(chr, _SPELLING))}]")


@dataclass(slots=True)
class Span:
    """In points, on the page turned so that most of its text is upright. Higher on the page is a greater baseline."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    spaced: bool = False  # a space is before it
    upright: bool = True
    face: Face = "plain"


def spelled(text: str) -> str:
    return text.translate(_SPELLING) if _MISSPELLED.search(text) else text


def spans_of(page: Any) -> list[Span]:
    """In the order in which they are drawn."""
    text = page.get_text_range(errors="replace")
    units = text.encode("utf-16-le")
    text = _PAIRED.sub("xx", text)  # PDFium counts UTF-16 units
    glyphs = _Glyphs(page, len(text))
    spans: list[Span] = []
    span, start, end, after_number = None, 0, 0, False

    def close(span: Span) -> None:
        span.text = units[2 * start : 2 * end].decode("utf-16-le", "replace").replace("\r\n", "")
        if end - start > 3:  # a bullet or a large initial has a size of its own
            middle = (start + end) // 2
            middle -= text[middle].isspace()
            span.size = glyphs.size_and_turn(middle)[0] or span.size
            if (face := glyphs.face(middle)) != "plain" and face == glyphs.face(start) == glyphs.face(end - 1):
                span.face = face
        spans.append(span)

    for first, last, left, right, baseline in glyphs.tokens(text):
        if span:
            gap = (left - span.right) / span.size
            on_line = abs(baseline - span.baseline) < 0.12 * span.size and -1 < gap < GAP
            if (on_line and not after_number) or (not span.upright and glyphs.size_and_turn(first)[1] != glyphs.turn):
                span.right, end = right, last
                continue
            close(span)
        size, turn = glyphs.size_and_turn(first)
        # A number that opens a line stands alone, since it may be the line's number.
        after_number = text[first].isdigit() and text[last : last + 1] == " " and not (span and on_line)
        span = Span("", left, right, baseline, size or 1, text[first - 1 : first] == " ", turn == glyphs.turn)
        start, end = first, last
    if span:
        close(span)
    return spans


@lru_cache(256)
def _face_of(font: bytes) -> Face:
    return "fixed" if _FIXED.search(font) else "bold" if _BOLD.search(font) else "plain"


class _Glyphs:
    def __init__(self, page: Any, length: int) -> None:
        self.page = page.raw
        self.skips = length != page.count_chars()  # some characters are not in the text
        self.x, self.y, self.box, self.matrix = c_double(), c_double(), raw.FS_RECTF(), raw.FS_MATRIX()
        self.to_x, self.to_y, self.to_box, self.to_matrix = map(byref, (self.x, self.y, self.box, self.matrix))
        self.font = create_string_buffer(128)
        samples = (self.size_and_turn(at) for at in range(0, length, length // 40 + 1))
        turns = Counter(turn for size, turn in samples if size)
        self.turn = max(turns, key=lambda turn: turns[turn], default=0)

    def size_and_turn(self, at: int) -> tuple[float, int]:
        """The turn is in eighths of a circle. A space that PDFium made up has no size."""
        at = self._index(at)
        if _IS_GENERATED(self.page, at) or not _MATRIX(self.page, at, self.to_matrix):
            return 0, 0
        a, b = self.matrix.a, self.matrix.b
        scale = abs(a * self.matrix.d - b * self.matrix.c) / (math.hypot(a, b) or 1)
        size, angle = raw.FPDFText_GetFontSize(self.page, at) * scale, math.atan2(b, a)
        return (abs(size), (round(angle * 4 / math.pi) + 4 * (size < 0)) % 8) if math.isfinite(size + angle) else (0, 0)

    def face(self, at: int) -> Face:
        size = raw.FPDFText_GetFontInfo(self.page, self._index(at), self.font, len(self.font), None)
        return _face_of(self.font.value if 0 < size <= len(self.font) else b"")

    def tokens(self, text: str) -> Iterator[tuple[int, int, float, float, float]]:
        """Each one's offsets, ends and baseline. One that is partly raised comes a character at a time."""
        depths = set[int]()  # how far below its baseline a character's box has been seen to reach
        for token in _TOKEN.finditer(text):
            first, end = token.span()
            left, right, baseline, bottom = self._place(first, end - 1)
            if end - first > 1 and (depth := round(4 * (baseline - bottom))) not in depths:
                if abs(self._place(end - 1, end - 1)[2] - baseline) > 0.5:
                    yield from ((at, at + 1, *self._place(at, at)[:3]) for at in range(first, end))
                    continue
                depths.add(depth)
            yield first, end, left, right, baseline

    def _place(self, first: int, last: int) -> tuple[float, float, float, float]:
        """The left end and baseline are the first character's, the right end and bottom the last one's."""
        if self.skips:
            first, last = self._index(first), self._index(last)
        _ORIGIN(self.page, first, self.to_x, self.to_y)
        _BOX(self.page, last, self.to_box)
        x, y, box = self.x.value, self.y.value, self.box
        match self.turn:
            case 2:
                return y, box.top, -x, -box.right
            case 4:
                return -x, -box.left, -y, -box.top
            case 6:
                return -y, -box.bottom, x, box.left
        return x, box.right, y, box.bottom

    def _index(self, at: int) -> int:
        return max(raw.FPDFText_GetCharIndexFromTextIndex(self.page, at), 0) if self.skips else at
