"""The figures that decided a choice of sentences, in a reader's words."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from heapq import nlargest
from math import ceil
from typing import Any

from gistill.summarizing import Span
from gistill.summarizing.reasons import Pick, Rating, Reasons

_SHADES, _RIVALS = 4, 8
# For each outcome, its label and what it means.
_WORDING = {
    "chosen": ("Chosen", "It added most for its length, or is needed by a line that did."),
    "notice": ("A notice", "It is a repeated line or other matter around the text."),
    "not prose": ("Not running text", "It is a heading, a table, a reference, a caption or the like."),
    "section left out": ("Section left out", "Its section had no room in the length, or nothing on the focus."),
    "too long": ("Too long", "On its own it is over the length that was asked for."),
    "outranked": ("Outranked", "Others had more to add, until the summary was complete."),
    "superseded": ("Superseded", "A later report or mail corrects it."),
    "back matter": ("Back matter", "It stands among a paper's thanks, declarations or references."),
    "repeats": ("Repeats", "It says much the same as a chosen sentence."),
    "leans back": ("Leans back", "It needs an earlier sentence that is not in the summary."),
    "reads badly": ("Reads badly", "On its own it is a fragment, or tells a reader nothing."),
    "no room": ("No room", "It does not fit in the length that was left."),
    "adds too little": ("Adds too little", "What it has left to say is not worth its length."),
}
_CLAIMS = {
    "decision": "the decision in which the meeting ends",
    "proposal": "the proposal that the meeting accepts",
    "change": "the latest change of plan",
    "plan": "the plan that was changed",
    "last mail": "the thread's last word",
    "latest": "a correction of an earlier report",
    "language": "a line for its language's part of the text",
    "topic": "a line for a matter that the other documents are not about",
    "aim": "the paper's aim",
    "method": "the paper's method",
    "finding": "the paper's finding",
}


def wording(outcome: str) -> tuple[str, str]:
    return _WORDING.get(outcome, (outcome.capitalize(), ""))


def score_of(rating: Rating, gain: float | None = None) -> float:
    """For a hundred words. With a `gain`, the score once something has been said."""
    return round(100 * rating.rate(rating.gain if gain is None else gain), 1)


@dataclass(frozen=True)
class Verdicts:
    """A sentence goes by its place among the ratings."""

    reasons: Reasons

    def sentence_of(self, span: Span) -> int:
        place = span.document, span.source_start
        return bisect_right(self.reasons.ratings, place, key=lambda rating: (rating.document, rating.start)) - 1

    def claim_of(self, pick: Pick) -> str:
        """What gave it a seat, if anything but its score did."""
        return _CLAIMS.get(pick.claim, pick.claim) if pick.claim else ""

    def shades(self) -> list[int]:
        """Each sentence's score beside the highest, in a few steps."""
        scores = list(map(score_of, self.reasons.ratings))
        highest = max(scores, default=0) or 1
        return [ceil(_SHADES * score / highest) for score in scores]

    def rivals(self) -> list[tuple[int, Rating]]:
        """The highest scores that were passed over."""
        losers = (pair for pair in enumerate(self.reasons.ratings) if pair[1].outcome != "chosen" and pair[1].gain)
        return nlargest(_RIVALS, losers, key=lambda pair: score_of(pair[1]))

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
            "ratings": [[outcomes.index(rating.outcome), *_figures(rating)] for rating in ratings],
            "picks": {
                pick.sentence: [
                    order,
                    score_of(ratings[pick.sentence], pick.gain),
                    round(pick.unsaid, 2),
                    self.claim_of(pick),
                ]
                for order, pick in enumerate(self.reasons.picks, 1)
            },
        }


def _figures(rating: Rating) -> list[float]:
    factors = rating.gain, rating.standing, rating.doubt or 0
    return [score_of(rating), score_of(rating, rating.gain_left), *(round(factor, 2) for factor in factors)]
