"""Subtitles and a meeting's captions as running speech, a turn for each speaker."""

import html
import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from gistill.errors import GistillError
from gistill.files.decoding import read_text
from gistill.files.readers.pieces import Piece, document_of
from gistill.files.records import Document
from gistill.text.wrapping import is_finished

_TIME = r"(?:\d+:)?\d+:\d+[.,]\d+"
# Of SubRip and WebVTT, of YouTube's SBV, and of Whisper, which sets the words on the same line.
_TIMING = re.compile(rf"^[ \t]*(\[)?({_TIME})(?:[ \t]*-->[ \t]*|,)({_TIME})(?(1)\]|.*)", re.MULTILINE)
_NEXT_NUMBER = re.compile(r"\n[ \t]*\d+[ \t]*\n\s*\Z")
# A note, a style sheet, or the next cue's name.
_UNSPOKEN = re.compile(r"\n[ \t]*\n(?:(?:NOTE|STYLE|REGION)\b(?:.|\n(?![ \t]*\n))*|.+\n\Z)")
_TAG = re.compile(r"(?i)<rt>[^<]*|</?(?:[bcisuv]|font|lang|ruby|rt|span)(?:[.\s][^<>]*)?>|<\d[\d:.]+>|\{\\[^{}]*\}")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s++([^<>]+)>")
_BRACKETED_VOICE = re.compile(r"^[ \t]*\[([^\[\]<>]{1,40})\][:：]", re.MULTILINE)
_LABEL = re.compile(r"([^\W\d][^:：.!?。]{0,40}?)(?:: |：)")
_SOUND = re.compile(r"\[[^\[\]]{1,40}\]|^\([^()]{1,40}\)$|\([A-Z ]{3,30}(?:S|ING|TER|USE)\)|[♪♫]")
_NEW_VOICE = re.compile(r"(?:>>|[-–](?!\d))\s*")
_PAUSE_SECONDS, _LONG_PARAGRAPH = 2, 40  # lines


class _Cue(NamedTuple):
    start: float
    end: float
    text: str
    speaker: str = ""


def read(path: Path) -> Document:
    source = read_text(path).replace("\r\n", "\n").replace("\r", "\n").lstrip()
    if source.startswith("<"):
        cues = _timed_text(source)
    else:
        cues = _substation(source) if "\n[Events]" in source else _timed_lines(source, path)
    return document_of(path, _pieces(sorted(cues, key=lambda cue: cue.start)))


def _timed_lines(source: str, path: Path) -> Iterator[_Cue]:
    """pysubs2 would drop a speaker, a line that is a number, and words between braces or angle brackets."""
    timings = list(_TIMING.finditer(source))
    if re.search(r"\d:\d\d.{0,20}-->|-->.{0,20}\d:\d\d", _TIMING.sub("", source)) or (
        source and not (timings or source.startswith("WEBVTT"))
    ):
        raise GistillError(f"{path}: a cue's times are broken, so it cannot be read whole. Export it again.")
    is_numbered = bool(timings) and source[: timings[0].start()].strip().isdigit()
    for timing, following in zip_longest(timings, timings[1:]):
        text = source[timing.end() : following.start()] if following else source[timing.end() :].rstrip()
        text = (_NEXT_NUMBER if is_numbered else _UNSPOKEN).sub("", text)
        voices = ["", *_VOICE.split(_BRACKETED_VOICE.sub(r"<v \1>", text))]
        for speaker, words in zip(voices[::2], voices[1::2], strict=True):
            plain = html.unescape(_TAG.sub("", re.sub(r"(?i)<br ?/?>|\\N\b", "\n", words)))
            yield _Cue(_seconds(timing[2]), _seconds(timing[3]), plain, html.unescape(speaker).strip())


def _seconds(time: str) -> float:
    return sum(float(part) * 60**power for power, part in enumerate(reversed(time.replace(",", ".").split(":"))))


def _substation(source: str) -> Iterator[_Cue]:
    import pysubs2

    for event in pysubs2.SSAFile.from_string(source, "ssa" if "[V4 Styles]" in source else "ass").get_text_events():
        yield _Cue(event.start / 1000, event.end / 1000, event.plaintext, event.name)


def _timed_text(source: str) -> Iterator[_Cue]:
    """TTML is in the order of its speech, and has many ways to tell the time, most of which pysubs2 refuses."""
    from lxml import etree

    root = etree.fromstring(source.encode(), etree.XMLParser(encoding="utf-8", resolve_entities=False))
    etree.strip_elements(root, "{*}metadata", etree.Comment, with_tail=False)
    for line_break in root.iter("{*}br"):
        line_break.text = "\n"
    return (_Cue(0, 0, "".join(paragraph.itertext())) for paragraph in root.iter("{*}p"))


def _pieces(cues: list[_Cue]) -> Iterator[Piece]:
    lines = list(_lines(cues))
    labels = [_LABEL.match(line) for line, *_ in lines]
    # "Remember: ..." is no speaker, unless lines begin that way all through.
    is_labelled = sum(map(bool, labels)) * 8 >= len(lines)
    speaker, said = "", list[str]()
    for (line, name, after_pause), label in zip(lines, labels, strict=True):
        if not name and label and is_labelled and _is_name(label[1]):
            name, opening, line = label[1], label[0], line[label.end() :]
        else:
            opening = f"{name}: "
        is_new = _NEW_VOICE.match(line)
        rests = not speaker and (after_pause or len(said) >= _LONG_PARAGRAPH)
        if said and ((name and name != speaker) or ((is_new or rests) and is_finished(said[-1]))):
            yield Piece("turn" if speaker else "paragraph", "\n".join(said))
            speaker, said = "", []
        said.append(opening * bool(name and name != speaker) + line[is_new.end() if is_new else 0 :])
        speaker = name or speaker
    yield Piece("turn" if speaker else "paragraph", "\n".join(said))


def _is_name(label: str) -> bool:
    words = label.split()
    return len(words) == 1 or (len(words) <= 6 and sum(word.islower() for word in words) * 2 < len(words))


def _lines(cues: list[_Cue]) -> Iterator[tuple[str, str, bool]]:
    """Each line once, though rolling captions show it again; its speaker; and whether a pause comes before it."""
    shown: list[str] = []
    end, speaker = 0.0, ""
    for cue in cues:
        if lines := [text for line in cue.text.split("\n") if (text := _SOUND.sub("", line.strip()).strip())]:
            after_pause = cue.start - end >= _PAUSE_SECONDS
            repeated = max(size for size in range(min(len(lines), 4) + 1) if not size or shown[-size:] == lines[:size])
            for at, line in enumerate(lines[0 if after_pause or cue.speaker != speaker else repeated :]):
                yield line, cue.speaker, after_pause and not at
            shown, end, speaker = lines, cue.end, cue.speaker
