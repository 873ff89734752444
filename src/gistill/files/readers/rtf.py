"""Restyling an RTF file for the library, and checking that it has its end."""

import re
from pathlib import Path

from gistill.errors import GistillError

# An escaped character comes first, so that "\\v" stays text. \ai, for italics in Arabic, stands for nothing.
_RESTYLED = {b"i": b"ai", b"super": b"i", b"nosupersub": b"i0", b"sub": b"i0"}
_RESTYLED |= dict.fromkeys((b"v", b"deleted", b"striked"), b"strike")
_CONTROL = re.compile(rb"\\[\\{}]|\\(%s)(?![a-zA-Z])" % b"|".join(_RESTYLED))


def restyled(content: bytes, path: Path) -> bytes:
    bare = re.sub(rb"\\[\\{}]", b"", content)
    # Raw bytes of a picture may hold any braces.
    is_whole = bare.rstrip(b"\0 \r\n").endswith(b"}") if b"\\bin" in bare else bare.count(b"{") <= bare.count(b"}")
    if not is_whole:
        raise GistillError(f"{path}: its end is missing, so it cannot be read whole. Save or download it again.")
    return _CONTROL.sub(lambda word: b"\\" + _RESTYLED[word[1]] if word[1] else word[0], content)
