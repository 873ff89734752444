"""Folding away the stretches of a long source that the summary does not draw on, which a browser then need not set."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, groupby
from math import ceil
from typing import NamedTuple

from gistill.views.marking import Piece

# In characters.
_SHOWN_WHOLE, _CONTEXT, _SHORTEST_FOLD, _LONGEST_FOLD, _OPENING = 12_000, 400, 1_500, 50_000, 90


class Stretch(NamedTuple):
    pieces: list[Piece]
    folded: bool

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    @property
    def opening(self) -> str:
        return " ".join(self.text.lstrip()[:_OPENING].split())


def stretches(pieces: Sequence[Piece], matters: Callable[[Piece], bool], source_chars: int) -> Iterator[Stretch]:
    """Stretches that add up to the pieces. What matters stays in view, with what is near it."""
    edges = [0, *accumulate(len(piece.text) for piece in pieces)]
    for in_view, run in groupby(range(len(pieces)), lambda at: source_chars <= _SHOWN_WHOLE or matters(pieces[at])):
        places = list(run)
        start, end = edges[places[0]], edges[places[-1] + 1]
        start, end = start + _CONTEXT * (start > 0), end - _CONTEXT * (end < edges[-1])
        far = [] if in_view else [at for at in places if edges[at + 1] > start and edges[at] < end]
        if not far or edges[far[-1] + 1] - edges[far[0]] < _SHORTEST_FOLD:
            yield Stretch([pieces[at] for at in places], False)
            continue
        yield Stretch(list(pieces[places[0] : far[0]]), False)
        count = ceil((edges[far[-1] + 1] - edges[far[0]]) / _LONGEST_FOLD)
        size = ceil(len(far) / count)
        for first in range(far[0], far[-1] + 1, size):
            yield Stretch(list(pieces[first : min(first + size, far[-1] + 1)]), True)
        yield Stretch(list(pieces[far[-1] + 1 : places[-1] + 1]), False)
