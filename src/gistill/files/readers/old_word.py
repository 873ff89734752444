"""Restyling a Word 97-2003 file for the library. The structures are those of Microsoft's [MS-DOC]."""

import io
import struct

import olefile

from gistill.files.readers.raised import LEAST_RISE

# A property is two bytes of code, and its operand.
_ITALIC, _STRUCK, _HIDDEN, _POSITION, _OUTLINED = b"\x36\x08", b"\x37\x08", b"\x3c\x08", b"\x48\x2a", b"\x38\x08"
_DELETED, _STRUCK_TWICE, _RISE, _ON = b"\x00\x08", b"\x53\x2a", b"\x45\x48", (b"\x01", b"\x81")
_RESTYLED = {
    **{_ITALIC + on: _OUTLINED + on for on in _ON},
    **{_HIDDEN + on: _STRUCK + on for on in _ON},
    _POSITION + b"\x01": _ITALIC + b"\x01",
}
_RESTYLED_IN_RUNS = _RESTYLED | {code + on: _STRUCK + b"\x01" for code in (_DELETED, _STRUCK_TWICE) for on in _ON}
_RESTYLED_IN_RUNS |= {_RISE + bytes([rise, 0]): _ITALIC + b"\x01" for rise in range(LEAST_RISE, 40)}
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, None, 3)  # by the code's top three bits; None if the operand gives its own
_FLAGS, _ENCRYPTED, _SECOND_TABLE = 0x0A, 0x0100, 0x0200
_STYLE_SHEET, _CHARACTER_PAGES = 0xA2, 0xFA  # where the header has each one's offset and size
_WORD_97, _PAGE = 0xC1, 512


def restyled(content: bytes) -> bytes:
    copy = io.BytesIO(content)
    with olefile.OleFileIO(copy, write_mode=True) as file:
        main = bytearray(file.openstream("WordDocument").read())
        (version,), (flags,) = struct.unpack_from("<H", main, 2), struct.unpack_from("<H", main, _FLAGS)
        if flags & _ENCRYPTED or version < _WORD_97 - 1:
            return content  # for the library to refuse
        table_name = "1Table" if flags & _SECOND_TABLE else "0Table"
        table = bytearray(file.openstream(table_name).read())
        start, size = struct.unpack_from("<II", main, _STYLE_SHEET)
        for old, new in _RESTYLED.items():
            table[start : start + size] = table[start : start + size].replace(old, new)
        start, size = struct.unpack_from("<II", main, _CHARACTER_PAGES)
        pages = max(size - 4, 0) // 8
        for number in struct.unpack_from(f"<{pages}I", table, start + 4 * (pages + 1)):
            page = (number & 0x3FFFFF) * _PAGE
            runs = main[page + _PAGE - 1]
            for offset in set(main[page + 4 * (runs + 1) : page + 5 * runs + 4]) - {0}:
                _restyle_run(main, page + 2 * offset)
        file.write_stream("WordDocument", bytes(main))
        file.write_stream(table_name, bytes(table))
        return copy.getvalue()


def _restyle_run(stream: bytearray, start: int) -> None:
    at, end = start + 1, start + 1 + stream[start]
    new = b""
    while at + 3 <= end:
        old = bytes(stream[at : min(at + 2 + (_OPERAND_SIZES[stream[at + 1] >> 5] or 1 + stream[at + 2]), end)])
        new += _RESTYLED_IN_RUNS.get(old, old)
        at += len(old)
    stream[start : start + 1 + len(new)] = bytes([len(new)]) + new
