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

# Left to choose among all encodings, the library takes short Chinese for Korean and "ñ" for "ń".
ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "gb18030", "cp1252"]
BLOCK_BYTES = 1 << 18
# Up to a space, mark or line end at a multiple of four bytes, where no character of these encodings is cut.
WHOLE_CHARACTERS = re.compile(rb"(?s)(?:....)*...[\x00-\x2f]|.+")


def encoding_of(content: bytes, place: object) -> str:
    # Zero bytes and their neighbours are rather halves of UTF-16, which can be valid UTF-8 too.
    if not any(byte in content for byte in range(9)):
        with suppress(UnicodeDecodeError):
            content.decode()
            return "utf_8"
    from charset_normalizer import from_bytes

    # Many steps, or the few accents of a long text are missed; no threshold, or odd text is refused.
    match = from_bytes(content, steps=128, threshold=100, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise _not_text(place)
    return match.encoding


def _not_text(place: object) -> GistillError:
    return GistillError(f"{place}: not text in UTF-8, UTF-16, GB18030 or Windows-1252. Save it again as UTF-8.")


def read_text(path: Path) -> str:
    content = read_bytes(path)
    text = content.decode(encoding_of(content, path)).removeprefix("\ufeff")
    if text.count("\0") > len(text) / 20:  # more than a stray one
        raise _not_text(path)
    return text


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


def first_lines(path: Path, count: int) -> list[str]:
    """The first lines that are not blank, stripped, to tell a format by."""
    head = "".join(islice(_text_blocks(path), 1))
    return [line.strip() for line in head.removeprefix("\ufeff").split("\n") if line.strip()][:count]


def _text_blocks(path: Path) -> Iterator[str]:
    with open_bytes(path) as stream:
        # A file may be ASCII for a long way, which says nothing about the rest.
        while (block := stream.read(BLOCK_BYTES)) and block.isascii():
            yield block.decode("ascii")
        block += stream.read(BLOCK_BYTES)
        sample = WHOLE_CHARACTERS.findall(block)[0] if len(block) > BLOCK_BYTES else block
        decoder = codecs.getincrementaldecoder(encoding_of(sample, path))("surrogateescape")
        while block:
            yield decoder.decode(block)
            block = stream.read(BLOCK_BYTES)
        yield decoder.decode(b"", final=True)
