"""A bibliography: the entries under its heading, and those that are evident anywhere."""

from collections.abc import Sequence

from gistill.text.lines import Line, Numbered, claim, paragraph_end
from gistill.text.patterns import Lazy

HEADINGS = frozenset(
    """references|reference list|bibliography|works cited|literature cited|sources|further reading|notes and references
    |références|bibliographie|literatur|literaturverzeichnis|referencias|bibliografía|литература|список литературы
    |参考文献|參考文獻|参考资料|參考資料""".replace("\n    ", "").split("|")
)
_SOURCE = Lazy(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)|https?://|\bdoi\b|\bpp\. ")
_INITIALS = r"[A-Z]\.(?:[ -]?[A-Z]\.){0,3}"
_SURNAME = r"[A-Z][\w'’-]{1,25}"
_ENTRY = Lazy(
    rf"(?:\[\d{{1,3}}\]\s*|\d{{1,3}}\.\s+)?(?:{_SURNAME}, {_INITIALS}(?:,? (?:& |and )?{_SURNAME}, {_INITIALS}){{0,12}}"
    rf"(?:,? et al\.)?,? (?:\(\d{{4}}[a-z]?\)[.:,]|\d{{4}}[a-z]?\.) "
    rf"|(?:{_SURNAME} [A-Z]{{1,3}}, ){{1,12}}(?:{_SURNAME} [A-Z]{{1,3}}|et al)\. [A-Z])"
    rf"|\[\d{{1,3}}\]\s*(?:{_INITIALS} {_SURNAME}(?:[,.]| and| et al)|{_SURNAME}, {_INITIALS}|.{{5,100}}\[[JMCDNR]\])"
)
_NUMBERED = Lazy(r"\[\d{1,3}\]|\d{1,3}\. ")
_APPENDIX = Lazy(r"(?=[A-Z附致])(?i:appendi[xc]|annex|acknowledg|supplementary|附录|致谢)")
_LONGEST_ENTRY = 600


def find_references(lines: Sequence[Line], unusual: Numbered) -> None:
    end = 0
    for at, line in unusual:
        if at < end:
            continue
        if _is_heading(line.text):
            end = _bibliography(lines, at)
        elif line.kind is None and not line.wrapped and may_be_entry(line.text) and _ENTRY.match(line.text):
            end = paragraph_end(lines, at)
            entry = " ".join(line.text for line in lines[at:end])
            if len(entry) < _LONGEST_ENTRY and _SOURCE.search(entry):
                claim(lines[at:end], "reference")


def _is_heading(text: str) -> bool:
    return len(text) < 40 and text.strip("#=*:：.0123456789 【】").lower() in HEADINGS


def may_be_entry(text: str) -> bool:
    comma = text.find(", ", 0, 35)
    return text[0] == "[" or (comma > 0 and (text[comma + 3 : comma + 4] == "." or text[comma - 1].isupper()))


def _bibliography(lines: Sequence[Line], heading: int) -> int:
    """Mark the entries under a heading, as far as they keep naming years or addresses. Returns where they end."""
    first = heading + 1
    if first < len(lines) and lines[first].mark == len(lines[first].text):
        first += 1
    at = end = first
    since_source = 0
    while at < len(lines) and lines[at].kind in (None, "item") and not _APPENDIX.match(lines[at].text):
        following = paragraph_end(lines, at)
        following = next((below for below in range(at + 1, following) if _APPENDIX.match(lines[below].text)), following)
        entry = " ".join(line.text for line in lines[at:following])
        sources = len(_SOURCE.findall(entry))
        # An entry has a stop or a comma every few words, and prose that mentions a year has not.
        dense = (entry.count(".") + entry.count(",")) * 8 >= entry.count(" ") or _NUMBERED.match(entry)
        if sources and dense and len(entry) < sources * _LONGEST_ENTRY:
            end, since_source = following, 0
        elif (since_source := since_source + len(entry)) > _LONGEST_ENTRY / 2 or _is_heading(entry):
            break
        elif end == at > first and not lines[at].spaced and entry.endswith(".") and len(entry) < 120:
            end = following
        at = following
    if end > first:
        if lines[heading].kind is None:
            lines[heading].open("heading")
        for line in lines[first:end]:
            line.kind, line.wrapped = "reference", line.wrapped and not _NUMBERED.match(line.text)
    return max(end, heading + 1)
