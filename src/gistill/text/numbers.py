"""Telling a number from a word, in English and Chinese, and one number from another."""

import re

from gistill.text.chinese import NUMERALS
from gistill.text.english import NUMBER_WORDS

_SMALL = "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_VALUES = {
    **{word: value for value, word in enumerate([*_SMALL.split(), "eighteen", "nineteen"], 2)},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
    **{word: value for value, word in enumerate(["first", *_ORDINALS.split()], 1)},
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}
_FIGURE = re.compile(r"(\d{1,15}(?:,\d{3}){0,5}(?:\.\d{1,15})?)(?::00)?([a-z]*)", re.ASCII)


def is_number(key: str) -> bool:
    return any(map(str.isdigit, key)) or key in NUMBER_WORDS or key in NUMERALS


def value_of(key: str) -> str:
    """One spelling for "three", "third", "3rd", "3.0" and "3pm"; empty for what is no plain number."""
    if key in _VALUES:
        return str(_VALUES[key])
    return _spelled(float(found[1].replace(",", ""))) if (found := _FIGURE.fullmatch(key)) else ""


def amounts(keys: list[str]) -> list[tuple[int, int, str]]:
    """The first and last token and the value of each number, such as "twenty-five", "2.5 million" or "5bn"."""
    found, at = [], 0
    while at < len(keys):
        first, key = at, keys[at]
        is_one = key in ("a", "one") and not _SCALES.keys().isdisjoint(keys[at + 1 : at + 2])
        if spelled := "1" if is_one or key == "one" else value_of(key):
            value, unit = float(spelled), key.lstrip("0123456789,.")
            ones = at + 1 + (keys[at + 1 : at + 2] == ["-"])
            if key in _TENS.split() and ones < len(keys) and (more := ({"one": 1} | _VALUES).get(keys[ones], 10)) < 10:
                value, at = value + more, ones
            value *= _SCALES.get(unit) or _SHORT_SCALES.get(unit, 1)
            while at + 1 < len(keys) and keys[at + 1] in _SCALES:
                value, at = value * _SCALES[keys[at + 1]], at + 1
            found.append((first, at, _spelled(value)))
        at += 1
    return found


def _spelled(value: float) -> str:
    return f"{value:.15g}"
