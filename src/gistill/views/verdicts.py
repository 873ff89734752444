"""The figures that decided a choice of sentences, in a reader's words."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from heapq import nlargest
from math import ceil
from typing import Any

from gistill.summarizing import Span
from gistill.summarizing.reasons import Rating, Reasons

_SHADES, _RIVALS = 4, 8
# For each outcome, its label and what it means.
_WORDING = {
    "chosen": ("Chosen", "With the other choices, it covers the most for its length."),
    "notice": ("Not running text", "It is a notice, a repeated line or other matter around the text."),
    "too long": ("Too long", "On its own it is over the length that was asked for."),
    "outranked": ("Outranked", "Other sentences cover more of what matters."),
    "repeats": ("Repeats", "It says much the same as a chosen sentence."),
    "leans back": ("Leans back", "It needs an earlier sentence that is not in the summary."),
    "no room": ("No room", "It does not fit in the length that was left."),
    "adds too little": ("Adds too little", "What it has left to say is not worth its length."),
}


def wording(outcome: str) -> tuple[str, str]:
    return _WORDING.get(outcome, (outcome.capitalize(), ""))


@dataclass(frozen=True)
class Verdicts:
    """A sentence goes by its place among the ratings."""

    reasons: Reasons

    def sentence_of(self, span: Span) -> int:
        place = span.document, span.source_start
        return bisect_right(self.reasons.ratings, place, key=lambda rating: (rating.document, rating.start)) - 1

    def shades(self) -> list[int]:
        """Each sentence's score beside the highest, in a few steps."""
        gains = [max(rating.gain, 0) for rating in self.reasons.ratings]
        highest = max(gains, default=0) or 1
        return [ceil(_SHADES * gain / highest) for gain in gains]

    def rivals(self) -> list[tuple[int, Rating]]:
        """The highest scores that were passed over."""
        losers = (pair for pair in enumerate(self.reasons.ratings) if pair[1].outcome != "chosen")
        return nlargest(_RIVALS, losers, key=lambda pair: pair[1].gain)

    def tally(self) -> list[tuple[int, str, str]]:
        """How many sentences met each outcome, with its label and meaning."""
        counts = Counter(rating.outcome for rating in self.reasons.ratings)
        return [(count, *wording(outcome)) for outcome, count in counts.most_common()]

    def to_data(self) -> dict[str, Any]:
        """For the page's script. A book has many sentences, so each is a short list."""
        ratings = self.reasons.ratings
        outcomes = list(dict.fromkeys(rating.outcome for rating in ratings))
        return {
            "outcomes": list(map(wording, outcomes)),
            "ratings": [
                [outcomes.index(each.outcome), round(each.gain, 2), round(each.gain_left, 2), round(each.doubt or 0, 2)]
                for each in ratings
            ],
            "picks": {
                pick.sentence: [order, round(pick.gain, 2), round(pick.unsaid, 2)]
                for order, pick in enumerate(self.reasons.picks, 1)
            },
        }
