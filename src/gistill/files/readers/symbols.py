"""The Symbol font, in which "m" is μ: read as it is stored, 5 μg would be 5 mg."""

import re

_CHARACTERS = {
    **{code: chr(code) for code in range(0x20, 0x40)},
    **dict(zip(b"abcdefghijklmnopqrstuwxyzDFGLPQSWY", "αβχδεφγηιϕκλμνοπθρστυωξψζΔΦΓΛΠΘΣΩΨ", strict=True)),
    **dict(zip(b"-\xa2\xa3\xa5\xae\xb0\xb1\xb3\xb4\xb8\xb9\xbb\xd2\xd3\xd4", "−′≤∞→°±≥×÷≠≈®©™", strict=True)),
}
# Word keeps its codes in the private use area. One that opens a line, before a space, is another font's bullet.
_PRIVATE = re.compile(r"[\uf020-\uf0ff](?:(?<=..)|(?=\S))")


def in_symbol_font(text: str) -> str:
    return re.sub("[ -\xff\uf020-\uf0ff]", _meant, text)


def with_symbols(text: str) -> str:
    return text if text.isascii() else _PRIVATE.sub(_meant, text)


def _meant(code: re.Match[str]) -> str:
    return _CHARACTERS.get(ord(code[0]) & 0xFF, code[0])
