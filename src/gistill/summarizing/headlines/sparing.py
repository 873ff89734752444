"""Parts that a headline can spare, and claim no more than before. Whether it does is up to their salience."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, combinations, pairwise

from gistill.summarizing.headlines import wording
from gistill.summarizing.headlines.compose import SHORTEST, Headline
from gistill.summarizing.headlines.shape import Shape, is_enclosed
from gistill.summarizing.headlines.trimming import governs
from gistill.text import chinese

Span = tuple[int, int]

_MOST_PARTS = 4
_CLAUSE = re.compile("[^，：；]+")
_DESCRIBED = re.compile(rf"{wording.ONE.pattern}([^，：；的]{{2,16}}的)(?!人士)(?=\w\w)")
_OPENS_DESCRIBED = re.compile(r"(?:^|(?<=：))[^，：；的了]{2,24}的(?=([^，：；]{5,}))")
_A_PERSON = re.compile(
    rf"一[位名](?=[^，：；的]{{0,6}}(?:{wording.HUMAN.pattern}|人士|[官人]员|高管|专家)(?!.*[另两]))"
)
_HOW = re.compile(
    r"(?<=，)(?:利用|凭借|围绕|通过|为了|经过|考虑到?|随着|针对|面对|作为)[^，：；]+，(?![从而使让令并以这就才也都])"
)
_NOUNS = ("n", "ns", "nt", "nz", "nr", "eng", "j")
_PROVINCE = re.compile(r"(?:^|(?<=[，：在]))(?:黑龙江|\w\w)省(?![和与及委政])(?=\w{2,3}[市县州])")


def shorter(headline: Headline) -> Iterator[Headline]:
    """Without each choice of its longest spare parts."""
    text = headline.text
    parts = sorted(set(_spare_parts(text.plain)), key=lambda part: (part[0] - part[1], part))[:_MOST_PARTS]
    for count in range(1, len(parts) + 1):
        for chosen in combinations(sorted(parts), count):
            are_apart = all(end <= start for (_, end), (start, _) in pairwise(chosen))
            if are_apart and len(left := text.without(chosen)) >= SHORTEST:
                yield replace(headline, text=left)


def _spare_parts(text: str) -> Iterator[Span]:
    found = [*(province.span() for province in _PROVINCE.finditer(text)), *_descriptions_of_one(text), *_links(text)]
    # Under a negation or a condition, or beside a record, to say less is to claim more.
    if not (wording.NEGATION.search(text) or wording.CONDITION.search(text) or wording.RECORD.search(text)):
        found += [*_remarks(text), *_settings(text), *_ways_and_means(text)]
        if not wording.RULE.search(text):
            found += [*_descriptions(text), *_asides(text), *_earlier_predicates(text)]
        if not (wording.FIGURE.search(text) or wording.FORECAST.search(text)):
            found += [date.span() for date in wording.RECENTLY.finditer(text)]
    return ((start, end) for start, end in found if not (is_enclosed(text, start) or governs(text[start:end])))


def _descriptions_of_one(text: str) -> Iterator[Span]:
    """Before a person's name or a title, a description picks nobody out, whatever is said of them."""
    for found in _OPENS_DESCRIBED.finditer(text):
        (first, tag), *rest = chinese.tagged(found[1])
        is_person = tag == "nr" and wording.PERSON.fullmatch(first) and rest and rest[0][1][0] in "vdpt"
        is_one = is_person or (first in "《“「" and Shape(found[1]).has_predicate)
        if is_one and _only_describes(found[0]):
            yield found.span()


def _only_describes(phrase: str) -> bool:
    """Whether the words up to 的 tell about a noun, and neither are its owner nor put it in doubt."""
    if wording.UNREAL.search(phrase) or wording.REPORT.search(phrase):
        return False
    tags = [tag for _, tag in chinese.tagged(phrase)]
    return bool(wording.DESCRIPTION.search(phrase)) or tags[0][0] in "vaildp" or tags[-2:-1] == ["v"]


def _links(text: str) -> Iterator[Span]:
    """的 between an owner and a thing, as in 宝钢的利润, and 一名 before whoever opens a headline."""
    if found := _A_PERSON.match(text):
        yield found.span()
    words, end = chinese.tagged(text) if "的" in text else [], 0
    for (before, tag), (word, _), (after, after_tag) in zip(words, words[1:], words[2:], strict=False):
        end += len(before)
        if text.endswith("为", 0, end - len(before)):  # as in 以钢铁为代表的行业
            continue
        if word == "的" and tag in _NOUNS and after_tag == "n" and min(len(before), len(after)) > 1:
            yield end, end + 1


