"""Which script a text is written in."""

from collections import Counter

import regex

_SCRIPTS = ("Latin", "Cyrillic", "Greek", "Arabic", "Hebrew", "Devanagari", "Thai", "Hangul")
_UNIT = regex.compile(
    "|".join(
        [
            r"(?P<Chinese>\p{Han})",
            r"(?P<Japanese>[\p{Hiragana}\p{Katakana}])",
            *(rf"(?P<{script}>\p{{{script}}}+)" for script in _SCRIPTS),
            r"(?P<other>\p{L}+)",
        ]
    )
)
_SAMPLES, _SAMPLE_CHARS = 8, 250


def script_counts(text: str) -> Counter[str]:
    """The words of each script in samples from all over the text, a CJK character counting as one."""
    stride = max(len(text) // _SAMPLES, _SAMPLE_CHARS)
    sample = " ".join(text[start : start + _SAMPLE_CHARS] for start in range(0, len(text), stride))
    counts = Counter(str(match.lastgroup) for match in _UNIT.finditer(sample))
    # Japanese is mostly Chinese characters, but Chinese has next to no kana.
    if counts["Japanese"] * 4 > counts["Chinese"]:
        counts["Japanese"] += counts.pop("Chinese", 0)
    return counts


def script_of(text: str) -> str | None:
    """The script of most words, or None for a text without letters."""
    counts = script_counts(text)
    return counts.most_common(1)[0][0] if counts else None
