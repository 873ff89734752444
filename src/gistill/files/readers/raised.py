"""Raised text: a power stays a power, an ordinal's ending joins its number, and a footnote's mark is left out."""

import re

# A reader puts these round raised text. They pass through libraries, which drop unprintable characters.
OPEN, CLOSE = "⸌", "⸍"
LEAST_RISE = 5  # half-points; converters shift text by less for no reason

_RAISED = re.compile(f"{OPEN}([^{OPEN}{CLOSE}]*){CLOSE}")
_SUPERSCRIPTS = str.maketrans("0123456789+-−–=()ni.", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ·")
_EXPONENT = re.compile(r"[-−–+=()ni\d]*(?:\d\.\d+)?")
_MARK = re.compile(r"(?:\[[^\]]{1,20}\]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4}|[*∗†‡§¶]{1,3})\)?|[,–\- ①-⑳])+")
_ENDING = re.compile(r"st|nd|rd|th|ST|ND|RD|TH|e|er|re|ère|ème|nde?|me|lle|[oaºª°®™©+]|TM|SM")
_DENOMINATOR = re.compile(r" ?[/⁄] ?(\d{1,3})(?!\d)")
_SIGNED = re.compile(r"[-−–+]\d+|\d*[+−-]")
_NOT_A_BASE = re.compile(r"(?:[$€£¥]\s?[\d.,]+[a-zA-Z]{0,2}|\b(?:1[5-9]|20)\d\d|\d,\d{3}|\d\s?%)$")
_BASE = re.compile(
    r"(?:\d|(?<![A-Za-zÀ-ӿ_])(?!(?:[aiou][fnst]|[bhmw]e|[dgnst]o|by|up|or|U[KSN]|EU)$)[A-Za-zα-ωΑ-Ωµ]{1,2}"
    r"|\b(?:sin|cos|tan|log|sec|chi|\w*met(?:re|er)s?|miles?|inch|feet|[kμµ]?mol)|[米里]|\([^()]*[-+−/*][^()]*\))$"
)


def settle_raised(text: str) -> str:
    if OPEN not in text:
        return text
    text = text.replace(CLOSE + OPEN, "")
    return _RAISED.sub(_settled, text).replace(OPEN, "").replace(CLOSE, "")


def _settled(found: re.Match[str]) -> str:
    raised = found[1].strip()
    if not raised:
        return found[1]
    before = found.string[max(found.start() - 30, 0) : found.start()]
    following = found.string[found.end() : found.end() + 1]
    space = " " * found[1][-1].isspace()
    if _ENDING.fullmatch(raised) and (len(raised) > 1 or not raised.isalpha() or re.search(r"(\d|\b[Nn])$", before)):
        return raised + space
    if before[-1:] + raised == "Mc":
        return raised
    under = _DENOMINATOR.match(found.string, found.end()) if raised.isdecimal() and len(raised) < 4 else None
    if under and int(raised) < int(under[1]) and not re.search(r"(?:[A-Za-z)]|\b10)$", before):  # a fraction
        return " " * before[-1:].isdigit() + raised
    power = raised.translate(_SUPERSCRIPTS) if _EXPONENT.fullmatch(raised) else None
    stands_before = (before[-1:].isspace() or before[-1:] in "([（/-") and following.isalpha()
    if not before.strip() or stands_before:  # a note's own number, or an isotope
        return (power or raised + " ") + space
    is_base = _BASE.search(before) and not _NOT_A_BASE.search(before)
    if power and (_SIGNED.fullmatch(raised) or (is_base and (raised != "1" or before.endswith("10")))):
        return power + space
    if _MARK.fullmatch(raised) and not (is_base and raised.isalpha()):
        return " " * bool(space or (following.isascii() and following.isalnum()))
    if is_base:
        return (f"^{raised}" if len(raised) == 1 else f"^({raised})") + space
    return " " * before[-1].isalnum() + raised + space
