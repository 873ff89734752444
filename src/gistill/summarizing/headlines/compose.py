"""Every headline that a text's clauses can make without saying what the text does not.

A headline is an unbroken run of one sentence's clauses, so a figure or a statement stays with its subject. It starts
where nothing earlier governs it, or after its speaker, and it ends on a predicate that nothing later takes back.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from gistill.summarizing.headlines import wording
from gistill.summarizing.headlines.clauses import Clause, ClauseSentence, Text, joined
from gistill.summarizing.headlines.trimming import openings, speakers, tight
from gistill.text import chinese

_MOST_CLAUSES = 5
SHORTEST, _LONGEST = 7, 70  # characters
_DOUBTS = (wording.CONDITION, wording.RUMOUR, wording.SUSPICION, wording.DENIAL)
_JOINTS = {"：": "：", ":": "：", "；": "；", ";": "；", " ": " ", "—": "——"}
_LAST_MEASURE = re.compile(r"\w{1,3}\d[^的]{0,5}的")
_UNFINISHED = re.compile(
    r"在.*(?:左右|附近|[处侧旁内中里])$|(?:一起|知道|记得|[看听想写提]到|[说答]道|书中)$|为了|除了(?!.*[还也都就])|的$|^对于?[^，]{2,8}$|通过.*方式$|^把|^记得|"
    r"^(?:发现)?有(?!.*[称说了])|作为|^[看听读]完|一[事案]$|[年月日天]起$|[是能]否|[较比从由][^增减涨跌升降至到]*的\d[^，]{0,8}$|"
    r"(?<![的出项个作做])(?:决定|打算|希望)$"
)
_SETS_OUT = re.compile("[但可而对在从与]|.*[公发]布$")
_OTHER_HALF = re.compile("要么|还是|或者|而是")
# One half of "both", and a view of nobody's, which the rest may go on to reject.
_HALF_SAID = re.compile(r"既(?![然定得往])(?!.*[也又更还])|(?:^|，)(?:一味地?|简单地?|单纯地?)?(?:认为|以为|觉得)")
_TITLED_NAME = re.compile(rf"(?:{wording.TITLE.pattern})(?:{wording.PERSON.pattern})$")
_CONCEDES = re.compile("虽|尽管")
_HANDED_TO = re.compile(r"[将把][^给为到成至入予]*，\w{1,2}[给为到成至入予]")
_SUBJECTS, _PREDICATES = ("statement", "topic"), ("statement", "predicate")


@dataclass(frozen=True)
class Headline:
    text: Text
    sentence: ClauseSentence
    first: int  # of the sentence's clauses
    last: int
    has_speaker: bool = False
    omits_denial: bool = False  # of the rumour that it reports as one

    @property
    def clauses(self) -> list[Clause]:
        return self.sentence.clauses[self.first : self.last + 1]

    @property
    def rest(self) -> list[Clause]:
        return self.sentence.clauses[self.last + 1 :]

    @property
    def has_subject(self) -> bool:
        return self.has_speaker or any(clause.role in _SUBJECTS for clause in self.clauses)


def whole(sentence: ClauseSentence) -> Headline:
    """The last resort. Of a list, it has one item."""
    first = next((at for at, clause in enumerate(sentence.clauses) if clause.text), 0)
    last = next(at for at in range(first, len(sentence.clauses)) if _ends_item(sentence, at))
    text, is_open, joint, rest = Text("", ""), False, "", sentence.clauses[last + 1 :]
    for clause in sentence.clauses[first : last + 1]:
        opens, closes = clause.is_quoted and not is_open, is_open and not clause.is_quoted
        text = text + "”" * closes + joint + "“" * opens + (clause.whole if text else clause.text or clause.whole)
        is_open, joint = clause.is_quoted, _joint(clause)
    return Headline(text + "？" * (sentence.is_question and not rest) + "”" * is_open, sentence, first, last)


def _ends_item(sentence: ClauseSentence, at: int) -> bool:
    clause, rest = sentence.clauses[at], joined(sentence.clauses[at + 1 :])
    is_one_of_many = (
        clause.end[:1] in ("；", ";") and sum(other.end[:1] == clause.end[0] for other in sentence.clauses) > 1
    )
    is_taken_back = wording.RETRACTION.search(rest) or wording.OBJECTION.search(rest)
    return not rest or ((clause.precedes_item or is_one_of_many) and not (clause.introduces or is_taken_back))


def headlines_of(sentence: ClauseSentence) -> Iterator[Headline]:
    clauses = sentence.clauses
    for first, clause in enumerate(clauses):
        text, earlier = clause.text.plain, clauses[:first]
        # Without its 为什么, a question would doubt what the text takes for granted.
        if not text or wording.POINTER.match(text) or (sentence.is_question and wording.WHY.search(joined(earlier))):
            continue
        governors = [at for at, other in enumerate(earlier) if _governs(other, clause)]
        lead_in = earlier[governors[-1] + 1 :] if governors else earlier
        opens = all(other.role in ("scene", "evidence") for other in lead_in)
        sets_out = clause.role == "speech" or (clause.role == "limit" and not wording.ADVERB.match(text))
        if not (opens or sets_out or clause.role in _SUBJECTS) or _is_ownerless(sentence, first):
            continue
        if earlier and earlier[-1].role == "topic" and not clause.shape.is_named:
            continue  # It is about that topic.
        if not governors:
            for run, last in _runs(sentence, first):
                headline = Headline(Text("“", "“") + run + "”" if clause.is_quoted else run, sentence, first, last)
                is_narrated = not (clause.is_quoted or wording.FIRST_PERSON.search(run.plain))
                if (is_narrated and opens and all(map(_has_no_subject, earlier))) or (
                    headline.has_subject and (is_narrated or clause.is_quoted)
                ):
                    yield headline
        elif len(governors) == 1 and _is_frame(frame := clauses[governors[0]]):
            if not wording.REPORT.search(frame.text.plain) and any(other.role == "limit" for other in earlier):
                continue  # In 甲在会后，评价：, the speaker is in the clause before.
            skips = any(other.role in (*_PREDICATES, "topic") for other in lead_in)
            if skips and clause.role not in _SUBJECTS:
                continue
            for run, last in _runs(sentence, first):
                if all(_is_still_speech(clauses, at) for at in range(governors[0] + 1, last + 1)):
                    for lead in _leads(frame, clause, sentence):
                        yield Headline(lead + run, sentence, first, last, has_speaker=True)


def _has_no_subject(clause: Clause) -> bool:
    """As a scene has none, but for 作为大股东的星河控股."""
    return clause.role == "scene" and not (clause.text.plain.startswith("作为") and "的" in clause.text.plain)


def _is_ownerless(sentence: ClauseSentence, first: int) -> bool:
    """Whether a clause gives a figure, as 净利润增长六成 does, and an earlier one says whose it is."""
    clause, earlier = sentence.clauses[first], sentence.clauses[:first]
    if clause.role != "statement" or clause.shape.is_named or not wording.FIGURE.search(clause.text.plain):
        return False
    # As in 每天喝一杯咖啡，风险增加三倍, a phrase before it may also be its condition.
    if any(other.role in ("topic", "predicate", "statement") for other in earlier):
        return True
    return sentence.number > 0 and bool(wording.MEASURE.match(clause.text.plain))


def _leads(frame: Clause, opening: Clause, sentence: ClauseSentence) -> list[Text]:
    if wording.HEARSAY.fullmatch(frame.text.plain) and opening.role == "statement":
        return [Text("传", chinese.written_like("传", "".join(clause.whole.given for clause in sentence.clauses)))]
    return [speaker + "：" for speaker in speakers(frame)]


def _is_frame(clause: Clause) -> bool:
    """Whether all that a clause does is to say whose view follows."""
    return clause.role in ("speech", "evidence") and not clause.is_quoted


def _governs(clause: Clause, later: Clause) -> bool:
    """Whether a later clause of the sentence could be misread without this one."""
    text = clause.text.plain
    if clause.role == "speech" or any(words.search(text) for words in _DOUBTS):
        return True
    if clause.role == "scene":
        is_exception = text.startswith("除") and wording.EVERY.search(later.text.plain)
        is_span = text.endswith("来") and wording.RECORD.search(later.text.plain)
        return bool(is_exception or is_span or wording.APPLIES_TO.match(text))
    if wording.FORECAST.search(text) and not (clause.role == "statement" and wording.FORECAST.search(later.text.plain)):
        return True
    if clause.role == "evidence":
        return bool(wording.NEGATION.search(text))
    if clause.role == "limit":
        return (
            not wording.TIME.fullmatch(text)
            or text.startswith("这是")
            or later.role != "statement"
            or bool(wording.MODAL.search(later.text.plain))
        )
    # As in 没人认同, what is negated may be all that follows.
    negates = wording.NEGATION.search(text) and clause.shape.words[-1][1] == "v"
    is_past = wording.PAST.match(text) and later.shape.words[0][1] not in ("t", "m") and later.text == later.whole
    is_consequence = wording.HINGE.search(later.text.plain)
    return bool(clause.introduces or wording.REPORT.search(text) or negates or is_past or is_consequence)


def _is_still_speech(clauses: Sequence[Clause], at: int) -> bool:
    """Whether a clause surely goes on with the words of whoever spoke in the one before."""
    before, clause = clauses[at - 1], clauses[at]
    if _is_frame(before) or before.is_quoted or clause.is_quoted:
        return clause.is_quoted or not before.is_quoted
    is_other = _is_frame(clause) or wording.REPORT.search(clause.text.plain)
    is_turn = wording.TURN.match(clause.whole.plain) and clause.role != "predicate"
    return not (is_other or is_turn or before.end[:1] in ("；", ";"))


def _runs(sentence: ClauseSentence, first: int) -> Iterator[tuple[Text, int]]:
    """From one clause on, to each clause that can end a headline."""
    clauses = sentence.clauses
    for text in map(tight, openings(clauses[first])):
        joint = ""
        for last, clause in enumerate(clauses[first : first + _MOST_CLAUSES], first):
            if clause.is_quoted != clauses[first].is_quoted or len(text) > _LONGEST:
                break
            if not (clause.text or (joint and wording.DAY.search(clause.whole.plain))):  # Another day, another event.
                continue
            text, joint = text + joint + tight(clause.whole, goes_on=True) if joint else text, _joint(clause)
            if SHORTEST <= len(text) <= _LONGEST and _can_end(sentence, first, last):
                yield text + "？" * sentence.is_question, last
            if clause.precedes_item:
                break


def _can_end(sentence: ClauseSentence, first: int, last: int) -> bool:
    run, rest = sentence.clauses[first : last + 1], sentence.clauses[last + 1 :]
    clause = run[-1]
    if all(other.role not in _PREDICATES for other in run):
        return False
    if not rest:
        return clause.role in _PREDICATES or (not _is_frame(clause) and clause.is_last and bool(clause.end))
    if sentence.is_question or clause.role not in _PREDICATES or not clause.shape.is_complete or _is_waiting(run):
        return False
    # A condition that ends the sentence holds for all before it.
    if wording.RETRACTION.search(joined(rest)) or wording.CONDITION.match(rest[-1].whole.plain):
        return False
    if _is_all_purpose(sentence.clauses[: last + 1]) and any(other.role in _SUBJECTS for other in rest):
        return False
    if wording.SWING.search(f"{joined(run)}|{joined(rest)}"):
        return False
    announces = (clause.introduces or rest[0].is_quoted > clause.is_quoted) and clause.shape.words[-1][1][0] in "vp"
    announces = announces or (clause.introduces and bool(_TITLED_NAME.search(clause.text.plain)))
    return not (announces or clause.end in ("“", "「") or _leads_up_to(rest[0], run))


def _is_all_purpose(clauses: Sequence[Clause]) -> bool:
    """As 为打击诈骗，维护权益 is, before whoever acts."""
    has_purpose = any(wording.PURPOSE.match(clause.text.plain) for clause in clauses)
    return has_purpose and all(clause.role not in _SUBJECTS for clause in clauses)


def _leads_up_to(following: Clause, run: Sequence[Clause]) -> bool:
    """Whether the main clause may be yet to come, so that the run is only its subject, its cause or its setting."""
    *before, last = run
    text = last.text.plain
    if wording.CAUSE.search(text) or (wording.LEADS_UP.match(text) and (not before or run[0].text.plain[:1] == "从")):
        return True
    # What a colon opens is not told by its first clause.
    opens_speech = last.role == "predicate" and any(clause.introduces for clause in before[-1:])
    opens_list = (
        not _is_frame(each) or wording.ANNOUNCES_LIST.search(each.text.plain) for each in before if each.introduces
    )
    if opens_speech or any(opens_list) or _HANDED_TO.search(f"{text}，{following.whole.plain[:3]}"):
        return True
    # In 出现长十米，深三米的塌陷, the noun is in the next clause.
    is_listed = wording.FIGURE.search(text[-6:]) and _LAST_MEASURE.match(following.whole.plain)
    if is_listed or _OTHER_HALF.match(following.whole.plain):
        return True
    # In 通过参与拍卖 it tells how, and in 通过决议 what was passed.
    if any(word == "通过" and tag == "v" for (word, _), (_, tag) in pairwise(last.shape.words)):
        return True
    if following.role in _SUBJECTS:
        return all(clause.role not in _SUBJECTS for clause in run)
    if before and _SETS_OUT.match(last.whole.plain) and not last.shape.is_marked:
        return True
    has_cause = any(wording.OPENS_PAIR.search(clause.text.plain) for clause in run)
    if (has_cause and wording.CLOSES_PAIR.match(following.whole.plain)) or _UNFINISHED.search(text):
        return True
    is_subject = last.shape.may_be_subject and all(clause.role not in _PREDICATES for clause in before)
    is_defined = wording.COPULA.match(following.whole.plain) and not {"是", "了"} & set(text)
    return bool(is_subject or is_defined)


def _is_waiting(run: Sequence[Clause]) -> bool:
    """Whether an "if", a "because" or an "although" still lacks its other half."""
    for_consequence = for_main_clause = False
    if _HALF_SAID.search(joined(run)):
        return True
    for clause in run:
        text = clause.whole.plain
        for_consequence = for_consequence and not wording.CONSEQUENCE.search(text)
        for_consequence = for_consequence or bool(wording.CONDITION.search(text))
        is_main = wording.CLOSES_PAIR.search(text) or (clause.role == "statement" and not _CONCEDES.search(joined(run)))
        for_main_clause = for_main_clause and not is_main
        for_main_clause = for_main_clause or bool(wording.OPENS_PAIR.search(clause.text.plain))
    return for_consequence or for_main_clause


def _joint(clause: Clause) -> str:
    return _JOINTS.get(clause.end[:1], "，")
