"""A Chinese text as clauses, each with what it can do in a headline."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal

from gistill.summarizing.headlines import wording
from gistill.summarizing.headlines.items import with_items_apart
from gistill.summarizing.headlines.shape import Shape, is_enclosed
from gistill.text import chinese

Role = Literal[
    "scene",  # can be left out
    "limit",  # narrows what follows
    "speech",  # says whose view follows
    "evidence",  # vouches for what follows
    "topic",  # a subject alone
    "statement",  # a subject and a predicate
    "predicate",  # has its subject in an earlier clause
]

_OPENING, _CLOSING, _STOPS = "“「『", "”」』", "。！？!?.【】#|｜"
_MARKS = re.compile(
    r"""[“「『”」』"《》（）()【】#]
      | (?: [；：;:]\ ?|(?<=[一-鿿）)])(?=\d\.) )  # the number of an item
        (?: (?:No\.)?\d\d?[.、)）：](?!\d) | (?<=[；;])\d\d?，(?!\d) | [①-⑳❶-❿➊-➓]
          | [一二三四五六七八九十][、，](?![一二三四五六七八九]) | 第\w[步点条][：，、] )
      | (?: [；。！？;!?…|｜] | (?<!\d)[，,:：] | [,:：](?!\d) | ，(?!\d{3}(?![\d年]))
          | —{2,} | (?<![A-Za-z])\.(?![\dA-Za-z]) )+
      | (?<=[一-鿿])\ (?=[一-鿿]) | $""",
    re.VERBOSE,
)
_SEGMENTED = re.compile(r"(?<=[^ -~]) | (?=[^ -~])")
_SPEECH = re.compile(r"(?![^“”「」『』\"。！？]*[”」』](?:的|等|这|之类))[^“”「」『』\"]*[，。！？；,!?]")
_MAY_OPEN = re.compile('"|”(?=[^“”，。]{1,10}[”“])')  # People also type a closing mark first.
_TITLE = re.compile(r"“[^“”。]{8,40}”(?=\w)(?!事件|一[案事文]|活动|问题|现象|项目|工程|计划|会议|论坛|政策|话题|消息)")
_LIMITING = re.compile(
    r"[在从自于到以与和对就]|[前去明]年|此前|过去|曾经|当[年时初]|原[本先来]|未来|今后|届时|.*\d年|.*[前上里内]$"
)
_SHORTEST_CLAUSE = 4


@dataclass(frozen=True, slots=True)
class Text:
    """In Simplified characters, which the rules and the model read, and as it was given."""

    plain: str
    given: str

    def __getitem__(self, part: slice) -> "Text":
        return Text(self.plain[part], self.given[part])

    def __add__(self, other: "Text | str") -> "Text":
        if isinstance(other, str):
            return Text(self.plain + other, self.given + other)
        return Text(self.plain + other.plain, self.given + other.given)

    def __len__(self) -> int:
        return len(self.plain)

    def without(self, spans: Iterable[tuple[int, int]]) -> "Text":
        text = self
        for start, end in sorted(spans, reverse=True):
            text = text[:start] + text[end:]
        return text

    def lacking(self, pattern: re.Pattern[str]) -> "Text":
        return self.without([found.span() for found in pattern.finditer(self.plain)])

    def strip(self) -> "Text":
        return self[len(self) - len(self.plain.lstrip()) : len(self.plain.rstrip())]


@dataclass(frozen=True)
class Clause:
    whole: Text  # as the source has it
    end: str  # the mark after it
    is_quoted: bool
    opens_quote: bool = False

    @cached_property
    def text(self) -> Text:
        """As it opens a headline: without its link to what came before, and the day of the news."""
        text = self.whole.lacking(wording.CONNECTIVE).lacking(wording.VENUE)
        if days := [day.span() for day in wording.DAY.finditer(text.plain) if self._is_mere_date(text.plain, day)]:
            text = text.without(days).lacking(wording.CONNECTIVE)
        return text.strip()

    @staticmethod
    def _is_mere_date(text: str, day: re.Match[str]) -> bool:
        """Not in a title, nor a day still to come, nor where 昨天发布的报告 would lose its sense."""
        is_ahead = wording.FORECAST.search(text[max(day.start() - 3, 0) : day.start()])
        return not (
            is_ahead
            or text.startswith("截")
            or is_enclosed(text, day.start())
            or "的" in text[day.end() : day.end() + 6]
        )

    @cached_property
    def shape(self) -> Shape:
        return Shape(self.text.plain or self.whole.plain)

    @cached_property
    def role(self) -> Role:
        text = self.text.plain
        if not any(map(str.isalnum, text)):
            return "scene"
        if wording.EVIDENCE.search(text) and not self.is_last:
            return "evidence"
        if wording.SAYING.search(text) or (wording.FRAME.search(text) and not self.is_last):
            return "speech"
        shape = self.shape
        is_subordinate = wording.SUBORDINATE.search(text) or shape.is_prepositional
        if not is_subordinate and (shape.has_predicate or (shape.may_have_predicate and self.is_last and self.end)):
            return "statement" if shape.has_subject else "predicate"
        if wording.BACKGROUND.fullmatch(text):
            return "topic" if shape.has_subject and wording.ASIDE.search(text + "，", 2) else "scene"
        if is_subordinate or _LIMITING.match(text):
            return "limit"
        if shape.has_subject:
            return "speech" if self.introduces else "topic"
        return "predicate" if shape.may_have_predicate else "limit"

    @property
    def is_last(self) -> bool:
        return self.end[:1] in _STOPS

    @property
    def precedes_item(self) -> bool:
        return any(map(str.isalnum, self.end))

    @property
    def introduces(self) -> bool:
        return self.end[:1] in ("：", ":")


@dataclass(frozen=True, eq=False)
class ClauseSentence:
    number: int  # of the source's sentence
    clauses: list[Clause]

    @cached_property
    def plain(self) -> str:
        return joined(self.clauses)

    @property
    def is_question(self) -> bool:
        return self.clauses[-1].end[:1] in ("？", "?")


def joined(clauses: Sequence[Clause]) -> str:
    return "，".join(clause.whole.plain for clause in clauses)


def run_of(clauses: Sequence[Clause]) -> str:
    """As they would open a headline, before anything is spared."""
    parts = [clauses[0].text.plain or clauses[0].whole.plain]
    for before, clause in pairwise(clauses):
        parts += ["：" if before.introduces else "，", clause.whole.plain] if clause.text else []
    return "".join(parts)


def sentences_of(texts: Mapping[int, str]) -> list[ClauseSentence]:
    """Of sentences under their numbers. Whoever speaks is put first, in each sentence of theirs."""
    found: list[ClauseSentence] = []
    for sentence in _as_written(with_items_apart(texts)):
        *words, last = clauses = sentence.clauses
        before = found[-1].clauses if found and sentence.number - found[-1].number < 2 else []
        if (
            _signs_off(last)
            and not words
            and before
            and before[-1].is_quoted
            and not any(clause.role == "speech" for clause in before)
        ):
            sentence = found.pop()
            words = sentence.clauses
        if _signs_off(last) and words and not any(clause.role == "speech" for clause in words):
            stop = words[-1].end if words[-1].is_last else last.end
            clauses = [replace(last, end="，"), *words[:-1], replace(words[-1], end=stop)]
        elif before and before[-1].is_quoted and clauses[0].is_quoted and not clauses[0].opens_quote:
            frames = [clause for clause in before if not clause.is_quoted][-1:]
            clauses = [*(frame for frame in frames if frame.role == "speech"), *clauses]
        found.append(ClauseSentence(sentence.number, clauses))
    return found


def _signs_off(clause: Clause) -> bool:
    """As 张三说 does, after his words."""
    is_signature = wording.SIGNATURE.search(clause.whole.plain) and clause.role == "speech"
    return clause.end[:1] in ("。", ".") and not clause.is_quoted and bool(is_signature)


def _as_written(texts: Mapping[int, str]) -> Iterator[ClauseSentence]:
    """A title in brackets is a sentence of its own."""
    is_quoted = opens_quote = False
    # In a cell that was pasted from a CSV file, doubled marks no longer show where a quotation opens.
    is_cell = any('""' in line for line in texts.values())
    for number, line in texts.items():
        given = line.replace('"', "") if is_cell else line
        text = _without_furniture(Text(chinese.simplified(given), given))
        clauses: list[Clause] = []
        start, depth, in_term = 0, 0, False
        for found in _MARKS.finditer(text.plain):
            mark, was_quoted = found[0], is_quoted
            if found.start() < start:  # It is inside the title.
                continue
            if mark and (depth or mark in "《（(》）)"):
                depth = max(depth + (mark in "《（(") - (mark in "》）)"), 0)
                continue
            if mark and mark in f'{_OPENING}{_CLOSING}"':
                opens = mark in _OPENING or (_MAY_OPEN.match(text.plain, found.start()) and not (in_term or is_quoted))
                # Marks around a term stay in its clause. Those around speech end one.
                if number == found.start() == 0 and (title := _title(text.plain)):
                    yield ClauseSentence(number, [Clause(text[1 : title - 1], "", False)])
                    start = title
                    continue
                if in_term or (opens and not _SPEECH.match(text.plain, found.end())):
                    in_term = not in_term
                    continue
                is_quoted = bool(opens)
            elif in_term and mark[:1] not in _STOPS:
                continue
            if whole := text[start : found.start()].strip():
                clauses.append(Clause(whole, mark, was_quoted, opens_quote))
                opens_quote = False
            opens_quote = opens_quote or is_quoted > was_quoted
            start = found.end()
            if mark[:1] in _STOPS and clauses:
                yield ClauseSentence(number, clauses)
                clauses = []


def _title(text: str) -> int:
    """Where a title in quotation marks ends, if the text opens with one and then starts afresh."""
    if not (found := _TITLE.match(text)):
        return 0
    rest = Shape(text[found.end() :].partition("，")[0])
    is_its_subject = wording.DAY.match(rest.text) and not rest.has_subject  # “……展”昨天开幕
    return found.end() if rest.words[0][1][0] in "ntmje" and not is_its_subject else 0


def _without_furniture(text: Text) -> Text:
    if text.plain.count(" ") * _SHORTEST_CLAUSE > len(text):  # The spaces part words, not clauses.
        text = text.lacking(_SEGMENTED)
    while len(shorter := text.lacking(wording.FURNITURE)) < len(text):
        text = shorter
    return text.without(tag.span(mark) for tag in wording.HASHTAG.finditer(text.plain) for mark in (1, 2))
