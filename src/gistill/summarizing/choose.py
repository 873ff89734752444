"""The stage that chooses: a summary of the source's own whole sentences."""

from dataclasses import dataclass, replace
from functools import partial

from gistill.summarizing.limits import Limit
from gistill.summarizing.lines import Line, Pick, Refusal, Room, Selection, in_order
from gistill.summarizing.salience import Salience
from gistill.summarizing.seats import Bar, Claim, Seating, fill_seats, seating_of
from gistill.summarizing.source import Source
from gistill.summarizing.standalone import NO_STATEMENT, doubt_in_context, support_of
from gistill.summarizing.task import Task


@dataclass(frozen=True)
class Choice:
    """Sentences go by their places in the source's story."""

    text: str
    picks: list[Pick]  # in the order in which they won
    judged: dict[int, Line]  # those that came to lead at some time
    refused: dict[int, Refusal]
    room: Room
    claims: dict[int, Claim]  # of the picks that had a seat
    barred: dict[int, Bar]


def choose(task: Task, salience: Salience) -> Choice:
    source, room = task.source, Room.of(task, task.wanted_words)
    if source.is_unspaced and not task.asked_words:
        room = replace(room, fewest_lines=3)  # Its sentences are long, and one alone would pass for a headline.
    prose = [place for place, sentence in enumerate(source.story) if sentence.block.kind != "heading"]
    prose = prose or list(range(len(source.story)))
    seating = seating_of(task, salience)
    prose = seating.candidates(prose, lambda place: task.limit.allows(source.story[place].line))
    fitting = [place for place in prose if task.limit.allows(source.story[place].line)]

    selection = _selection(source, salience, room, seating)
    selection.fill(fitting)
    claims: dict[int, Claim] = {}
    if seating.seats:
        earned, selection = selection.picks, _selection(source, salience, room, seating)
        claims = fill_seats(selection, seating.seats, set(fitting), earned, task)
        selection.fill(fitting)
    if task.options.sentences or task.options.ratio == 1 or (not selection.picks and len(fitting) == len(prose)):
        selection.fill(fitting, is_strict=False)
    # A byline or a scrap that fits is no reason to pass over the sentences that do not.
    if (
        len(fitting) < len(prose)
        and not claims
        and all(pick.line.doubt >= NO_STATEMENT for pick in selection.picks.values())
    ):
        whole = _selection(source, salience, Room(Limit(lines=1), 0, task.wanted_words), seating)
        whole.fill(prose)
        whole.fill(prose, is_strict=False)
        if not selection.picks or all(pick.line.doubt < NO_STATEMENT for pick in whole.picks.values()):
            selection = whole
    picks = list(selection.picks.values())
    text = "\n".join(line.text for line in in_order([pick.line for pick in picks]))
    return Choice(
        task.limit.fit(text), picks, selection.judged, selection.refused, selection.room, claims, seating.barred
    )


def _selection(source: Source, salience: Salience, room: Room, seating: Seating) -> Selection:
    return Selection(salience.story, salience.standing, partial(_line, source, seating), room, len(salience.once))


def _line(source: Source, seating: Seating, place: int) -> Line:
    if place in seating.barred:  # so that no sentence brings it along
        return Line(source.story[place].line, place, doubt=1.0)
    return Line(source.story[place].line, place, doubt_in_context(source, place), *support_of(source.story, place))
