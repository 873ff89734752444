"""Restyling a PowerPoint 97-2003 file for the library. The structures are those of Microsoft's [MS-PPT]."""

import io
import struct
from collections.abc import Iterator

import olefile

Record = tuple[int, memoryview]  # its type and its content

_STREAM = "PowerPoint Document"
_SLIDE, _NOTES, _NOTES_OWNER, _LISTED, _SHOW, _PLACES = 1006, 1008, 1009, 1011, 1017, 6002
_NEW_TEXT, _WIDE_TEXT, _STYLES, _NARROW_TEXT, _LIST = 3999, 4000, 4001, 4008, 4080
_HIDDEN, _ITALIC, _STYLED, _RAISED, _TABS = 0x04, 0x02, 0xFFFF, 0x80000, 0x100000
# The bits of a mask that announce a field, for each field in its order. A field has two bytes, so a colour is twice.
_OF_PARAGRAPH = (0xF, 0x80, 0x10, 0x40, 0x20, 0x20, 0x800, 0x1000, 0x2000, 0x4000, 0x100, 0x400, 0x8000)
_AFTER_TABS = (0x10000, 0xE0000, 0x200000)
_OF_RUN = (_STYLED, 0x10000, 0x200000, 0x400000, 0x800000, 0x20000, 0x40000, 0x40000, _RAISED)


def restyled(content: bytes) -> bytes:
    copy = io.BytesIO(content)
    with olefile.OleFileIO(copy, write_mode=True) as file:
        if file.exists("EncryptedSummary"):
            return content  # for the library to refuse
        stream = memoryview(bytearray(file.openstream(_STREAM).read()))
        length = 0
        for kind, body in _records(stream):
            if kind in (_WIDE_TEXT, _NARROW_TEXT):
                length = len(body) // (2 if kind == _WIDE_TEXT else 1)
            elif kind == _STYLES and length:
                _restyle(body, length)
            elif kind == _NEW_TEXT:
                length = 0
        for kind, body in _hidden(stream):
            if kind in (_WIDE_TEXT, _NARROW_TEXT):
                body[:] = ((b" \0" if kind == _WIDE_TEXT else b" ") * len(body))[: len(body)]
        file.write_stream(_STREAM, bytes(stream))
        return copy.getvalue()


def _records(stream: memoryview) -> Iterator[Record]:
    """At any depth, each before those inside it."""
    at = 0
    while at + 8 <= len(stream):
        version, kind, size = struct.unpack_from("<HHI", stream, at)
        yield kind, stream[at + 8 : at + 8 + size]
        at += 8 if version & 0xF == 0xF else 8 + size


def _hidden(stream: memoryview) -> Iterator[Record]:
    """The records of hidden slides: their own, their notes', and those in the outline."""
    records = list(_records(stream))
    places: dict[int, int] = {}  # a later save overrules an earlier one
    for body in (body for kind, body in records if kind == _PLACES):
        numbers = iter(struct.unpack_from(f"<{len(body) // 4}I", body))
        for entry in numbers:
            places.update(zip(range(entry & 0xFFFFF, (entry & 0xFFFFF) + (entry >> 20)), numbers, strict=False))
    slides = set()
    for listing in (body for kind, body in records if kind == _LIST):
        is_hidden = False
        for kind, body in _records(listing):
            if kind == _LISTED:
                key, slide = struct.unpack_from("<I8xI", body)
                page_kind, page = next(_records(stream[places.get(key, 0) :]))
                own = list(_records(page)) if page_kind == _SLIDE else []
                if is_hidden := any(inner == _SHOW and show[10] & _HIDDEN for inner, show in own):
                    slides.add(slide)
                    yield from own
            elif is_hidden:
                yield kind, body
    for own in (list(_records(body)) for kind, body in records if kind == _NOTES):
        if any(kind == _NOTES_OWNER and struct.unpack_from("<I", body)[0] in slides for kind, body in own):
            yield from own


def _restyle(styles: memoryview, length: int) -> None:
    """The paragraphs' styles come first, then the runs'. Both cover the text and one character more."""
    at = covered = 0
    while covered <= length and at + 10 <= len(styles):
        count, mask = struct.unpack_from("<I2xI", styles, at)
        at, covered = at + 10 + _size(mask, _OF_PARAGRAPH), covered + count
        at += (2 + 4 * struct.unpack_from("<H", styles, at)[0] if mask & _TABS else 0) + _size(mask, _AFTER_TABS)
    while at + 8 <= len(styles):
        (mask,) = struct.unpack_from("<I", styles, at + 4)
        start, end = at + 8, at + 8 + _size(mask, _OF_RUN)
        if end > len(styles):
            break
        is_raised = bool(mask & _RAISED) and struct.unpack_from("<h", styles, end - 2)[0] > 0
        if is_raised and not mask & _STYLED:  # the field of the rise makes room for that of the style
            styles[start:end] = b"\0\0" + bytes(styles[start : end - 2])
            mask = mask & ~_RAISED | _ITALIC
        if mask & _STYLED:
            struct.pack_into("<IB", styles, at + 4, mask | _ITALIC, styles[start] & ~_ITALIC | _ITALIC * is_raised)
        at = end


def _size(mask: int, fields: tuple[int, ...]) -> int:
    return 2 * sum(bool(mask & bits) for bits in fields)
