"""The sentences in which an English text states its point, for a headline to be made from.

The scorer knows which words matter, but the sentence that has most of them is usually a detail. A text marks its point
by its place and its wording: a story leads with it, a paper says what it does, a judgment what is in question, a mail
what it wants, and an article what its subject is.
"""

import heapq
import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, islice

import numpy as np

from gistill.summarizing.salience import Salience
from gistill.summarizing.seats import seating_of
from gistill.summarizing.seats.wording import content, plain
from gistill.summarizing.sentence import Sentence
from gistill.summarizing.source import Source
from gistill.summarizing.standalone import LONGEST_QUOTATION, NO_STATEMENT, doubt_in_context, is_inside_quotation
from gistill.summarizing.task import Task
from gistill.text.clauses import has_verb, parts
from gistill.text.references_back import reference_back
from gistill.text.shortening import FULL_HEADLINE_WORDS, HEADLINE_WORDS, direct, shortenings
from gistill.text.tokens import keys_of

_WORK = r"(?:paper|study|work|article|report|project|thesis|review|note|chapter|essay|guide|document|proposal|trial)"
_CLAUSE = rf"(?:^|[,;:] |\b(?:and|here|{_WORK}) )"
_WE = rf"{_CLAUSE}(?:we|(?:this|the present) {_WORK})(?: \w+){{0,2}}? "
_CASE = r"(?:appeals?|case|proceedings|application|reference|claim|dispute|judgment)"
_OFFERS = r"(?:propos|present|introduc|describ|develop)"
# What each wording is worth, where a story's first sentence gets 1 for its place.
_STATEMENTS = {
    rf"{_WE}{_OFFERS}(?:e|es|s)?\b|{_CLAUSE}we have (?:{_OFFERS}ed|demonstrated|shown)\b": 1.7,
    rf"{_WE}(?:investigat|examin|stud[yi]|explor|show|demonstrat|f[iou]+nd|prov|report|analy[sz]|argu|aim|address"
    r"|evaluat|assess|compar|extend|deriv|establish|review|explain|set out|design|appl[yi])(?:e|es|s|ed|n)?\b": 1.3,
    rf"\b(?:in this {_WORK}|(?:^|(?<=, ))here),? (?:we|i)\b": 1.3,
    rf"\b(?:aim|goal|purpose|objective) of (?:this|the present|our) {_WORK} (?:is|was)\b": 1.7,
    rf"^(?:this|these|the)(?: \w+){{0,2}}? {_CASE}\b[^,]{{0,60}}?\b(?:concerns?|raises?|(?:is|are) (?:about|concerned)"
    r"|turns? on|relates? to|arises? (?:out of|from))\b": 1.7,
    r"^(?:the|at) (?!first|second|third|next|other|final|last)(?:\w+ ){0,2}(?:issues?|questions?)\b.{0,70}?"
    r"\b(?:is|are|concerns?),? (?:whether|how|what|when|who"
    r"|the (?:\w+ )?(?:meaning|scope|extent|interpretation))\b": 1.6,
}
_OWN_WORK = re.compile(rf"{_CLAUSE}(?:in )?(?:this|the present) {_WORK}\b|^here,? we\b")
_AUTHORS = re.compile(rf"{_CLAUSE}(?:we|our|this {_WORK}) ")
_A_STEP = re.compile(
    r"\bsections? \d|\bwe (?:first|then|also|next|now|further|do not|will|plan|hope)\b|\bfuture work|^in addition\b"
    r"|^(?:(?:first|second)(?:ly)?|then|finally)\b"
)
_PURPOSE = re.compile(
    r"\b(?:i am|i'm|we are|we're) (?:writing|pleased|happy|delighted|sorry) to\b"
    r"|\bthis is (?:a|to) (?:remind|confirm|inform|notif|let)"
    r"|\b(?:please|(?:can|could|would|will) you|(?:i|we) (?:need|would like|'d like|want) (?:you )?to|attached is)\b"
)
_COURTESY = re.compile(
    r"\b(?:any|have|further) (?:\w+ )?(?:questions|comments|concerns|problems)|hesitate|feel free|let (?:me|us) know"
    r"|^(?:\w+, )?(?:thank|many thanks|sorry|(?:i )?hope|good (?:morning|afternoon)|how are)|\bunsubscribe|\bclick\b"
)
_DEFINES = re.compile(r"(?P<subject>[^,;:]{2,60}?)(?: \([^)]*\)|, [^,]*,)? (?:is|are|was|were) (?:an?|the|one of) ")
_OF_A_CHILDHOOD = re.compile(r"\bborn\b(?![^(]*\))|\b(?:son|daughter|child|children) of\b|\b(?:educated|attended)\b")
_SOMEONE_ELSES = re.compile(r"""^['"‘“]|[:,] ['"‘“]|[.!?]['"’”]$|\b(?:said|says|told|added)\b|\bet al\b""")
_UNNAMED = re.compile(
    r"(?:In|On|At|As|After|Following|During|From|By|Since) [^,]*, (?:he|she|they|it|his|her|their) "
    r"|.*\b(?:of|to|in|on|by|under|any) (?:that|those|such) [a-z]+\b"
)
_SETS_A_SCENE = re.compile(
    r"\b(?:w(?:as|ere) (?:once|due|supposed|meant)|used to|may (?:be|have|seem|look|sound)|let's)\b"
    r"|\b(?:no|little) wonder\b|^(?:from|for (?:most|many|some)|when it comes|imagine|if|every|most people|my)\b"
    r"|^most (?:\w+ ){1,2}(?:would|will|know|think|have|are)\b|^it was (?:an?|all|just) "
)
_NAMES_AT_ONCE = re.compile(
    r"(?:\S+ ){0,3}\S+: [A-Z]"
    r"|(?:\S+ ){0,3}[A-Z]\S+(?:, \d\d?,| \((?:pictured|above|left|right))"
)
_BRINGS_IN = re.compile(r"An? [^.]*\b(?:has|have|is|was) ")
_KNOWN_ALREADY = re.compile(
    r"The (?:[a-z]+, (?:who|which)\b|(?:\w+ ){0,2}(?:author|band|club|company|firm|team|star|singer|actor"
    r"|actress|player|striker|mother|father|couple|victim|man|woman|boy|girl)\b(?! (?:of|who|behind|accused)\b))"
)
_DEPICTS = re.compile(r"[A-Z]\S* (?:\S+ ){0,5}?[a-z]+ing (?:at|in|on|with|outside|the|an?) ")
_SETTLES = ("decision", "change", "latest")

