"""Restyling an RTF file for the library, and checking that it has its end."""

import re
from pathlib import Path

from gistill.errors import GistillError
from gistill.files.readers.raised import LEAST_RISE
from gistill.files.readers.symbols import in_symbol_font

# An escaped character comes first, so that "\\v" stays text. \ai, for italics in Arabic, stands for nothing.
_RESTYLED = {b"i": b"ai", b"super": b"i", b"nosupersub": b"i0", b"sub": b"i0"}
_RESTYLED |= dict.fromkeys((b"v", b"deleted", b"striked"), b"strike")
_RESTYLED |= {b"up%d" % rise: b"i" for rise in range(LEAST_RISE, 40)} | {b"up0": b"i0"}
_CONTROL = re.compile(rb"\\[\\{}]|\\(%s)(?![a-zA-Z])" % b"|".join(sorted(_RESTYLED)[::-1]))
_SYMBOL_FONT = re.compile(rb"\\f(\d+)(?:\s*\\\w+|\s*\{[^{}]*\}){0,12}+\s*Symbol;")
_IN_FONT = rb"(\\f(?:%s)\b(?:\s*\\(?!f\d|u-?\d|plain|par\b)[a-z]+-?\d*){0,30}+ ?+)((?:[^\\{};]|\\'[0-9a-f]{2})++)(?!;)"


def restyled(content: bytes, path: Path) -> bytes:
    bare = re.sub(rb"\\[\\{}]", b"", content)
    # Raw bytes of a picture may hold any braces.
    is_whole = bare.rstrip(b"\0 \r\n").endswith(b"}") if b"\\bin" in bare else bare.count(b"{") <= bare.count(b"}")
    if not is_whole:
        raise GistillError(f"{path}: its end is missing, so it cannot be read whole. Save or download it again.")
    if fonts := _SYMBOL_FONT.findall(content):
        content = re.sub(_IN_FONT % b"|".join(fonts[:4]), _in_symbol_font, content)
    return _CONTROL.sub(lambda word: b"\\" + _RESTYLED[word[1]] if word[1] else word[0], content)


def _in_symbol_font(run: re.Match[bytes]) -> bytes:
    text = re.sub(r"\\'(..)|[\r\n]", lambda code: chr(int(code[1], 16)) if code[1] else "", run[2].decode("latin-1"))
    return run[1] + b"{\\uc0%s}" % b"".join(b"\\u%d " % ord(character) for character in in_symbol_font(text))
