"""A document's language, blocks and sentences."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from gistill.text.asides import find_asides, find_code
from gistill.text.blocks import Block, Part
from gistill.text.datelines import dateline_length
from gistill.text.languages import language_of
from gistill.text.lines import Line, lines_of
from gistill.text.markers import find_marked_headings, find_numbered, find_plain_headings
from gistill.text.pieces import is_overlong, pieces
from gistill.text.references import find_references
from gistill.text.sentences import sentences_between
from gistill.text.tables import find_tables
from gistill.text.turns import extend_turns, find_turns
from gistill.text.wrapping import LINKING_WORDS, is_finished, is_wide, unwrap


class Placed(NamedTuple):
    start: int
    end: int
    text: str  # on one line, without a marker, a speaker's label or a dateline
    block: int
    speaker: str


class Outline(NamedTuple):
    language: str  # an ISO 639-1 code, or "und"
    blocks: list[Block]
    sentences: list[Placed]  # of every block, whatever its kind
    mails: Sequence[tuple[int, int]] = ()  # the spans of a thread's mails, oldest first


def outline(part: Part) -> Outline:
    text = part.text
    lines = lines_of(text, part.blocks)
    _find_structure(text, lines)
    language = language_of(text)
    blocks: list[Block] = []
    sentences: list[Placed] = []
    for first, last, opens in _paragraphs(lines):
        if opens:
            blocks.append(Block(first.kind or "paragraph", first.start, last.end, first.level))
        else:
            blocks[-1] = Block(blocks[-1].kind, blocks[-1].start, last.end, blocks[-1].level)
        number = len(blocks) - 1
        for start, end, sentence in _sentences(text, first, last, language):
            sentences.append(Placed(start, end, sentence, number, first.speaker))
    return Outline(language, blocks, sentences)


def _find_structure(text: str, lines: Sequence[Line]) -> None:
    """The surest signs come first, as each finder leaves alone the lines that an earlier one took."""
    find_code(text, lines)
    find_marked_headings(lines)
    find_asides(lines)
    find_references(lines)
    find_turns(lines)
    find_tables(lines)
    find_numbered(text, lines)
    extend_turns(lines)
    _join_unpunctuated(lines)
    find_plain_headings(lines)


def _join_unpunctuated(lines: Sequence[Line]) -> None:
    """Many short lines without a stop are one stretch of speech, if they break in mid-phrase as captions do."""
    for speaker, group in groupby(lines, lambda line: _is_unpunctuated(line) and (line.speaker,)):
        if not speaker or len(run := list(group)) < 8:
            continue
        texts = [line.text for line in run[:200]]
        if is_wide(texts[0][0]):
            flows = len(run) >= 20 and sum(map(len, texts)) >= 6 * len(texts)
        else:
            cut = sum(text.rpartition(" ")[2].lower() in LINKING_WORDS for text in texts)
            lower = sum(text[0].islower() for text in texts)
            flows = sum(text.count(" ") for text in texts) >= 2 * len(texts) and (
                lower * 2 > len(texts) or cut * 12 > len(texts)
            )
        if flows:
            for line in run[1:]:
                line.wrapped = line.wrapped or not line.mark


def _is_unpunctuated(line: Line) -> bool:
    return line.text[-1] != "." and line.kind in (None, "turn") and len(line.text) < 120 and not is_finished(line.text)


def _paragraphs(lines: Sequence[Line]) -> Iterator[tuple[Line, Line, bool]]:
    """The first and last line of each stretch that only hard wraps break, and whether it opens a block."""
    if not lines:
        return
    first = last = lines[0]
    opens = True
    for line in lines[1:]:
        flows = line.kind == first.kind or (line.kind is None and first.kind in ("item", "turn"))
        if not (line.wrapped and flows):
            yield first, last, opens
            first, opens = line, not (line.attached and line.kind == first.kind)
        last = line
    yield first, last, opens


def _sentences(text: str, first: Line, last: Line, language: str) -> Iterator[tuple[int, int, str]]:
    start, end = first.start + first.mark, last.end - last.tail
    if first.kind is None and (size := dateline_length(text[start : min(start + 90, end)])) < end - start:
        start += size
    if start >= end or text[start:end].isspace():
        return
    found = sentences_between(text, start, end, language)
    for start, end, sentence in found:
        if is_overlong(sentence):
            for left, right in pieces(text, start, end):
                yield left, right, unwrap(text[left:right])
        else:
            yield start, end, sentence
