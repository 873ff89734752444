"""Restyling a Word 97-2003 file for the library. The structures are those of Microsoft's [MS-DOC]."""

import io
import struct

import olefile

# A property is two bytes of code, and its operand.
_ITALIC, _STRUCK, _HIDDEN, _POSITION, _OUTLINED = b"\x36\x08", b"\x37\x08", b"\x3c\x08", b"\x48\x2a", b"\x38\x08"
_RESTYLED = {
    **{_ITALIC + on: _OUTLINED + on for on in (b"\x01", b"\x81")},
    **{_HIDDEN + on: _STRUCK + on for on in (b"\x00", b"\x01", b"\x81")},
    _POSITION + b"\x01": _ITALIC + b"\x01",
}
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
        _restyle(table, start, start + size)
        start, size = struct.unpack_from("<II", main, _CHARACTER_PAGES)
        pages = max(size - 4, 0) // 8
        for number in struct.unpack_from(f"<{pages}I", table, start + 4 * (pages + 1)):
            page = (number & 0x3FFFFF) * _PAGE
            runs = main[page + _PAGE - 1]
            _restyle(main, page + 5 * runs + 4, page + _PAGE - 1)  # past the runs' offsets
        file.write_stream("WordDocument", bytes(main))
        file.write_stream(table_name, bytes(table))
        return copy.getvalue()


def _restyle(stream: bytearray, start: int, end: int) -> None:
    for old, new in _RESTYLED.items():
        stream[start:end] = stream[start:end].replace(old, new)
