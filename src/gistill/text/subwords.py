"""Texts as the subword pieces of a pretrained model."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from gistill.text.cast import Cast, cast_of
from gistill.text.closing import is_closed
from gistill.text.sentences import split_sentences
from gistill.text.vocabulary import END, SPECIALS

WORD_START = "▁"
# SentencePiece would turn 10² into 102. Moved to a private plane, these stay unknown pieces, which are copied.
_KEPT_APART = [*map(ord, "ª²³µ¹º¼½¾™"), *range(0x2070, 0x20A0), *range(0x2150, 0x2160)]
_HIDE = {code: 0xF0000 + code for code in _KEPT_APART}
_SHOW = {hidden: code for code, hidden in _HIDE.items()}
# T5 learned from summaries that end " ." and have "£ 5".
_DETACHED_MARK = re.compile(r" (?=[.,!?](?: |$))|(?<=[£$€]) (?=\d)")


@dataclass(frozen=True)
class PieceTokenizer:
    processor: Any = field(repr=False)  # SentencePiece's
    revision: str  # of the model that it belongs to
    prompt: str
    window: int
    names_speakers: bool = False

    def cast(self, text: str) -> Cast:
        return cast_of(text) if self.names_speakers else Cast(text, {})

    def pieces(self, text: str) -> list[str]:
        # Replacing errors removes lone surrogates, which the library refuses.
        return self.processor.encode(text.encode(errors="replace").decode().translate(_HIDE), out_type=str)

    def keys(self, text: str) -> list[str]:
        """What the model reads: the prompt, as much of the text as fits, and the end. Nothing for a blank text."""
        pieces = self.pieces(self.cast(text).text)
        return [*[*self.pieces(self.prompt), *pieces][: self.window - 1], SPECIALS[END]] if pieces else []

    def summary_keys(self, summary: str, text: str = "") -> list[str]:
        """There is no piece for a line break, so bullet points get the full stop they lack. A lone title does not."""
        lines = split_sentences(self.cast(text).named(summary))
        return self.pieces(" ".join(line if is_closed(line) or len(lines) == 1 else f"{line}." for line in lines))


def spell(pieces: Iterable[str]) -> str:
    return _DETACHED_MARK.sub("", " ".join("".join(pieces).translate(_SHOW).replace(WORD_START, " ").split()))
