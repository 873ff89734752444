"""The stage that chooses: a summary of the source's own whole sentences."""

from dataclasses import dataclass, replace
from functools import cache, partial
from operator import attrgetter

from gistill.summarizing.limits import Limit, count_words
from gistill.summarizing.lines import SCRAP, Line, Pick, Refusal, Room, Selection
from gistill.summarizing.salience import Salience
from gistill.summarizing.seats import Bar, Claim, Seating, fill_seats, seating_of
from gistill.summarizing.standalone import (
    FRAGMENT,
    NO_STATEMENT,
    doubt_in_context,
    introduction_of,
    is_clear_at_the_start,
    support_of,
)
from gistill.summarizing.task import Task

# How near to the focus a sentence has to be, beside the nearest; and where a limit is there to be filled.
ON_TOPIC, _ON_TOPIC_TO_FILL = 0.3, 0.1
_SHORT_SUMMARY = 250  # words
_LINE_COSTS, _COSTS_IN_A_LIMIT = (2, 15), (3, 12, 60)


@dataclass(frozen=True)
class Choice:
    """Sentences go by their places in the source's story."""

    picks: list[Pick]  # in the order in which they won
    judged: dict[int, Line]  # those that came to lead at some time
    refused: dict[int, Refusal]
    room: Room
    claims: dict[int, Claim]  # of the picks that had a seat
    barred: dict[int, Bar]


def choose(task: Task, salience: Salience) -> Choice:
    source, seating = task.source, seating_of(task, salience)
    prose = [place for place, sentence in enumerate(source.story) if sentence.block.kind != "heading"]
    prose = seating.candidates(prose or list(range(len(source.story))), partial(_fits, task))
    fitting = [place for place in prose if _fits(task, place)]
    line_of = cache(partial(_line, task, salience, seating))
    start = partial(Selection, salience.story, salience.standing, line_of, len(salience.once))

    least = _ON_TOPIC_TO_FILL if _has_limit(task) else ON_TOPIC
    on_topic = [place for place in fitting if salience.relevance[place] >= least] if task.options.focus else fitting
    selection = max((start(room).fill(on_topic) for room in _rooms(task)), key=attrgetter("worth"))
    claims: dict[int, Claim] = {}
    if seating.seats:
        earned, selection = selection.picks, start(selection.room)
        claims = fill_seats(selection, seating.seats, set(fitting), earned, task)
        if "change" in claims.values():  # Only now may the plan be told, which is barred for its old date.
            plans = [seat for seat in seating.seats if seat.claim == "plan"]
            claims |= fill_seats(selection, plans, seating.barred, earned, task)
        selection.fill(on_topic)
    if task.options.focus and not selection.picks:  # An answer that leans back beats a line on something else.
        selection.fill(on_topic, at_most=1, is_strict=False)
    if task.options.sentences or task.options.ratio == 1:
        selection.fill(fitting).fill(fitting, is_strict=False)
    elif not selection.picks and len(fitting) == len(prose):
        selection.fill(on_topic or fitting, is_strict=False)

    # A byline or a scrap that fits is no reason to pass over the sentences that do not.
    if len(fitting) < len(prose) and not claims and not _states_something(selection):
        one_line = Room(Limit(lines=1), 0, task.wanted_words, line_cost=max(_COSTS_IN_A_LIMIT))
        best = start(one_line).fill(prose).fill(prose, is_strict=False)
        selection = best if _states_something(best) or not selection.picks else selection
    picks = list(selection.picks.values())
    return Choice(picks, selection.judged, selection.refused, selection.room, claims, seating.barred)


def _has_limit(task: Task) -> bool:
    return bool(task.options.max_words or task.options.max_chars)


def _fits(task: Task, place: int) -> bool:
    return task.limit.allows(task.source.story[place].line)


def _rooms(task: Task) -> list[Room]:
    """A short summary is a matter of packing, so it is tried with a liking for short lines, and for long ones."""
    room = Room.of(task, task.wanted_words)
    if not task.asked_words and task.source.story[0].block.kind == "table":  # A header alone tells nothing.
        header_and_rows = count_words(" ".join(row.line for row in task.source.story[:3]))  # Its rules count too.
        return [replace(room, most_words=max(room.most_words, header_and_rows), fewest_lines=3)]
    if not task.asked_words and task.source.is_unspaced:
        room = replace(room, fewest_lines=3)  # Its sentences are long, and one alone would pass for a headline.
    if task.options.sentences or task.wanted_words > _SHORT_SUMMARY:
        return [room]
    return [replace(room, line_cost=cost) for cost in (_COSTS_IN_A_LIMIT if task.asked_words else _LINE_COSTS)]


def _states_something(selection: Selection) -> bool:
    """A sentence that is doubted only for being short does. A question or a part of a quotation does not."""
    lines = (pick.line for pick in selection.picks.values())
    return any(line.doubt < (NO_STATEMENT if line.size < SCRAP else FRAGMENT) for line in lines)


def _line(task: Task, salience: Salience, seating: Seating, place: int) -> Line:
    story, sentence = task.source.story, task.source.story[place]
    if place in seating.barred:  # so that no sentence brings it along
        return Line(sentence.line, place, doubt=1.0)
    words, leans_on = support_of(story, place)
    # A reader who names a topic, and no limit to fill, wants no line off it that they can do without.
    leans_off_topic = leans_on is not None and salience.relevance[leans_on] < ON_TOPIC
    may_open = leans_off_topic and not _has_limit(task) and is_clear_at_the_start(sentence.line)
    # A limit squeezes out what gives the setting, and among several documents a reader cannot guess it.
    lacks_setting = bool(task.asked_words or story[-1].document) and not task.options.focus
    introduced = introduction_of(story, place, anywhere=lacks_setting)
    if introduced and introduced[1] in seating.barred:
        introduced = None
    return Line(sentence.line, place, doubt_in_context(task.source, place), words, leans_on, introduced, may_open)
