"""The date that a mail's header or a report's opening gives."""

import re

from gistill.text.english import word_set
from gistill.text.patterns import Lazy

Date = tuple[int, int, int, int]  # year, month, day, minute of the day

_NAMES = "january february march april may june july august september october november december"
_WEEKDAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")
_SHORT = [name[:3] for name in _NAMES.split()]
MONTHS = frozenset([*_NAMES.split(), *_SHORT, "sept"])
CALENDAR_WORDS = MONTHS | _WEEKDAYS
MONTH, WEEKDAY = (f"(?:{'|'.join(sorted(words, reverse=True))})" for words in (MONTHS, _WEEKDAYS))

_MONTH = rf"(?P<month>{'|'.join(_SHORT)})[a-z]*\.?"
_DAYS = (
    Lazy(r"(?P<year>\d{4})[-/.年] ?(?P<month>\d\d?)[-/.月] ?(?P<day>\d\d?)"),
    Lazy(rf"\b(?P<day>\d\d?)(?:\w\w)?\.?[ -]{_MONTH},?[ -](?P<year>\d{{4}})"),
    Lazy(rf"\b{_MONTH} (?P<day>\d\d?)(?:\w\w)?,? (?P<year>\d{{4}})"),
    Lazy(r"\b(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})"),
    Lazy(r"\b(?P<month>\d\d?)/(?P<day>\d\d?)/(?P<year>\d{4})"),
)
_DAYS_OF_ANY_YEAR = (
    Lazy(r"(?P<month>\d\d?)月(?P<day>\d\d?)[日号號]"),
    Lazy(rf"\b(?P<day>\d\d?)(?:st|nd|rd|th)? (?:of )?(?P<month>{MONTH})\b"),
    Lazy(rf"\b(?P<month>{MONTH})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?\b"),
)
_TIME = Lazy(r"(下午|晚上)? ?(\d\d?):(\d\d)(?::\d\d)?\s?([ap]m)?")


def date_in(text: str, needs_year: bool = True) -> Date | None:
    """The first, with 0 for a year that it does not give."""
    text = text.lower()
    found = _first(_DAYS, text) or (None if needs_year else _first(_DAYS_OF_ANY_YEAR, text))
    if not found:
        return None
    month = int(found["month"]) if found["month"].isdigit() else _SHORT.index(found["month"][:3]) + 1
    day, minute = int(found["day"]), 0
    if month > 12:
        month, day = day, month
    if time := _TIME.search(text):
        hour = int(time[2])
        if time[1] or time[4]:
            hour = hour % 12 + 12 * (time[4] != "am")
        minute = hour * 60 + int(time[3])
    return int(found.groupdict().get("year", 0)), month, day, minute


def _first(patterns: tuple[Lazy, ...], text: str) -> re.Match[str] | None:
    return min(filter(None, (pattern.search(text) for pattern in patterns)), key=re.Match.start, default=None)