_FADING = 0.5  # of the worth of a place, from one sentence to the next
_NO_LEAD = 0.4  # for the first place: the first sentence of a section or a paper is no lead
_TURN, _BY_THE_AUTHORS, _REQUEST, _DEFINITION, _ABOUT_THE_SUBJECT, _LIKE_THE_TITLE = 0.45, 0.9, 0.5, 0.5, 0.2, 0.6
_SOFT_LEAD = 0.4  # for the first place, where a story opens with a scene or a saying
_TOPIC_WORDS, _TOPIC_SENTENCES = 3, 200
_MOST_JUDGED, _MOST_READ, _CLOSE_CALL = 24, 3, 0.1
_DOUBT_COST, _LEANING_COST, _EXTRA_WORD_COST, _MISSING_WORD_COST = 1.5, 0.6, 0.03, 0.15
_LINE_COST, _FULL_STATEMENT = 25, 10  # words
_LAST_TURN = 2  # the last sentence whose "But" answers the opening
_SHORT_TEXT = 30  # sentences, at most
_PAPER_SENTENCES = 60  # within which a paper's authors speak of themselves


def stating_the_point(task: Task, salience: Salience, sentences: Sequence[Sentence]) -> list[Sentence]:
    """The best of these sentences, and after it those about as good, among which a writer may decide."""
    source, seats = task.source, seating_of(task, salience).seats
    story, given = source.story, {sentence.number for sentence in sentences}
    places = [place for place, sentence in enumerate(story) if sentence.number in given]
    places = [place for place in places if story[place].block.kind != "heading"] or places
    settling = {place for seat in seats[:1] if seat.claim in _SETTLES for place in seat.places}
    places = [place for place in places if place in settling] or places

    rates = salience.story.gains(salience.nothing_said) / (np.array(salience.story.sizes) + _LINE_COST)
    worth = salience.relevance * (rates / (rates[places].max() or 1.0) + _marks(source, places))
    judged = heapq.nlargest(_MOST_JUDGED, places, key=worth.item)
    worth[judged] -= [_flaws(source, place) for place in judged]
    ranked = heapq.nlargest(_MOST_READ, judged, key=worth.item)
    return [story[place] for place in ranked if worth[place] >= worth[ranked[0]] - _CLOSE_CALL]


