"""A written summary of a dialogue: of all the drafts' claims, those that the turns bear out and the drafts agree on."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeGuard

from gistill.runtime.protocols import Draft, Profuse, Writer
from gistill.summarizing.check import Checker
from gistill.summarizing.limits import Limit
from gistill.summarizing.lines import Line, in_order
from gistill.summarizing.task import Task
from gistill.text.tokens import words_of

# The drafts ramble, so a summary is measured as if against this share of their length.
_LENGTH_SHARE = 0.4
_REPEATED_SHARE = 0.4  # of the shorter line's content; two wordings of one claim share little more

Gram = tuple[object, int]  # a word or a pair of words, and how often it came before


def retells_talk(writer: Writer, task: Task) -> TypeGuard[Profuse]:
    """Whether a base says in its own words what the speakers of an English dialogue said.

    A writer that was trained from scratch draws too few grammatical lines to choose among.
    """
    source, traits = task.source, writer.traits
    if traits.pools_drafts or traits.headline_up_to or not isinstance(writer, Profuse):
        return False
    is_talk = 2 * sum(bool(sentence.speaker) for sentence in source.story) > len(source.story)
    return is_talk and source.language in ("en", "und")


def tells_who(drafts: Sequence[Draft], checker: Checker) -> bool:
    """Whether most drafts name a speaker. Notes such as "Late delivery. Refund sent." have no such claims to check."""
    return 2 * sum(not checker.speaker_words.isdisjoint(words_of(draft.text)) for draft in drafts) > len(drafts)


def agreed_lines(drafts: Sequence[Draft], checker: Checker, limit: Limit) -> list[str]:
    """Each next line is that which brings the summary closest to the drafts, while one does."""
    written = dict.fromkeys(line for draft in drafts for line in draft.text.splitlines())
    offered = [Line(text, sentence.number) for text, sentence in checker.vouched(written).items()]
    uses = Counter(gram for draft in drafts for gram in _grams(draft.text))

    def closeness(lines: list[Line]) -> float:
        own = _grams(_text(lines))
        return sum(map(uses.__getitem__, own)) / (len(drafts) * len(own) + _LENGTH_SHARE * uses.total())

    def repeats(line: Line, other: Line) -> bool:
        ours, theirs = (each.content - checker.speaker_words for each in (line, other))
        return line.place == other.place or len(ours & theirs) > _REPEATED_SHARE * min(len(ours), len(theirs))

    kept: list[Line] = []
    while len(kept) < limit.lines:
        offered = [line for line in offered if not any(repeats(line, other) for other in kept)]
        if not (offered := [line for line in offered if limit.allows(_text([*kept, line]))]):
            break
        longer = max(([*kept, line] for line in offered), key=closeness)
        if kept and closeness(longer) <= closeness(kept):
            break
        kept = longer
    return [line.text for line in in_order(kept)]


def _text(lines: list[Line]) -> str:
    return "\n".join(line.text for line in in_order(lines))


def _grams(text: str) -> list[Gram]:
    words = words_of(text)
    return [(gram, before) for gram, count in Counter([*words, *pairwise(words)]).items() for before in range(count)]
