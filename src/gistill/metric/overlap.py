"""The overlap counts behind ROUGE (Lin, 2004), over token ids."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain

Sentences = Sequence[Sequence[int]]


def summary_lcs_f1(prediction: Sentences, reference: Sentences) -> float:
    """Summary-level ROUGE-L F1, from 0 to 1, of two texts given as sentences of token ids."""
    length = sum(map(len, chain(prediction, reference)))
    return 2 * summary_lcs_hits(prediction, reference) / length if length else 0.0


def shared_count(first: Iterable[Hashable], second: Iterable[Hashable]) -> int:
    """How many items the two have in common, repeats included."""
    left = Counter(first)
    hits = 0
    for item in second:
        if left.get(item):
            left[item] -= 1
            hits += 1
    return hits


def summary_lcs_hits(prediction: Sentences, reference: Sentences) -> int:
    """The reference tokens on a longest common subsequence with any predicted sentence.

    No token counts more often than the prediction holds it.
    """
    matched = []
    for sentence in reference:
        places: dict[int, int] = {}
        for at, token in enumerate(sentence):
            places[token] = places.get(token, 0) | 1 << at
        union: set[int] = set()
        for candidate in prediction:
            union.update(_lcs_places(places, len(sentence), candidate))
        matched += [sentence[at] for at in union]
    return shared_count(chain.from_iterable(prediction), matched)


def _lcs_places(places: dict[int, int], length: int, candidate: Sequence[int]) -> list[int]:
    """Where a longest common subsequence lies in a sentence, given each token's places there as bits.

    The table is bit-parallel (Hyyrö, 2004): a column has a zero bit where the subsequence grows.
    Which of several equally long ones is taken changes the union, so the walk back is the original
    scorer's: take a match, else step back in the sentence if that loses nothing, else in the candidate.
    """
    remaining = column = (1 << length) - 1
    exits = []
    for token in candidate:
        if matches := places.get(token, 0):
            carried = column & matches
            column = (column + carried) | (column - carried)
        exits.append((matches, matches | ~column))
    found = []
    for matches, stops in reversed(exits):
        at = (stops & remaining).bit_length() - 1
        if at < 0:
            break
        if matches >> at & 1:
            found.append(at)
            remaining = (1 << at) - 1
        else:
            remaining = (2 << at) - 1
    return found
