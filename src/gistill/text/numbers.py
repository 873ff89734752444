"""Telling a number from a word, in English and Chinese."""

from gistill.text.chinese import NUMERALS
from gistill.text.english import NUMBER_WORDS


def is_number(key: str) -> bool:
    return any(map(str.isdigit, key)) or key in NUMBER_WORDS or key in NUMERALS
