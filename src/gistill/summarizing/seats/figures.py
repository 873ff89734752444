"""The figures that a statement gives, and whether two of them are figures of the same thing."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gistill.runtime.related import related_words
from gistill.summarizing.seats.accounts import names_in
from gistill.summarizing.seats.wording import Statement, content_words, is_chinese, plain
from gistill.text import chinese
from gistill.text.dates import MONTHS
from gistill.text.english import word_set
from gistill.text.numbers import amounts
from gistill.text.patterns import Lazy
from gistill.text.roots import root_of
from gistill.text.tokens import tokenize

CORRECTION = Lazy(
    r"\b(?:revis|correct|updated?\b|amend|recount|in fact|actually|(?:is|are|has|have) now|now (?:stand|put|expect"
    r"|estimat|say)|rather than|(?:up|down) from)|\b(?:r[io]sen?|climbed|raised|lowered|fallen|cut) to\b|更正|修正|订正"
    r"|核实|[上下]调|[升增降]至|[升增][加高]?到|实为|实际|最新|最终|调整"
)
_CLAUSE_END = Lazy(r"[,，](?!\d{3})|[;；、。()（）—]|:\s|\b(?:and|but|while|with|after|including)\b")
_WITHDRAWN_BEFORE = Lazy(
    r"(?:\bnot|\bfrom|rather than|instead of|than the)(?: (?:the|an?|about|some))? \W?$|(?:而非|不是|并非|由|从)约?$"
)
_WITHDRAWN = Lazy(
    r"\b(?:earlier|previous(?:ly)?|initial(?:ly)?|original(?:ly)?|wrongly|mistakenly|incorrectly|first (?:report"
    r"|thought|said))(?! this)|此前|先前|之前|最初|原[先定来]|早前|误"
)
_CHINESE_NUMBER = Lazy(
    r"(?<![第\d.:a-z])(?P<number>\d+(?:,\d{3})*(?:\.\d+)?"
    r"|[一二两三四五六七八九十][零一二两三四五六七八九十百千]*)\s?[余多]?(?P<scale>[万亿]*)[余多]?(?P<unit>%|％"
    r"|[美欧港]?元|[人名位户家栋间辆架艘例吨米台所座件倍天]|公[里顷斤]|小时|个(?![月])|(?<=[万亿]))"
)
_NONE = Lazy(r"\b(?:no one|nobody|no(?= (?:injur|death|casualt|fatalit)))|无人|(?:没有|暂无|未造成|无)人员")
_PERIOD = Lazy(
    r"(?<![\d,.])(?:19|20)\d\d(?![\d,])|\bq[1-4]\b|(?:first|second|third|fourth)[- ](?:quarter|half)|[一二三四]季度"
    r"|[上下]半年"
)
# Reports word these in many ways, and revise them most.
_TOLLS = Lazy(
    r"(?P<dead>\b(?:kill|dead\b|died|deaths?\b|toll\b|fatalit|bodies|lives\b|perish)|死|遇难|身亡|丧生|罹难)"
    r"|(?P<hurt>\b(?:injur|hurt|wounded)|伤)|(?P<missing>\b(?:missing|unaccounted)|失[踪联])"
)
_CURRENCIES = word_set("$ € £ ¥ dollars euros pounds yuan usd eur gbp")
_VAGUE = word_set(
    """people person persons least number total figure count officials authorities according reported reports
    estimated estimate estimates expected rose risen rise fell fallen grew increased reached stands stood put
    confirmed revised corrected correction update updated nearly almost roughly approximately far per cent percent
    million billion thousand hundred year month week new latest final actually down monday tuesday wednesday
    thursday friday saturday sunday
    造成 导致 人数 人员 截至 共有 达到 预计 上升 升至 增至 增长 下降 确认 更正 修正 核实
    实际 最新 初步 统计 万元 亿元 同比"""
)
_REACH = 4  # words on either side
_RELATED = 0.45
_DIGITS = {character: value for value, character in enumerate("零一二三四五六七八九")} | {"两": 2}
_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}


class _Number(NamedTuple):
    start: int
    end: int
    value: float
    kind: str  # "$", "%" or, for a count, empty
    counted: str = ""


@dataclass(frozen=True, eq=False)
class Figure:
    statement: Statement
    value: float
    kind: str
    counted: str  # the word after a count
    toll: str | None
    context: tuple[str, ...]  # its clause's other words
    names: tuple[str, ...]
    is_withdrawn: bool  # as the 12 of "19, not 12"

    @property
    def clues(self) -> set[str]:
        """Of which a figure of the same thing is likely to have one."""
        return {self.toll} if self.toll else {*map(root_of, self.context), root_of(self.counted), self.kind} - {""}

    def measures_the_same(self, earlier: "Figure", is_correction: bool) -> bool:
        if self.kind != earlier.kind or self.toll != earlier.toll or self._is_of_another(earlier):
            return False
        if self.toll:
            return True
        if self.counted and earlier.counted and not _shared((self.counted,), (earlier.counted,)):
            return False
        is_same_event = len(self.statement.content & earlier.statement.content) >= _REACH
        if is_correction and self.counted and earlier.counted and is_same_event:
            return True
        ours, theirs = self.context, earlier.context
        if bool(self.counted) != bool(earlier.counted):  # "300 jobs will go", "the number of jobs to go is 450"
            ours, theirs = (*ours, self.counted), (*theirs, earlier.counted)
        fewest = min(len(list(filter(None, each))) for each in (ours, theirs))
        if not fewest:
            return is_correction and bool(self.kind or self.counted)
        return _shared(ours, theirs) >= (1 if is_correction and fewest < _REACH else max(fewest / 2, min(fewest, 2)))

    def _is_of_another(self, other: "Figure") -> bool:
        """Of another place, firm or year."""
        ours, theirs = self.statement.text, other.statement.text
        periods = [set(_PERIOD.findall(text)) for text in (ours, theirs)]
        if periods[0] != periods[1] and (self.toll or (periods[0] - periods[1] and periods[1] - periods[0])):
            return True
        return any(name not in theirs for name in self.names) and any(name not in ours for name in other.names)


def _shared(words: tuple[str, ...], others: tuple[str, ...]) -> int:
    """How many of the words the others have, in any form or in other words."""
    roots, language = set(map(root_of, others)), "zh" if is_chinese("".join(words)) else "en"
    near = related_words(language).nearness(words, others).max(1) >= _RELATED
    return sum(bool(word and (root_of(word) in roots or is_near)) for word, is_near in zip(words, near, strict=True))


def figures_in(statement: Statement) -> list[Figure]:
    speech = chinese.simplified(statement.speech)
    text = speech.lower()
    numbers = list(_chinese_numbers(text) if is_chinese(text) else _english_numbers(text))
    numbers += [_Number(*none.span(), 0, "") for none in _NONE.compiled.finditer(text) if _TOLLS.search(text)]
    if not numbers:
        return []
    ends = [end.span() for end in _CLAUSE_END.compiled.finditer(text)]
    found, free_from = [], 0
    for number in sorted(numbers):
        start = max((right for _, right in ends if right <= number.start), default=0)
        end = min((left for left, _ in ends if left >= number.end), default=len(text))
        before, after = text[start : number.start], text[number.end : end]
        is_withdrawn = _WITHDRAWN_BEFORE.search(before) or (
            _WITHDRAWN.search(before + after) and not CORRECTION.search(before)
        )
        if not (_telling(before) or _telling(after) or _TOLLS.search(before + after)):  # "The toll, he said, is 19"
            start = min(start, free_from)
            before = text[start : number.start]
        toll = None if number.kind else _TOLLS.search(after[:30]) or _TOLLS.search(before) or _TOLLS.search(after)
        names = names_in(speech[start : number.end + 25].partition(" said")[0][: end - start])
        near = (*_telling(before)[-_REACH:], *_telling(after)[:_REACH])
        context = [word for word in near if word != number.counted and word not in names]
        found.append(
            Figure(statement, *number[2:], toll and toll.lastgroup, tuple(context), tuple(names), bool(is_withdrawn))
        )
        free_from = end
    return found


def _telling(text: str) -> list[str]:
    return [word for word in content_words(plain(text)) if word not in _VAGUE and word not in MONTHS]


def _english_numbers(text: str) -> Iterator[_Number]:
    """Not dates, times, ages or ordinals."""
    tokens = tokenize(text)
    keys = [*tokens.keys, "", "", ""]
    for first, last, value in amounts(tokens.keys):
        key, before, after = keys[first], keys[first - 1], keys[last + 1]
        kind = (
            "$"
            if _CURRENCIES & {before, after}
            else "%"
            if after in ("%", "percent") or keys[last + 2] == "cent"
            else ""
        )
        is_time = (
            ":" in key or key.endswith(("st", "nd", "rd", "th", "am", "pm")) or after in ("am", "pm", "a.m.", "p.m.")
        )
        is_date = (
            before in MONTHS
            or (before == "." and keys[first - 2] in MONTHS)
            or after in MONTHS
            or _PERIOD.fullmatch(key)
            or {before, after} & {"/", "-"}
        )
        if kind or not (is_time or is_date or before == after == "," or (key == "one" and not _TOLLS.search(text))):
            following = [] if kind else _telling(after)
            yield _Number(tokens.spans[first][0], tokens.spans[last][1], float(value), kind, "".join(following))


def _chinese_numbers(text: str) -> Iterator[_Number]:
    for found in _CHINESE_NUMBER.compiled.finditer(text):
        number, unit = found["number"], found["unit"]
        if number == "一" and unit != "人":  # an article
            continue
        value = float(number.replace(",", "")) if number[0].isdigit() else _spelled_value(number)
        for scale in found["scale"]:
            value *= _SCALES[scale]
        kind = "%" if unit in ("%", "％") else "$" if unit.endswith("元") else ""
        yield _Number(*found.span(), value, kind, "" if kind else "人" if unit in ("名", "位") else unit)


def _spelled_value(number: str) -> float:
    total = digit = 0
    for character in number:
        if character in _DIGITS:
            digit = _DIGITS[character]
        else:
            total, digit = total + (digit or 1) * _SCALES[character], 0
    return total + digit
