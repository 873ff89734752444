"""Headings and list items, and the marks that open them."""

import re
from collections import Counter
from collections.abc import Sequence

from gistill.text.lines import Line, Numbered, indent_of
from gistill.text.patterns import Lazy
from gistill.text.wrapping import CLOSERS, LINKING_WORDS, is_finished, is_wide

_HAN = "[一二三四五六七八九十百零〇]{1,4}"
_MARKER = Lazy(
    r"(?P<bullet>(?:[-*+–]\s+(?:\[[ xX]\]\s+)?|[•·▪●◦‣■□○◆➢►✓\uf0b7]\s*))(?=\S)"
    r"|(?P<section>\d{1,2}(?:\.\d{1,2}){1,4})\.?\s+(?=[^\sa-z\d%])"
    r"|(?P<number>\d{1,3}(?:[.)]\s+|[、）．](?!\d)\s*|\.(?=[^\x00-\x7f]))|[(（]\d{1,2}[)）]\s*|[①-⑳]\s*)(?=\S)"
    r"|(?P<letter>\(?(?:[a-z]|[ivx]{2,4})\)\s+|\([A-Z]\)\s+|[A-Z]\)\s+|[a-z]\.\s+)(?=\S)"
    r"|(?P<roman>[IVX]{1,5}\.\s+)(?=\S)|(?P<capital>[A-Z]\.\s+)(?=\S)"
    rf"|(?P<han>{_HAN}[、．](?![二三四五六七八九十][线線季月年级級类類期等成、])\s*)(?=\S)|(?P<subhan>[(（]{_HAN}[)）]、?\s*)(?=\S)"
    rf"|(?P<chapter>第(?:{_HAN}|\d{{1,3}})(?P<unit>部分|[章节節条條篇编])(?:[\s：:、]+|$))"
    r"|(?P<bare>\d{1,2}\s+)(?=[^\sa-z\d])"
)
_MARKED_HEADING = Lazy(r"(#{1,6})\s+(?=\S)|(={2,6})\s*(?=[^\s=].*==$)")
_DIVISION = Lazy(r"(?i)(chapter|part|article|appendix|annex|schedule|section) (?:\d[\d.]*|[IVXL]+|[A-Z])\b")
_UNITS = Lazy(r"(?:[万亿億元个年月日倍米吨]|[A-Z][a-z]{2,8} \d{4}\b|[KMGT](?:B|Hz|W)\b|[MB]illion|Percent)")
# In German and its neighbours, a stop after a number makes it an ordinal.
_AFTER_ORDINAL = Lazy(
    r"(?:Januar|Februar|März|April|Mai|Ju[nl]i|August|Oktober|(?:Sept|Nov|Dez)ember|FC|Jahrhundert)\b"
)
_DIGITS = Lazy(r"\d+")
INLINE_OPENINGS = frozenset("123456789(（•一二三四五六七八九十①②③④⑤⑥⑦⑧⑨")
_RULES = frozenset("=-~*_^─—")
_LONGEST_HEADING, _LONGEST_CHINESE_HEADING = 12, 26  # words; characters


def find_marked_headings(lines: Sequence[Line], unusual: Numbered) -> None:
    """Those with `#`, `==` or a line under them."""
    for at, line in unusual:
        text = line.text
        if text[0] in "#=" and line.kind in (None, "heading") and (found := _MARKED_HEADING.match(text)):
            line.open("heading", found.end())
            line.level = line.level or (len(found[1]) if found[1] else len(found[2]) - 1)
            bare = text.rstrip(text[0])
            line.tail = len(text) - len(bare) if found[2] or bare.endswith(" ") else 0
        elif text[0] in _RULES and line.kind is None and len(text) > 2 and not text.strip(text[0] + " "):
            above = lines[at - 1]
            underlines = not line.spaced and above.kind is None and not above.wrapped and " " not in text
            if underlines and (is_title(above.text) or abs(len(text) - len(above.text)) < 3):
                above.open("heading")
                above.level = {"=": 1, "-": 2}.get(text[0], 3)
                line.open("heading", len(text))
                line.level, line.attached = above.level, True
            else:
                line.open("aside", len(text))
        if line.kind == "heading" and at + 1 < len(lines) and not lines[at + 1].given:
            lines[at + 1].wrapped = False