def _marks(source: Source, places: Sequence[int]) -> np.ndarray:
    """For each sentence of the story, how much its place and its wording mark it as the point."""
    story, topic, title = source.story, _topic(source), _title(source)
    marks = np.zeros(len(story))
    for _, group in groupby(places, lambda place: story[place].document):
        own = list(group)
        is_section = own[0] and story[own[0] - 1].block.kind == "heading" and not title
        lead = _NO_LEAD if is_section or _is_by_authors(source, own) else 1.0
        for at, place in enumerate(own):
            text = plain(direct(story[place].speech))
            if _COURTESY.search(text) or (is_section and _OF_A_CHILDHOOD.search(text)):  # Nobody reads on for these.
                continue
            # After a story's lead, what someone is or was is only background.
            subject = topic if is_section or not at else frozenset()
            wording = _by_wording(text, at, len(own), subject, "you" in source.numbering)
            if wording and is_inside_quotation(story[max(place - LONGEST_QUOTATION, 0) : place]):
                wording = 0.0
            is_caption = not at and _is_a_caption_over([story[each].speech for each in own[:3]])
            is_soft = is_caption or (not at and _SETS_A_SCENE.search(text) and not _PURPOSE.search(text))
            marks[place] = (
                lead * (_SOFT_LEAD if is_soft else 1)
                + wording
                + (_LIKE_THE_TITLE * len(title & content(text)) / len(title) if title else 0)
            )
            # Neither a caption nor a byline takes the lead.
            if not is_caption and (at >= _SHORT_TEXT or doubt_in_context(source, place) < NO_STATEMENT):
                lead *= _FADING
    return marks


def _is_a_caption_over(opening: Sequence[str]) -> bool:
    """A story brings in "a man" before it names him, so a name or a label before that is from a picture."""
    first, *following = opening
    return bool(_NAMES_AT_ONCE.match(first)) and any(map(_BRINGS_IN.match, following))


def _is_by_authors(source: Source, places: Sequence[int]) -> bool:
    """A paper opens with what is known, and only then says what its authors did."""
    texts = (plain(source.story[place].speech) for place in places[:_PAPER_SENTENCES])
    own = (text for text in texts if _AUTHORS.search(text) and not _SOMEONE_ELSES.search(text))
    return "you" not in source.numbering and "said" not in source.numbering and len(list(islice(own, 2))) == 2


def _by_wording(text: str, at: int, count: int, topic: frozenset[str], is_personal: bool) -> float:
    if 0 < at <= _LAST_TURN and text.startswith(("but ", "however")):  # The opening was there to be overturned.
        return _TURN
    if _SOMEONE_ELSES.search(text) or _A_STEP.search(text):
        return 0.0
    early = 1 / (1 + at / 40)
    if stated := max((worth for wording, worth in _STATEMENTS.items() if re.search(wording, text)), default=0.0):
        is_closing = at > 0.85 * count and not text.startswith("the ")  # as a paper's conclusion is
        return (stated + 0.3 * bool(_OWN_WORK.search(text))) * max(early, 0.75 * is_closing)
    if count < _SHORT_TEXT and not is_personal and text.startswith(("we ", "our ")):  # an abstract's authors
        return _BY_THE_AUTHORS * early
    if count < _SHORT_TEXT and _PURPOSE.search(text):
        return _REQUEST
    defined = content(found["subject"]) if (found := _DEFINES.match(text)) else frozenset()
    if defined & topic and len(defined) <= 4:
        return _DEFINITION * early + _ABOUT_THE_SUBJECT
    return _ABOUT_THE_SUBJECT * bool(topic & content(" ".join(text.split()[:4])))


def _flaws(source: Source, place: int) -> float:
    """What it costs that a sentence cannot stand alone, says too little, or cannot be made short."""
    text = direct(source.story[place].speech)
    short = list(shortenings(text, FULL_HEADLINE_WORDS, HEADLINE_WORDS))
    size = len(text.split())
    too_long = 0 if short or size <= HEADLINE_WORDS else size - HEADLINE_WORDS + 4
    is_mended = (short and place <= _LAST_TURN) or re.search("|".join(_STATEMENTS), plain(text))
    leans_back = not is_mended and reference_back(keys_of(text))
    _, words, keys = parts(text)
    is_caption = bool(words) and not has_verb(words, keys, range(len(words)), True) and _DEPICTS.match(text)
    return (
        _DOUBT_COST * max(doubt_in_context(source, place), NO_STATEMENT * bool(is_caption))
        + _LEANING_COST * bool(leans_back or (place and (_UNNAMED.match(text) or _KNOWN_ALREADY.match(text))))
        + _EXTRA_WORD_COST * too_long
        + _MISSING_WORD_COST * max(0, _FULL_STATEMENT - size)
    )


def _topic(source: Source) -> frozenset[str]:
    """The words that most sentences have."""
    counts = Counter(
        word for sentence in source.story[:_TOPIC_SENTENCES] for word in sorted(content(plain(sentence.speech)))
    )
    return frozenset(word for word, _ in counts.most_common(_TOPIC_WORDS))


def _title(source: Source) -> frozenset[str]:
    """The words of a mail's subject, or of an opening heading that no later one equals in rank."""
    first = source.sentences[0].block
    headings = {each.block for each in source.sentences if each.block.kind == "heading"}
    if first in headings and all(other.level > first.level for other in headings - {first}):
        return content(plain(source.sentences[0].text))
    subjects = (each.text for each in source.sentences[:8] if each.text.startswith("Subject:"))
    return content(plain(next(subjects, "").removeprefix("Subject:")))
