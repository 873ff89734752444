"""Cutting a text wherever a mark on it starts or ends.

A page gets pieces and never offsets, which a browser would count in other units than Python does.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple


class Mark(NamedTuple):
    start: int
    end: int
    kind: str
    number: int


class Piece(NamedTuple):
    text: str
    attributes: dict[str, str]  # "data-<kind>": the numbers of the marks that cover it


def marked(text: str, marks: Iterable[Mark]) -> list[Piece]:
    """Pieces that add up to the text. Marks may overlap."""
    starting: defaultdict[int, list[Mark]] = defaultdict(list)
    edges = {0, len(text)}
    for mark in marks:
        if mark.start < mark.end:
            starting[mark.start].append(mark)
            edges |= {mark.start, mark.end}
    pieces: list[Piece] = []
    covering: list[Mark] = []
    for start, end in pairwise(sorted(edges)):
        covering = [mark for mark in covering if mark.end > start] + starting[start]
        attributes: dict[str, str] = {}
        for mark in covering:
            name = f"data-{mark.kind}"
            attributes[name] = f"{attributes.get(name, '')} {mark.number}".lstrip()
        pieces.append(Piece(text[start:end], attributes))
    return pieces
