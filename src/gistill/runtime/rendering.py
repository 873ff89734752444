"""A draft's tokens as readable text: what was copied is spelled and spaced as the source has it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from gistill.text.tokens import SENTENCE_ENDS, Tokens, is_cjk, is_word
from gistill.text.vocabulary import LINE, SPECIALS, Vocabulary

_CLOSING = frozenset({*".,;:!?%)]}", "...", "n't", "'s", "'re", "'ve", "'ll", "'d", "'m"})
_OPENING = frozenset("([{$£€#")
_BEFORE_A_CAPITAL = SENTENCE_ENDS | {":"}
_JOINING = frozenset("-/")
_QUOTES = frozenset("\"'")
_FULL_WIDTH = dict(zip(",:;!?()", "，：；！？（）", strict=True))


@dataclass(frozen=True)
class _Piece:
    key: str
    text: str
    position: int | None
    opens: bool


def _spelling(key: str, position: int | None, source: Tokens, vocabulary: Vocabulary, alone: bool) -> str:
    if position is None:
        return _FULL_WIDTH.get(key, key) if vocabulary.script == "Chinese" else vocabulary.spell(key)
    surface = source.surface(position)
    began_a_sentence = (
        position == 0 or source.keys[position - 1] in _BEFORE_A_CAPITAL or "\n" in source.gap_before(position)
    )
    common = vocabulary.is_common(key) and surface.istitle()
    begins_a_name = not alone and source.surface(position + 1).istitle() and key not in ("the", "a", "an")
    return surface.lower() if began_a_sentence and common and not begins_a_name else surface


def _gap(left: _Piece, right: _Piece, source: Tokens, chinese: bool) -> str:
    if left.position is not None and right.position == left.position + 1:
        gap = source.gap_before(left.position + 1)
        if chinese and "\n" in gap and not is_word(left.key):
            return ""
        return " " if any(map(str.isspace, gap)) else gap
    if chinese or (is_cjk(left.key) and is_cjk(right.key)):
        both_latin = all(is_word(piece.key) and piece.key.isascii() and piece.text.isascii() for piece in (left, right))
        return " " if both_latin else ""
    closes = right.key in _CLOSING or (right.key in _QUOTES and not right.opens)
    return "" if left.opens or closes or {left.key, right.key} & _JOINING else " "


def sentence_slices(
    keys: Sequence[str], positions: Sequence[int | None], source: Tokens, vocabulary: Vocabulary
) -> list[slice]:
    """A draft's sentences. A little-trained model forgets its line tokens, but the source has one sentence a line."""
    slices, start = [], 0
    for at, (key, position) in enumerate(zip(keys, positions, strict=True)):
        follows_a_stop = not SENTENCE_ENDS.isdisjoint(keys[max(at - 2, start) : at]) and not is_word(keys[at - 1])
        starts_a_line = position is not None and "\n" in source.gap_before(position)
        if key == SPECIALS[LINE] or (follows_a_stop and starts_a_line and vocabulary.script != "Chinese"):
            slices.append(slice(start, at))
            start = at + (key == SPECIALS[LINE])
    return [*slices, slice(start, len(keys))]


def render(keys: Sequence[str], positions: Sequence[int | None], source: Tokens, vocabulary: Vocabulary) -> str:
    """One sentence. `positions` says where in the source each key stands, if anywhere."""
    pieces: list[_Piece] = []
    open_quotes: set[str] = set()
    for number, (key, position) in enumerate(zip(keys, positions, strict=True)):
        alone = position is None or position + 1 not in positions[number + 1 : number + 2]
        # "#" opens "#1" but closes "C#", and "€" may follow its amount.
        trails = position and is_word(source.keys[position - 1]) and not source.gap_before(position)
        opens = key in _OPENING and not (trails and key in "#€")
        if key in _QUOTES:
            opens = key not in open_quotes and (position is None or position == 0 or source.gap_before(position) != "")
            open_quotes = open_quotes | {key} if opens else open_quotes - {key}
        pieces.append(_Piece(key, _spelling(key, position, source, vocabulary, alone), position, opens))
    chinese = vocabulary.script == "Chinese"
    gaps = [_gap(left, right, source, chinese) for left, right in pairwise(pieces)]
    texts = [piece.text for piece in pieces]
    first = next((number for number, key in enumerate(keys) if is_word(key)), None)
    if first is not None and (not chinese or positions[first] is not None):
        position = positions[first]
        word = texts[first] if position is None else source.surface(position)
        texts[first] = word[0].upper() + word[1:] if word.islower() and not chinese else word
    return "".join(gap + text for gap, text in zip(["", *gaps], texts, strict=False))