def _ways_and_means(text: str) -> Iterator[Span]:
    """A clause between two others that only tells how: 市政府宣布，经过多轮协商，地铁下月通车."""
    for found in _HOW.finditer(text):
        if not (wording.FIGURE.search(text[found.end() :]) or wording.CONNECTIVE.match(text[found.end() :])):
            yield found.span()


def _remarks(text: str) -> Iterator[Span]:
    """Brackets that set no limit, and words of emphasis before a verb."""
    if len(brackets := list(wording.BRACKETS.finditer(text))) == 1 and not wording.PROVISO.search(brackets[0][0]):
        yield brackets[0].span()
    for found in wording.EMPHASIS.finditer(text):
        if _is_word(text, found.span()) and _opens_with_verb(text[found.end() :]):
            yield found.span()


def _settings(text: str) -> Iterator[Span]:
    for found in wording.SETTING.finditer(text):
        if _opens_with_verb(text[found.end() :]) and _is_subject(_clause_before(text, found.start())):
            yield found.span()


def _descriptions(text: str) -> Iterator[Span]:
    """Of one thing, as in 一家生产化肥的企业, or of a name."""
    for found in _DESCRIBED.finditer(text):
        words = chinese.tagged(found[1])
        if words[0][1][0] in "vpaildz" and not wording.UNREAL.search(found[1]) and _is_word(text, found.span(1)):
            yield found.span(1)
    for found in _OPENS_DESCRIBED.finditer(text):
        rest = Shape(found[1])
        is_named = found[1][0] in "《“" or (rest.verb and rest.words[rest.verb - 1][1] in ("nr", "nt", "nz", "eng"))
        is_statement = is_named and rest.has_subject and rest.has_predicate
        if is_statement and _only_describes(found[0]) and not wording.FIGURE.search(found[1]):
            yield found.span()


def _asides(text: str) -> Iterator[Span]:
    """Between a subject and its predicate: 甲公司作为龙头企业，纳税十亿元."""
    for found in wording.ASIDE.finditer(text):
        start = found.start() - (text[: found.start()].endswith("，"))
        rest = _CLAUSE.match(text, found.end())
        goes_on = rest and _opens_with_verb(rest[0]) and not wording.CONNECTIVE.match(rest[0])
        if rest and goes_on and _is_subject(_clause_before(text, start)) and not Shape(rest[0]).has_subject:
            yield start, found.end()


def _earlier_predicates(text: str) -> Iterator[Span]:
    """Between a subject and a later predicate that can only be its own: 环保局查封三家工厂，并承诺公开结果."""
    first, *others = _CLAUSE.finditer(text)
    if not others or "：" in text or not (shape := Shape(first[0])).has_subject or not shape.verb:
        return
    words = shape.words[: shape.verb]
    subject = "".join(word for word, _ in words)
    is_person = words[-1][1] == "nr" or any(found.end() == len(subject) for found in wording.HUMAN.finditer(subject))
    if not (is_person or wording.BODY.fullmatch(subject)) or any(tag in ("p", "c") for _, tag in words):
        return
    for clause in others:
        skipped = text[len(subject) : clause.start()]
        names = (tag in ("nr", "nt", "nz") for _, tag in chinese.tagged(skipped))
        if wording.HANDS_OVER.search(skipped) or wording.HUMAN.search(skipped) or any(names):
            return
        if link := wording.DECIDING.match(clause[0]) or (is_person and wording.PERSONAL.match(clause[0])):
            yield len(subject), clause.start() + link.end()
        if Shape(clause[0]).has_subject:
            return


def _clause_before(text: str, at: int) -> str:
    return re.split("[，：；]", text[:at])[-1]


def _is_subject(text: str) -> bool:
    """And nothing else."""
    return len(text) > 1 and (shape := Shape(text)).has_subject and not shape.has_predicate


def _opens_with_verb(text: str) -> bool:
    words = chinese.tagged(text[:8])
    return bool(words) and (words[0][1] in ("v", "d") or text[0] in "被将") and text[0] not in "是就才的"


def _is_word(text: str, span: Span) -> bool:
    """Whether no word runs across either end."""
    starts = {0, *accumulate(map(len, chinese.words(text)))}
    return starts.issuperset(span)
