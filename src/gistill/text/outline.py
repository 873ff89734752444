"""A document's language, blocks and sentences."""

from collections.abc import Iterator, Sequence, Set
from itertools import groupby, pairwise
from typing import NamedTuple

from gistill.text.asides import ASIDE_OPENINGS, CAPTION, find_asides, find_code
from gistill.text.blocks import Block, Kind, Part
from gistill.text.datelines import credit_length, dateline_length
from gistill.text.languages import language_of
from gistill.text.lines import Line, Numbered, lines_of, note_quoting, without_quoting
from gistill.text.markers import (
    INLINE_OPENINGS,
    find_marked_headings,
    find_numbered,
    find_plain_headings,
    inline_marker_length,
)
from gistill.text.pieces import LONGEST_PIECE, is_overlong, pieces
from gistill.text.references import find_references, may_be_entry
from gistill.text.sentences import sentences_between
from gistill.text.tables import find_tables, has_touching_figures, is_flattened
from gistill.text.turns import extend_turns, find_turns
from gistill.text.wrapping import LINKING_WORDS, is_finished, is_wide, unwrap

_FEWEST_CAPTIONS = 8
_MAIL_SIGNS = (
    "From:",
    "Subject:",
    "wrote:",
    "---",
    "\n--",
    "Sent from",
    "egards",
    "Von:",
    "écrit",
    "De :",
    "件人",
    "写道",
)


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
    breaks: Set[int] = frozenset()  # the ends of the pieces after which an over-long sentence goes on


def outline(part: Part) -> Outline:
    text = without_quoting(part.text)
    lines = lines_of(text, part.blocks)
    if text is not part.text:
        note_quoting(part.text, lines)
    unusual = [(at, line) for at, line in enumerate(lines) if line.given or not _is_plain(line.text)]
    mails = _find_structure(text, lines, unusual) if unusual else ()
    language = language_of(text)
    hides_blocks = _may_hide_blocks(text)
    blocks: list[Block] = []
    sentences: list[Placed] = []
    breaks: set[int] = set()
    for first, last, opens in _paragraphs(lines):
        kind: Kind = first.kind or "paragraph"
        start = first.start if opens else blocks.pop().start
        found = _sentences(text, first, last, language, breaks)
        if first.kind is None and len(found) > 1 and hides_blocks and _may_hide_blocks(text[first.start : last.end]):
            # A caption or a table that was flattened into a paragraph becomes a block between its two halves.
            runs = [(inner, list(run)) for inner, run in groupby(found, _inner_kind)]
            for (inner, run), (_, following) in pairwise(runs):
                sentences += [Placed(*sentence, len(blocks), "") for sentence in run]
                blocks.append(Block(inner, start, run[-1][1]))
                start = following[0][0] - len(text[run[-1][1] : following[0][0]].lstrip())
            kind, found = runs[-1]
        for left, right, sentence in found:
            sentences.append(Placed(left, right, sentence, len(blocks), first.speaker))
        blocks.append(Block(kind, start, last.end, first.level))
    return Outline(language, blocks, sentences, mails, breaks)


def _mails(lines: Sequence[Line], unusual: Numbered) -> Sequence[tuple[int, int]]:
    if len(lines) < 2:
        return ()
    # Most texts show at a glance that they are no mail, and need not load its patterns.
    text = "\n".join([line.text for _, line in unusual])
    short = any(len(line.text) < 30 and line.text[-1] in ",，：:!-" for line in (lines[0], *lines[-12:]))
    if not (short or text.startswith(("Hi", "Hello", "Dear")) or any(sign in text for sign in _MAIL_SIGNS)):
        return ()
    from gistill.text.mail import find_mails

    return find_mails(lines)


def _may_hide_blocks(text: str) -> bool:
    return "Figure " in text or "Table " in text or has_touching_figures(text)


def _inner_kind(sentence: tuple[int, int, str]) -> Kind:
    text = sentence[2]
    if text.startswith(("Figure ", "Table ")) and ":" in text[:11] and CAPTION.match(text):
        return "aside"
    return "table" if len(text) > 60 and is_flattened(text) else "paragraph"


def _is_plain(text: str) -> bool:
    """Whether a line shows at a glance that it is running text. Most are, and the finders pass them over."""
    if len(text) < 30 or text[-1] not in '.。?!"”' or text.startswith(ASIDE_OPENINGS):
        return False
    opening = text[:70]
    if opening[0] in INLINE_OPENINGS or opening[0] == "第" or not (opening[0].isalpha() or opening[0] in '"“'):
        return False
    if ":" in opening or "：" in opening or "." in opening[:6] or ")" in opening[:5] or may_be_entry(opening):
        return False
    return "\t" not in opening and "  " not in opening and not ("(" in opening and "): " in text[:130])


def _find_structure(text: str, lines: Sequence[Line], unusual: Numbered) -> Sequence[tuple[int, int]]:
    """Returns the mails. The surest signs come first, as each finder leaves the lines that an earlier one took."""
    find_code(text, lines, unusual)
    mails = _mails(lines, unusual)
    find_marked_headings(lines, unusual)
    find_asides(lines, unusual)
    find_references(lines, unusual)
    find_turns(lines, unusual)
    find_tables(lines, unusual)
    find_numbered(text, lines, unusual)
    extend_turns(lines)
    if len(unusual) >= _FEWEST_CAPTIONS:
        _join_unpunctuated(lines)
    find_plain_headings(lines, unusual)
    return mails


def _join_unpunctuated(lines: Sequence[Line]) -> None:
    """Many short lines without a stop are one stretch of speech, if they break in mid-phrase as captions do."""
    for speaker, group in groupby(lines, lambda line: _is_unpunctuated(line) and (line.speaker,)):
        if not speaker or len(run := list(group)) < _FEWEST_CAPTIONS:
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


def _sentences(text: str, first: Line, last: Line, language: str, breaks: set[int]) -> list[tuple[int, int, str]]:
    start, end = first.start + first.mark, last.end - last.tail
    if first.kind in (None, "item") and start < end:
        if (size := dateline_length(text[start : min(start + 90, end)])) < end - start:
            start += size
        if last.text[-1] in ")）】" and (size := credit_length(text[max(end - 60, start) : end])) < end - start:
            end -= size
    if start >= end or text[start:end].isspace():
        return []
    found: list[tuple[int, int, str]] = []
    for left, right, sentence in sentences_between(text, start, end, language):
        size = inline_marker_length(sentence) if found and sentence[0] in INLINE_OPENINGS else 0
        if size and text.startswith(sentence[: size + 1], left):
            left, sentence = left + size, sentence[size:]
        if len(sentence) > LONGEST_PIECE and is_overlong(sentence):
            spans = list(pieces(text, left, right))
            found += [(at, until, unwrap(text[at:until])) for at, until in spans]
            breaks.update(until for _, until in spans[:-1])
        else:
            found.append((left, right, sentence))
    return found
