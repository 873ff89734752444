"""Turning bytes into text, whole or line by line."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from gistill.errors import GistillError
from gistill.files import limits
from gistill.files.disk import open_bytes, read_bytes

# Those that people's programs write. Among all that it knows, the library takes a few words for DOS or Mac text.
USUAL = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5hkscs", "cp932", "cp1252")
# It takes a sentence to tell these from Windows-1252.
OTHERS = ("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "koi8-r", "euc-jp", "cp949", "cp874")
SENTENCE_BYTES = 40
# What a page, a mail or a server means by these names, as browsers read them.
MEANT = {"gb2312": "gb18030", "gbk": "gb18030", "iso-8859-1": "cp1252", "us-ascii": "cp1252", "shift_jis": "cp932"}
BLOCK_BYTES = 1 << 18


def encoding_of(content: bytes, place: object) -> str:
    """`content` may end inside a character."""
    if _is_utf8(content):  # which spares nearly every run the library's import
        return "utf-8"
    import chardet

    # The library judges by the first 16 kB, which long stretches of ASCII must not fill.
    sample = re.sub(rb"([\t-~]{16})[\t-~]+([\t-~]{16})", rb"\1 \2", content)
    encodings = USUAL if len(content) < SENTENCE_BYTES else USUAL + OTHERS
    found = chardet.detect(sample, include_encodings=encodings, compat_names=False)
    if not found["encoding"]:
        raise _not_text(place)
    return found["encoding"]


def _is_utf8(content: bytes) -> bool:
    """With a few damaged bytes it still is, and they are reported rather than all of it garbled."""
    text = content.decode(errors="replace")
    damaged = text.count("\ufffd") - content.count("\ufffd".encode())
    if damaged and damaged * 5 > len(text) - len(text.encode("ascii", "ignore")):
        return False
    return content.count(0) <= len(content) / 20  # more than a stray one, and it is UTF-16 or no text


def _not_text(place: object) -> GistillError:
    return GistillError(f"{place}: not text, or text with damaged bytes. Save it again as UTF-8.")


def decode(content: bytes, place: object, declared: str | None = None) -> str:
    """`declared` is the encoding that its sender names, which counts if the bytes bear it out."""
    if declared and (content.isascii() or not _is_utf8(content)):
        with suppress(LookupError, ValueError):
            return content.decode(MEANT.get(declared, declared)).removeprefix("\ufeff")
    try:
        return content.decode(encoding_of(content, place)).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise _not_text(place) from error


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def read_lines(path: Path) -> Iterator[str]:
    """Stream the lines with their ends. Bytes that do not decode become lone surrogates."""
    rest = ""
    for block in _text_blocks(path):
        # The last line waits for the next block, even if it ends in "\r": a "\n" may follow.
        *lines, rest = io.StringIO(rest + block, newline="").readlines() or [""]
        yield from (line.removeprefix("\ufeff") for line in lines)
        if len(rest) > limits.MAX_LINE_CHARS:
            raise GistillError(
                f"{path}: a line is over the limit of {limits.MAX_LINE_CHARS:,} characters. "
                "Put one record on each line."
            )
    if rest:
        yield rest.removeprefix("\ufeff")


def first_lines(path: Path, count: int, stripped: bool = True) -> list[str]:
    """The first lines that are not blank, to tell a format by."""
    head = "".join(islice(_text_blocks(path), 1))
    lines = islice(filter(str.strip, io.StringIO(head.removeprefix("\ufeff"), newline=None)), count)
    return [line.strip() if stripped else line.rstrip() for line in lines]


def _text_blocks(path: Path) -> Iterator[str]:
    with open_bytes(path) as stream:
        # A file may be ASCII for a long way, which says nothing about the rest.
        while (block := stream.read(BLOCK_BYTES)) and block.isascii() and 0 not in block:
            yield block.decode("ascii")
        block += stream.read(BLOCK_BYTES)
        decoder = codecs.getincrementaldecoder(encoding_of(block, path))("surrogateescape")
        while block:
            yield decoder.decode(block)
            block = stream.read(BLOCK_BYTES)
        yield decoder.decode(b"", final=True)
