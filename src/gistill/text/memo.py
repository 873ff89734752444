"""Remembering what was worked out for a word."""

from collections.abc import Callable
from typing import TypeVar

_Value = TypeVar("_Value")
_LONGEST_WORD, _MOST_WORDS = 23, 1 << 17


class Memo(dict[str, _Value]):
    """A function's values for short strings. A hit is a plain look-up, which `lru_cache` is too slow for.

    It starts afresh when it is full. Threads may share it: at worst, a value is worked out twice.
    """

    def __init__(self, function: Callable[[str], _Value]) -> None:
        self._function = function

    def __missing__(self, word: str) -> _Value:
        value = self._function(word)
        if len(word) <= _LONGEST_WORD:
            if len(self) >= _MOST_WORDS:
                self.clear()
            self[word] = value
        return value


def memoized(function: Callable[[str], _Value]) -> Callable[[str], _Value]:
    return Memo(function).__getitem__
