"""Keeping a user's text from steering the terminal that shows it."""

import re

# Control characters but tab and line feed, Unicode's line separators, and the marks that reverse what follows.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Control characters are spelled as JSON spells them, so that JSON stays the same JSON."""
    return _CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


def printable_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")
