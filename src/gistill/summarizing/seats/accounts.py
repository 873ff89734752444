"""The accounts that a source gives one after another: its reports, mails or dated entries, oldest first."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from gistill.runtime.document import document_scorer
from gistill.summarizing.seats.wording import Statement, is_chinese
from gistill.summarizing.sentence import Sentence
from gistill.summarizing.source import Source
from gistill.text import chinese
from gistill.text.dates import CALENDAR_WORDS, Date, date_in
from gistill.text.english import FUNCTION_WORDS
from gistill.text.patterns import Lazy
from gistill.text.roots import root_of

_OPENING = 250  # characters, in which a report gives its date
_LABEL = Lazy(r"[^\n]{4,45}?(?=:\s|：|\s[—–-]\s|[—】]|\n)")
_TOPIC = Lazy(r"(?im)^(?:subject|主题|主旨) ?[:：] *(?:(?:re|fwd?|aw|回复|答复|转发) ?[:：] *)*(.+)")
_CAPITALIZED = Lazy(r"\b[A-Z]\w+")
_LONGEST_LABEL = 7  # words
_LONGEST_ENTRY = 200  # sentences, on average; a book with a few dated lines is no log


@dataclass(frozen=True, eq=False)
class Account:
    statements: list[Statement]
    document: int
    is_mail: bool = False
    topic: str = ""  # of a mail, without its "Re:"

    @cached_property
    def text(self) -> str:
        return "\n".join(statement.text for statement in self.statements)

    @cached_property
    def content(self) -> frozenset[str]:
        return frozenset().union(*(statement.content for statement in self.statements))

    @cached_property
    def subject(self) -> list[str]:
        """The names in the first statement that has any."""
        return next(filter(None, (names_in(statement.speech) for statement in self.statements[:3])), [])

    def may_update(self, earlier: "Account") -> bool:
        """Whether both may be about one matter. Reports that open on different names are not."""
        if self.is_mail and (self.document == earlier.document or (self.topic and self.topic == earlier.topic)):
            return True
        if (
            self.subject
            and earlier.subject
            and not (self.subject[0] in earlier.text or earlier.subject[0] in self.text)
        ):
            return False
        return not self.content.isdisjoint(earlier.content)


def names_in(text: str) -> list[str]:
    """As `plain` spells them. A first word is a name only if it is no common word."""
    if is_chinese(text):
        return chinese.names(chinese.simplified(text))
    found = [(word.start(), word[0].lower()) for word in _CAPITALIZED.compiled.finditer(text)]
    common = document_scorer().ranks
    return [
        word
        for at, word in found
        if word not in CALENDAR_WORDS and word not in FUNCTION_WORDS
        if (at > 1 and text[at - 2] not in ":—–-") or root_of(word) not in common
    ]


def accounts_of(source: Source) -> list[Account]:
    places = {sentence.number: place for place, sentence in enumerate(source.story) if sentence.is_prose}
    documents = [list(own) for _, own in groupby(source.sentences, attrgetter("document"))]
    dates = [date_in(source.documents[own[0].document][:_OPENING], needs_year=False) for own in documents]
    accounts = []
    for sentences in _in_time(documents, dates):
        document = sentences[0].document
        mails = source.outlines[document].mails
        topic = _TOPIC.search(source.documents[document][: 4 * _OPENING]) if mails else None
        for own in _by_mail(sentences, mails) if mails else _by_entry(sentences, source.documents[document]):
            if statements := [Statement(places[each.number], each.speech) for each in own if each.number in places]:
                accounts.append(Account(statements, document, bool(mails), topic[1].strip().lower() if topic else ""))
    return accounts


def _in_time(groups: Sequence[list[Sentence]], dates: Sequence[Date | None]) -> list[list[Sentence]]:
    """Those with dates change places among themselves. Where one lacks its year, no year counts."""
    dated = {at: date for at, date in enumerate(dates) if date}
    has_years = all(date[0] for date in dated.values())
    months = [date[1] for date in dated.values()]
    spans_new_year = bool(months) and max(months) - min(months) > 8

    def moment(at: int) -> tuple[int, ...]:
        return dated[at] if has_years else (spans_new_year and dated[at][1] < 7, *dated[at][1:])

    moved = dict(zip(dated, sorted(dated, key=moment), strict=True))
    return [groups[moved.get(at, at)] for at in range(len(groups))]


def _by_mail(sentences: Sequence[Sentence], mails: Sequence[tuple[int, int]]) -> Iterator[Sequence[Sentence]]:
    starts = [sentence.start for sentence in sentences]
    for start, end in mails:
        yield sentences[bisect_right(starts, start - 1) : bisect_right(starts, end - 1)]


def _by_entry(sentences: Sequence[Sentence], text: str) -> list[list[Sentence]]:
    """An entry opens with its date, as a label or a heading."""
    entries: list[list[Sentence]] = []
    dates: list[Date | None] = []
    for block, own in groupby(sentences, attrgetter("block")):
        label = _LABEL.match(text[block.start : block.start + 60])
        is_label = (
            label
            and len(label[0].split()) <= _LONGEST_LABEL
            and (label.end() >= block.end - block.start or text[block.start + label.end()] != "\n")
        )
        if (date := date_in(label[0], needs_year=False) if label and is_label else None) or not entries:
            entries.append([])
            dates.append(date)
        entries[-1] += own
    # A date with nothing under it is what is left of a table.
    told = [own for own, date in zip(entries, dates, strict=True) if date and (own[1:] or _LABEL.match(own[0].text))]
    is_log = len(told) > max(1, len(sentences) / _LONGEST_ENTRY)
    return _in_time(entries, dates) if is_log else [list(sentences)]