def find_numbered(text: str, lines: Sequence[Line], unusual: Numbered) -> None:
    """List items, and the headings that are numbered like them."""
    found = {
        at: marker
        for at, line in unusual
        if (line.kind is None or (line.kind in ("item", "heading") and not line.attached and not line.mark))
        and (not line.text[:2].isalpha() or not line.text[0].isascii() or line.text[1:2] in "IVXivx")
        and not (line.text[0] in '"“' or line.text[:2] in ("A ", "I ") or line.text[:4] == "(CNN")
        and (marker := _MARKER.match(line.text))
    }
    if not found:
        return
    styles = Counter(marker.lastgroup for marker in found.values())
    numbers = {int(_DIGITS.findall(marker[0])[0]) for marker in found.values() if marker["bare"] or marker["section"]}
    for at, marker in found.items():
        line, style = lines[at], marker.lastgroup
        rest = line.text[marker.end() :]
        if style in ("section", "bare") and _UNITS.match(rest):
            continue
        if style == "number" and styles[style] < 3 and _AFTER_ORDINAL.match(rest):
            continue
        if style == "bare" and not {int(marker[0].strip()) + 1, int(marker[0].strip()) - 1} & numbers:
            continue
        if line.kind:
            line.mark = marker.end() if style != "bare" or line.kind == "heading" else 0
            continue
        # A wrap can put "15." or a dash at the start of a line, but a list follows a pause or another item.
        above = lines[at - 1]
        cut_short = not line.spaced and above.text.rpartition(" ")[2] in LINKING_WORDS
        if (line.wrapped or cut_short) and not _pauses(above.text) and not _is_listed(found, at):
            line.wrapped = True
            continue
        # A citation can open a line too: "(17) suggested that".
        if style == "number" and marker[0][0] == "(" and rest[0].islower() and not _is_listed(found, at):
            continue
        in_list = any(near in found and found[near].lastgroup == style for near in (at - 1, at + 1))
        named = style in ("chapter", "han", "section") and marker["unit"] not in ("条", "條")
        titled = style not in ("bullet", "letter") and (not rest or is_title(rest)) and not _runs_on(lines, at)
        if titled and not in_list and (named or _has_body(lines, at, 2)):
            line.open("heading", marker.end() if rest else 0)
            line.level = _level(style, marker[0], styles)
            continue
        # An initial is no marker, nor a figure that opens a sentence.
        if style == "bare" or (style in ("roman", "capital", "letter") and not _is_lettered(marker[0], found, at)):
            continue
        if style == "section" and styles[style] < 2:
            continue
        line.open("item", marker.end())
    for at in found:
        if lines[at].kind == "item" and not lines[at].given:
            _join_hanging(text, lines, at)


def inline_marker_length(sentence: str) -> int:
    """The size of the marker on a sentence of a list that was run into one paragraph."""
    found = _MARKER.match(sentence)
    if not found or found.lastgroup not in ("number", "han", "subhan", "bullet"):
        return 0
    following = sentence[found.end()]
    return (
        0 if following.islower() or following in ",.;，" or _AFTER_ORDINAL.match(sentence, found.end()) else found.end()
    )


def _is_listed(found: dict[int, re.Match[str]], at: int) -> bool:
    """Whether a marker close by is the same bullet, or the number before or after this one."""
    marker = found[at]
    others = [found[near] for near in range(at - 6, at + 7) if near != at and near in found]
    alike = [other[0] for other in others if other.lastgroup == marker.lastgroup]
    if marker.lastgroup not in ("number", "section", "bare"):
        return bool(alike)
    numbers = [int(digits[-1]) for text in (marker[0], *alike) if (digits := _DIGITS.findall(text))]
    return not marker["bare"] and (not numbers or any(abs(number - numbers[0]) == 1 for number in numbers))


