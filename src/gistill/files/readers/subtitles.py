"""Subtitles and a meeting's captions as running speech, a turn for each speaker."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

import pysubs2

from gistill.errors import GistillError
from gistill.files.decoding import read_text
from gistill.files.readers.pieces import Piece, document_of
from gistill.files.records import Document
from gistill.text.wrapping import is_finished

_TIMING = re.compile(r"^[ \t]*(?:\d+:)?\d+:\d+[.,]\d+[ \t]*-->[ \t]*(?:\d+:)?\d+:\d+[.,]\d+.*", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]+)>")
_LABEL = re.compile(r"([^\W\d][^:：.!?。]{0,40}?)(?:: |：)")
_SOUND = re.compile(r"\[[^\[\]]{1,40}\]|^\([^()]{1,40}\)$|[♪♫]|<\d[\d:.]+>")
_NEW_VOICE = re.compile(r"(?:>>|[-–](?!\d))\s*")
_PAUSE_MS, _LONG_PARAGRAPH = 2000, 40  # lines


def read(path: Path) -> Document:
    source = read_text(path).replace("\r\n", "\n").replace("\r", "\n").lstrip()
    if source.startswith("WEBVTT"):
        source = "WEBVTT\n\n" + "\n\n".join(_bare_cues(source, path))
    cues = pysubs2.SSAFile.from_string(source) if source else []
    if any("-->" in cue.text and re.search(r"\d:\d\d", cue.text) for cue in cues):
        raise _broken(path)
    spoken = sorted((cue for cue in cues if not cue.is_comment and not cue.is_drawing), key=lambda cue: cue.start)
    return document_of(path, _pieces(spoken))


def _bare_cues(source: str, path: Path) -> Iterator[str]:
    """The library would take a cue's name, a note and a style sheet for speech, and drop the speaker."""
    for block in source.split("\n\n"):
        if timing := _TIMING.search(block):
            yield _VOICE.sub(r"\1: ", block[timing.start() :])
        elif "-->" in block:
            raise _broken(path)


def _broken(path: Path) -> GistillError:
    return GistillError(f"{path}: a cue's times are broken, so it cannot be read whole. Export it again.")


def _pieces(cues: list[pysubs2.SSAEvent]) -> Iterator[Piece]:
    lines = list(_lines(cues))
    labels = [_LABEL.match(line) for line, _ in lines]
    # "Remember: ..." is no speaker, unless lines begin that way all through.
    is_labelled = sum(map(bool, labels)) * 8 >= len(lines)
    speaker, said = "", list[str]()
    for (line, after_pause), label in zip(lines, labels, strict=True):
        name = label[1] if label and is_labelled and _is_name(label[1]) else ""
        is_new = _NEW_VOICE.match(line)
        rests = not speaker and (after_pause or len(said) >= _LONG_PARAGRAPH)
        if said and ((name and name != speaker) or ((is_new or rests) and is_finished(said[-1]))):
            yield Piece("turn" if speaker else "paragraph", "\n".join(said))
            speaker, said = "", []
        said.append(
            line[label.end() :] if label and name and name == speaker else line[is_new.end() if is_new else 0 :]
        )
        speaker = name or speaker
    yield Piece("turn" if speaker else "paragraph", "\n".join(said))


def _is_name(label: str) -> bool:
    words = label.split()
    return len(words) == 1 or (len(words) <= 6 and sum(word.islower() for word in words) * 2 < len(words))


def _lines(cues: list[pysubs2.SSAEvent]) -> Iterator[tuple[str, bool]]:
    """Each line once, though rolling captions show it again, and whether a pause comes before it."""
    shown: list[str] = []
    end = 0
    for cue in cues:
        lines = [text for line in html.unescape(cue.plaintext).split("\n") if (text := _SOUND.sub("", line).strip())]
        if cue.name and lines:
            lines[0] = f"{cue.name}: {lines[0]}"
        after_pause = cue.start - end >= _PAUSE_MS
        repeated = max(size for size in range(min(len(lines), 4) + 1) if not size or shown[-size:] == lines[:size])
        for at, line in enumerate(lines[0 if after_pause else repeated :]):
            yield line, after_pause and not at
        shown, end = lines or shown, cue.end
