"""What other sentences do to a headline: a rumour runs on after its own, and a denial or a retraction reaches back."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gistill.summarizing.headlines import wording
from gistill.summarizing.headlines.clauses import Clause, ClauseSentence, Text
from gistill.summarizing.headlines.compose import Headline
from gistill.summarizing.headlines.trimming import speakers
from gistill.text import chinese

REACH = 4  # sentences
_LONGEST_DENIAL = 24  # characters
_ALTHOUGH = re.compile("^(?:虽然?|尽管)")


def undisputed(found: Sequence[Headline], sentences: Sequence[ClauseSentence]) -> Iterator[Headline]:
    """The headlines that stand, and those that do once they are followed by the text's denial."""
    for headline in found:
        at, text = sentences.index(headline.sentence), headline.text.plain
        earlier, later = sentences[max(at - REACH, 0) : at], sentences[at + 1 : at + 1 + REACH]
        replies = [headline.rest, *(sentence.clauses for sentence in later)]
        reply = next((clauses for clauses in replies if any(_objects(clause, text) for clause in clauses)), None)
        is_marked = wording.RUMOUR.search(text)
        if wording.OBJECTION.search(text):
            yield headline
        elif reply:
            # The denial answers what was said last, which an earlier clause or a question in between may not be.
            between = replies[: replies.index(reply)]
            asks = any(sentence.is_question for sentence in later[: len(between) - 1]) if between else False
            is_one_rumour = wording.RUMOUR.search(text[:2]) and not any(map(_reports, headline.rest))
            is_answered = not any(between) or (is_marked and (is_one_rumour or not headline.rest) and not asks)
            if is_answered and (denial := _denial(reply, text)):
                yield replace(headline, text=headline.text + "，" * (text[-1] != "？") + denial)
            elif is_marked:
                yield replace(headline, omits_denial=True)
        elif not any(_retracts(sentence) for sentence in later[:1]):
            is_attributed = is_marked or headline.has_speaker
            if is_attributed or not (_is_hearsay(earlier) or any(_goes_on(headline, each) for each in earlier[-1:])):
                yield headline


def _reports(clause: Clause) -> bool:
    return bool(wording.REPORT.search(clause.text.plain) or wording.RUMOUR.search(clause.text.plain))


def _objects(clause: Clause, headline: str) -> bool:
    """Whether a clause denies something, or negates a verb that the headline asserts."""
    if wording.OBJECTION.search(clause.whole.plain):
        return True
    negated = wording.NEGATED.search(clause.whole.plain)
    if not negated or wording.NEGATION.search(headline) or headline.endswith("？"):
        return False
    return any(tag[0] == "v" and len(word) > 1 and word in headline for word, tag in chinese.tagged(negated[1]))


def _goes_on(headline: Headline, before: ClauseSentence) -> bool:
    """Whether it only continues the sentence before: someone's view or charge, a plan, a condition or a drill."""
    text, opening = headline.text.plain, headline.sentence.clauses[0]
    if wording.REPORT.search(text) or wording.SUSPICION.search(text):
        return False
    if wording.FORECAST.search(text) or "不会" in text:
        return bool(wording.OPINION.search(before.plain))
    if wording.DAY.match(opening.whole.plain) or wording.TURN.match(opening.whole.plain) or text.endswith("？"):
        return False
    is_supposed = wording.SUPPOSITION.search(before.plain) and (
        not headline.clauses[0].shape.is_named or wording.CONDITION.match(before.plain)
    )
    return bool(is_supposed or wording.CHARGE.search(before.plain))


def _is_hearsay(earlier: Sequence[ClauseSentence]) -> bool:
    """Whether the sentences before a statement leave off in a rumour."""
    for sentence in reversed(earlier):
        if wording.DENIAL.search(sentence.plain) or wording.CONFIRMATION.search(sentence.plain):
            return False
        if wording.RUMOUR.search(sentence.plain):
            return True
    return False


def _retracts(following: ClauseSentence) -> bool:
    if not wording.RETRACTION.search(text := following.plain):
        return False
    has_no_subject = all(clause.role != "statement" for clause in following.clauses)
    return bool(has_no_subject or wording.TURN.search(text) or wording.POINTER.match(text))


def _denial(clauses: Sequence[Clause], headline: str) -> Text | None:
    """The clause that denies, with whoever it is that does."""
    at = next(at for at, clause in enumerate(clauses) if _objects(clause, headline))
    text, before = clauses[at].text.lacking(_ALTHOUGH), [clause for clause in clauses[:at] if clause.role != "scene"]
    is_asked = clauses[-1].end[:1] in ("？", "?")
    if is_asked or any(wording.CONDITION.search(clause.text.plain) for clause in clauses[: at + 1]):
        return None
    frame = next((clause for clause in reversed(before) if clause.role in ("speech", "evidence")), None)
    if frame:
        who = min(speakers(frame), key=len, default=frame.text)
        text = who + "：" + text
    elif clauses[at].is_quoted or any(map(_reports, before[:-1] if clauses[at].role != "statement" else before)):
        return None  # Without its speaker, it would pass for a fact.
    elif len(before) > 1:
        return None  # It may deny what these say.
    elif before and clauses[at].role != "statement":
        text = before[-1].text + "，" + text
    return text if len(text) <= _LONGEST_DENIAL and clauses[at].role != "limit" else None
