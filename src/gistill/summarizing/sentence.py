"""A sentence of a source, and how a summary prints it."""

from itertools import pairwise, starmap
from typing import NamedTuple

from gistill.text.blocks import Block
from gistill.text.tokens import is_cjk, is_word

_SPACE = 8  # characters; two pieces that are further apart had another between them


class Sentence(NamedTuple):
    number: int
    document: int
    start: int
    end: int
    text: str  # on one line; the first of a speaker's turn starts with their name
    keys: list[str]
    block: Block
    speaker: str = ""
    lead_ins: tuple["Sentence", ...] = ()  # never printed without these before it, as "You must not:"
    lacks_start: bool = False  # as a piece of an over-long sentence does
    lacks_end: bool = False

    @property
    def words(self) -> list[str]:
        return list(filter(is_word, self.keys))

    @property
    def is_prose(self) -> bool:
        return self.block.kind in ("paragraph", "item", "turn")

    @property
    def speech(self) -> str:
        """Without its speaker."""
        return self.text.removeprefix(label_of(self.speaker)) if self.speaker else self.text

    @property
    def line(self) -> str:
        """As a summary prints it."""
        if not (self.speaker or self.lead_ins or self.lacks_start or self.lacks_end):
            return self.text
        return "".join(before + sentence.speech for before, sentence in self.parts) + "…" * self.lacks_end

    @property
    def parts(self) -> list[tuple[str, "Sentence"]]:
        """Its lead-ins and itself, each after what is printed before it: the speaker, a joint, or "…" for a cut."""
        chain = (*self.lead_ins, self)
        joints = [label_of(self.speaker) + "…" * chain[0].lacks_start, *starmap(_joint, pairwise(chain))]
        return list(zip(joints, chain, strict=True))


def _joint(before: Sentence, after: Sentence) -> str:
    is_wide = is_cjk(before.text[-1]) or before.text[-1] in "：。，；"
    if before.block.kind == "heading" and before.text[-1].isalnum():
        return "：" if is_wide else ": "
    is_cut = (before.lacks_end or after.lacks_start) and after.start - before.end > _SPACE
    return "…" * is_cut + " " * (not is_wide)


def label_of(speaker: str) -> str:
    return speaker and speaker + ("：" if "\u4e00" <= speaker[-1] <= "\u9fff" else ": ")
