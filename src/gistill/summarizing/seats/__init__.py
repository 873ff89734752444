"""What a document's structure says of its summary: a meeting's decision is in it, and a corrected figure is not.

Each kind of structure has a module, which is loaded only for a source that shows a sign of it.
"""

from gistill.summarizing.salience import Salience
from gistill.summarizing.seats.filling import fill_seats
from gistill.summarizing.seats.seating import Bar, Claim, Seat, Seating
from gistill.summarizing.source import Source
from gistill.summarizing.task import Task

__all__ = ["Bar", "Claim", "Seat", "Seating", "fill_seats", "seating_of"]

_FIRST_UNSPACED = "\u2e80"
_DIGITS = frozenset("0123456789")
_LABEL = 44  # characters
_USUAL_LINE = 22  # words
_ON_TOPIC = 0.5


def seating_of(task: Task, salience: Salience) -> Seating:
    source, seating = task.source, Seating()
    if task.options.ratio == 1:
        return seating
    lines = task.options.sentences or max(1, round(task.wanted_words / _USUAL_LINE))
    if _may_have_accounts(source):
        from gistill.summarizing.seats.updates import updates

        seating += updates(source, salience, lines)
    if source.story[-1].speaker or source.story[len(source.story) // 2].speaker:
        from gistill.summarizing.seats.meetings import decision

        seating += decision(source)
    if not source.text.isascii() and _may_have_halves(source):
        from gistill.summarizing.seats.halves import halves

        seating += halves(source, lines)
    if source.story[0].document != source.story[-1].document:
        from gistill.summarizing.seats.topics import topics

        seating += topics(source)
    elif _headings(source) > 1:
        from gistill.summarizing.seats.papers import paper

        seating += paper(source)
    return _on_topic(seating, salience)


def _may_have_accounts(source: Source) -> bool:
    first, last = source.story[0], source.story[-1]
    if first.document != last.document or len(source.outlines[first.document].mails) > 1:
        return True
    # An entry opens with its date, on a line of its own or before a colon or a dash.
    text, blocks = source.documents[first.document], {sentence.block for sentence in source.sentences}
    numbered = [block for block in blocks if not _DIGITS.isdisjoint(text[block.start : block.start + _LABEL // 2])]
    openings = (text[block.start : min(block.end, block.start + _LABEL)] for block in numbered)
    return sum(len(each) < _LABEL or any(map(each.__contains__, (": ", " - ", *"：—–】"))) for each in openings) > 1


def _may_have_halves(source: Source) -> bool:
    return max(source.numbering) >= _FIRST_UNSPACED and source.text.count(" ") > 10


def _headings(source: Source) -> int:
    return sum(sentence.block.kind == "heading" for sentence in source.sentences)


def _on_topic(seating: Seating, salience: Salience) -> Seating:
    """With a focus, only sentences about it have seats. What is barred stays so."""
    near = salience.relevance
    seats = [seat._replace(places=[at for at in seat.places if near[at] >= _ON_TOPIC]) for seat in seating.seats]
    return Seating(seats, seating.barred)
