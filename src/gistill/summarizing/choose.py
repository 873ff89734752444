"""The stage that chooses: a summary of the source's own whole sentences."""

from dataclasses import dataclass
from itertools import islice

from gistill.summarizing.limits import LONGEST_SUMMARY
from gistill.summarizing.lines import Line, Room, best_lines, in_order
from gistill.summarizing.salience import Offers, Salience
from gistill.summarizing.source import Sentence
from gistill.summarizing.standalone import FRAGMENT, NO_STATEMENT, antecedent, doubt_of, is_inside_quotation
from gistill.summarizing.task import Task
from gistill.text.closing import is_closed

_FEWEST_CANDIDATES = 7
_WORDS_TO_CHOOSE_FROM = 3  # for each word of the summary


@dataclass(frozen=True)
class Choice:
    """A line's place is the number of its sentence."""

    text: str
    picks: list[Line]  # in the order in which they won
    candidates: list[Line]
    room: Room


def choose(task: Task, salience: Salience, usual_words: int) -> Choice:
    source, room = task.source, Room.of(task, usual_words)
    offers = salience.offers_of_numbers(source.tokens[source.is_word], source.sizes)
    fitting = [sentence for sentence in source.story if task.limit.allows(sentence.text)]
    candidates = _shortlist(task, fitting, offers, salience, task.goal(usual_words))
    # A heading or a byline that fits is no reason to pass over the story's sentences that do not.
    if len(fitting) == len(source.story) or any(map(_is_statement, candidates)):
        picks = best_lines(candidates, salience, room)
        return Choice("\n".join(line.text for line in in_order(picks)), picks, candidates, room)
    candidates = _shortlist(task, source.story, offers, salience, usual_words)
    picks = best_lines(candidates, salience, Room.for_one_line(usual_words))
    return Choice(task.limit.fit(picks[0].text), picks, candidates, room)


def _shortlist(task: Task, sentences: list[Sentence], offers: Offers, salience: Salience, goal: int) -> list[Line]:
    """The sentences worth judging and choosing among."""
    texts, lines, words = task.source.texts, [], 0
    numbers = offers.by_new_salience([sentence.number for sentence in sentences], salience.nothing_said)
    for number in islice(numbers, LONGEST_SUMMARY):
        doubt = doubt_of(texts[number])
        words += offers.sizes[number] if doubt < FRAGMENT else 0
        doubt = max(doubt, FRAGMENT * is_inside_quotation(texts, number))
        lines.append(Line(texts[number], number, doubt, antecedent(texts, number)))
        if len(lines) >= _FEWEST_CANDIDATES and words >= _WORDS_TO_CHOOSE_FROM * goal:
            break
    return in_order(lines)


def _is_statement(line: Line) -> bool:
    return line.doubt < NO_STATEMENT and is_closed(line.text)
