"""Whether a sentence has its end."""

from gistill.text.patterns import Pattern

_STOP = Pattern(r"[\p{STerm}…]")


def is_closed(sentence: str) -> bool:
    return _STOP.search(sentence.rstrip(" \"'”’»)]）」")[-1:]) is not None
