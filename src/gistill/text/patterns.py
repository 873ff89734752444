"""Patterns that are compiled on first use, each by the quickest engine that can read the text.

The `regex` module knows Unicode's properties, but is slow to import, to compile and to scan. ASCII needs only `re`.
"""

import re
from functools import cached_property
from typing import cast

_BEYOND_ASCII = "Han Hiragana Katakana Unified_Ideograph M GCB=Extend GCB=SpacingMark GCB=ZWJ"
_IN_ASCII = {"L": "A-Za-z", "Lu": "A-Z", "N": "0-9", "STerm": ".!?", "C": r"\x00-\x1f\x7f"}
_IN_ASCII |= dict.fromkeys(_BEYOND_ASCII.split(), r"\x80")
_LOOKS_BACK = 8


class Pattern:
    """A pattern in the syntax of `regex`. Its properties stand inside sets, and a set subtracts nothing of ASCII."""

    def __init__(self, source: str) -> None:
        self.source = source

    @cached_property
    def unicode(self) -> re.Pattern[str]:
        import regex

        return cast(re.Pattern[str], regex.compile(self.source, regex.V1))

    @cached_property
    def ascii(self) -> re.Pattern[str]:
        source = re.sub(r"--\[.*?\]", "", self.source).replace(r"\X", ".")
        return re.compile(re.sub(r"\\p\{(.*?)\}", lambda name: _IN_ASCII[name[1]], source), re.ASCII)

    def compiled_for(self, text: str) -> re.Pattern[str]:
        return self.ascii if text.isascii() else self.unicode

    def search(self, text: str) -> re.Match[str] | None:
        return (self.ascii if text.isascii() else self.unicode).search(text)

    def before(self, text: str, at: int) -> re.Match[str] | None:
        """Search the last few characters before a place, which is the pattern's `$`."""
        return self.search(text[at - _LOOKS_BACK if at > _LOOKS_BACK else 0 : at])


class Lazy:
    """A pattern in the syntax of `re`, compiled on first use."""

    def __init__(self, source: str) -> None:
        self.source = source

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.source)

    def match(self, text: str, at: int = 0) -> re.Match[str] | None:
        return self.compiled.match(text, at)

    def fullmatch(self, text: str) -> re.Match[str] | None:
        return self.compiled.fullmatch(text)

    def search(self, text: str) -> re.Match[str] | None:
        return self.compiled.search(text)

    def findall(self, text: str) -> list[str]:
        return self.compiled.findall(text)
