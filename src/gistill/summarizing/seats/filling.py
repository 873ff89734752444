"""Giving the seats to sentences, before the rest of a summary is chosen."""

import sys
from collections.abc import Collection, Sequence
from dataclasses import replace

from gistill.summarizing.limits import Limit
from gistill.summarizing.lines import Selection
from gistill.summarizing.seats.seating import Claim, Seat
from gistill.summarizing.task import Task


def fill_seats(
    selection: Selection, seats: Sequence[Seat], allowed: Collection[int], earned: Collection[int], task: Task
) -> dict[int, Claim]:
    """Returns the claims of those that were seated. `earned` are the picks of a summary without seats, and come first.

    Only the user's limit refuses a seat, and not the usual length.
    """
    room, story = selection.room, task.source.story
    selection.room = replace(room, is_filled=True, most_words=room.most_words if task.options.ratio else sys.maxsize)
    limit = replace(task.limit, words=task.wanted_words) if task.options.ratio else task.limit
    groups = [[place for place in seat.places if place in allowed] for seat in seats]
    claims: dict[int, Claim] = {}
    for number, (seat, group) in enumerate(zip(seats, groups, strict=True)):
        # Each language has several seats. For any other claim, one sentence may serve twice.
        if seat.claim != "language" and not selection.picks.keys().isdisjoint(group):
            continue
        before = set(selection.picks)
        said = [pick.line.text for pick in selection.picks.values()]
        following = [story[place].line for later in groups[number + 1 : number + 2] for place in later]
        modest = _leaving_room(limit, said, {place: story[place].line for place in group}, following)
        deserving = [place for place in (modest if seat.is_owed else group) if place in earned]
        for places, is_strict in ((deserving, True), (modest, True), (group, True), (group, not seat.is_owed)):
            if len(selection.picks) == len(before):
                selection.fill(places, at_most=1, is_strict=is_strict)
        claims |= {place: seat.claim for place in group if place in selection.picks and place not in before}
    selection.room = room
    return claims


def _leaving_room(limit: Limit, said: list[str], lines: dict[int, str], following: list[str]) -> list[int]:
    """The lines beside which a short one for the next seat would still fit."""
    if not following or len(said) + 2 > limit.lines:
        return list(lines)
    short = sorted(following, key=len)[len(following) // 4]
    return [place for place, line in lines.items() if limit.allows("\n".join([*said, line, short]))]