def _is_lettered(marker: str, found: dict[int, re.Match[str]], at: int) -> bool:
    neighbours = {chr(ord(marker[0]) + step) + "." for step in (-1, 1)}
    return marker[1] != "." or any(near in found and found[near][0][:2] in neighbours for near in range(at - 8, at + 9))


def _level(style: str | None, marker: str, styles: Counter[str | None]) -> int:
    if style == "section":
        return marker.strip().rstrip(".").count(".") + 1
    if style == "chapter":
        return 2 if "节" in marker or "節" in marker else 1
    if style in ("han", "subhan"):
        return 1 + ("chapter" in styles) + (style == "subhan")
    return 1 + (style == "capital" and "roman" in styles)


def _join_hanging(text: str, lines: Sequence[Line], at: int) -> None:
    """An item goes on in the lines that are indented under it."""
    indent = indent_of(text, lines[at])
    for below in range(at + 1, len(lines)):
        line = lines[below]
        if line.spaced or line.kind or not (line.wrapped or indent_of(text, line) > indent):
            break
        line.wrapped = True


def find_plain_headings(lines: Sequence[Line], unusual: Numbered) -> None:
    """Those that show only by being short, unpunctuated and above a text."""
    for at, line in unusual:
        text = line.text
        if line.kind or text[-1] in ".。" or len(text) > 100 or (text.isascii() and text.islower() and text[0] > "9"):
            continue
        if text.startswith("**") and text.endswith("**") and "*" not in text[2:-2] and is_title(text[2:-2].rstrip(":")):
            line.open("heading", 2)
            line.tail = 2
        elif is_title(text) and _stands_apart(lines, at) and (_has_body(lines, at, 2) or _is_banner(lines, at)):
            division = text[:4].lower() in "chap part arti appe anne sche sect" and _DIVISION.match(text)
            if division or ": " not in text[:20]:
                line.open("heading")
                line.level = (2 if division[1].lower() == "section" else 1) if division else 0


def _is_banner(lines: Sequence[Line], at: int) -> bool:
    return lines[at].text.isupper() and at + 1 < len(lines) and lines[at + 1].spaced and lines[at].spaced


def _stands_apart(lines: Sequence[Line], at: int) -> bool:
    line, above = lines[at], lines[at - 1]
    if _runs_on(lines, at) or (line.wrapped and (above.kind == "item" or len(line.text) > 0.6 * len(above.text))):
        return False
    return line.spaced or is_finished(above.text) or (bool(above.kind) and not line.wrapped)


def is_title(text: str) -> bool:
    """Whether the words could be a heading."""
    if not text or text[-1] in ",;:，；：、-—" or text[0].islower() or text[0] in "\"“'‘([（":
        return False
    if text[-1] in '?？"”]' or is_finished(text) or not any(map(str.isalpha, text)):
        return False
    if not text.isascii() and any(map(is_wide, text[:12])):
        return len(text) <= _LONGEST_CHINESE_HEADING and "，" not in text and "。" not in text
    words = text.split()
    return (
        len(words) <= _LONGEST_HEADING + 4 * text.isupper() and words[-1] not in LINKING_WORDS and ", " not in text[40:]
    )


def _pauses(text: str) -> bool:
    return is_finished(text) or text.rstrip(CLOSERS).endswith((":", ";", "：", "；", "; and", "; or"))


def _runs_on(lines: Sequence[Line], at: int) -> bool:
    """Whether the next line goes on with this one's sentence."""
    if at + 1 == len(lines) or lines[at + 1].kind:
        return False
    below = lines[at + 1]
    return (below.wrapped and not lines[at].text.isupper()) or (below.text[0].islower() and not below.spaced)


def _has_body(lines: Sequence[Line], at: int, subheadings: int = 1) -> bool:
    """Whether a text follows, perhaps after further headings."""
    for below in range(at + 1, min(at + 2 + subheadings, len(lines))):
        line = lines[below]
        if line.kind not in (None, "heading"):
            return True
        if line.kind is None and (not is_title(line.text) or _runs_on(lines, below)):
            return True
    return False
