"""Which script a text is written in."""

import re
from collections import Counter

from gistill.text.patterns import Pattern

_SCRIPTS = ("Latin", "Cyrillic", "Greek", "Arabic", "Hebrew", "Devanagari", "Thai", "Hangul")
_UNIT = Pattern(
    "|".join(
        [
            r"(?P<Chinese>\p{Han}+)",
            r"(?P<Japanese>[\p{Hiragana}\p{Katakana}]+)",
            *(rf"(?P<{script}>\p{{{script}}}+)" for script in _SCRIPTS),
            r"(?P<other>\p{L}+)",
        ]
    )
)
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_LETTERS_OR_SPACE = bytes(code if bytes([code]).isalpha() else ord(" ") for code in range(256))
_SAMPLES, _SAMPLE_CHARS = 8, 250


def script_counts(text: str) -> Counter[str]:
    """The words of each script in samples from all over the text, a CJK character counting as one."""
    stride = max(len(text) // _SAMPLES, _SAMPLE_CHARS)
    sample = " ".join(text[start : start + _SAMPLE_CHARS] for start in range(0, len(text), stride))
    if sample.isascii() or not any(_UNIT.unicode.match(found[0]) for found in _BEYOND_ASCII.finditer(sample)):
        return _count_ascii_words(sample)
    return _count_words(sample)


def _count_ascii_words(sample: str) -> Counter[str]:
    words = sample.encode("ascii", "replace").translate(_LETTERS_OR_SPACE).split()
    return Counter({"Latin": len(words)} if words else {})


def _count_words(sample: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for match in _UNIT.unicode.finditer(sample):
        script = str(match.lastgroup)
        counts[script] += len(match[0]) if script in ("Chinese", "Japanese") else 1
    # Japanese is mostly Chinese characters, but Chinese has next to no kana.
    if counts["Japanese"] * 4 > counts["Chinese"]:
        counts["Japanese"] += counts.pop("Chinese", 0)
    return counts


def script_of(text: str) -> str | None:
    """The script of most words, or None for a text without letters."""
    counts = script_counts(text)
    return counts.most_common(1)[0][0] if counts else None
