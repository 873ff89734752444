"""What other sentences do to a headline: a rumour runs on after its own, and a denial or a retraction reaches back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gistill.summarizing.headlines import wording
from gistill.summarizing.headlines.clauses import Clause, ClauseSentence, Text, joined
from gistill.summarizing.headlines.compose import Headline
from gistill.summarizing.headlines.trimming import speakers

REACH = 4  # sentences
_LONGEST_DENIAL = 24  # characters


def undisputed(found: Sequence[Headline], sentences: Sequence[ClauseSentence]) -> Iterator[Headline]:
    """The headlines that stand, and those that do once they are followed by the text's denial."""
    for headline in found:
        at, text = sentences.index(headline.sentence), headline.text.plain
        earlier, later = sentences[max(at - REACH, 0) : at], sentences[at + 1 : at + 1 + REACH]
        replies = [headline.rest, *(sentence.clauses for sentence in later)]
        reply = next((clauses for clauses in replies if wording.DENIAL.search(joined(clauses))), None)
        is_marked = wording.RUMOUR.search(text)
        if wording.DENIAL.search(text):
            yield headline
        elif reply:
            # The denial answers what was said last, which an earlier clause or a question in between may not be.
            between = replies[: replies.index(reply)]
            asks = any(sentence.is_question for sentence in later[: len(between) - 1]) if between else False
            is_answered = not any(between) or (is_marked and not headline.rest and not asks)
            if is_answered and (denial := _denial(reply)) and not headline.sentence.is_question:
                yield replace(headline, text=headline.text + "，" + denial)
            elif is_marked:
                yield headline
        elif not _is_retracted(later[:1]):
            is_attributed = is_marked or headline.has_speaker
            if is_attributed or not (_is_hearsay(earlier) or _is_a_view(text, earlier[-1:])):
                yield headline


def _is_a_view(text: str, before: Sequence[ClauseSentence]) -> bool:
    """Whether a forecast goes on with the opinion of someone in the sentence before."""
    is_forecast = (wording.FORECAST.search(text) or "不会" in text) and not wording.REPORT.search(text)
    return bool(is_forecast) and any(wording.OPINION.search(sentence.plain) for sentence in before)


def _is_hearsay(earlier: Sequence[ClauseSentence]) -> bool:
    """Whether the sentences before a statement leave off in a rumour."""
    for sentence in reversed(earlier):
        if wording.DENIAL.search(sentence.plain) or wording.CONFIRMATION.search(sentence.plain):
            return False
        if wording.RUMOUR.search(sentence.plain):
            return True
    return False


def _is_retracted(following: Sequence[ClauseSentence]) -> bool:
    return any(wording.TURN.search(other.plain) and wording.RETRACTION.search(other.plain) for other in following)


def _denial(clauses: Sequence[Clause]) -> Text | None:
    """The clause that denies, with whoever it is that does."""
    at = next(at for at, clause in enumerate(clauses) if wording.DENIAL.search(clause.whole.plain))
    text, before = clauses[at].text, [clause for clause in clauses[:at] if clause.role != "scene"]
    if any(wording.CONDITION.search(clause.text.plain) for clause in clauses[: at + 1]):
        return None
    frame = next((clause for clause in reversed(before) if clause.role == "speech"), None)
    if frame:
        who = min(speakers(frame), key=len, default=frame.text)
        text = who + "：" + text
    elif before and clauses[at].role != "statement":
        text = before[-1].text + "，" + text
    return text if len(text) <= _LONGEST_DENIAL and clauses[at].role != "limit" else None
