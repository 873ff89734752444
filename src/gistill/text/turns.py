"""Speakers' turns in a transcript, a chat log or an interview."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from gistill.text.english import word_set
from gistill.text.lines import Line, Numbered
from gistill.text.patterns import Lazy
from gistill.text.wrapping import is_wide

_CLOCK = r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4},? )?\d\d?:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?:\s?[AaPp][Mm])?"
_TIME = rf"(?:[\[(（]{_CLOCK}[\])）]|{_CLOCK})"
_NAME = r"[#@]?[^\W\d][\w#.'’-]{0,24}(?:,? [\w.'’-]{1,20}){0,4}?"
_ROLE = r"[(（](?:[^()（）]{1,40}|[^()（）]{1,90}(?:\([^()]{1,60}\))?(?=\):))[)）]"
_LABEL = Lazy(
    rf"(?P<before>{_TIME}\s*(?:[-–]\s)?)?(?:<(?P<handle>[\w.-]{{1,25}})>\s+|(?:\*\*)?(?P<name>{_NAME})"
    rf"(?:\s*(?P<after>{_TIME})|\s?{_ROLE}|\s(?:--?|[–—])\s[^:]{{1,70}}$)?(?:\*\*)?"
    r"(?:\s?(?P<colon>:(?:\*\*)?(?:\s+|$|(?=[^\x00-\x7f]))|：\s*)|$))"
)
_PARTICLES = frozenset(["de", "van", "von", "der", "da", "al", "bin", "la", "of", "the"])
# Labels of a form's fields and a manual's notes, which recur just as speakers do.
_FIELDS = word_set(
    """note notes nb warning caution tip hint important example examples step figure fig table source sources date time
    location place venue subject re to from cc bcc sent title author authors attendees present absent apologies
    agenda action actions decision decisions resolved motion owner due deadline status summary update usage input
    output returns parameters args arguments default type description name address phone tel fax email e-mail price
    cost total result results method methods background objective conclusion conclusions purpose abstract keywords
    theorem lemma proof definition remark case error info debug warn todo added fixed changed removed pros cons
    problem solution photo image credit item section chapter article day option version ps p.s discussion topic
    issue risk goal see
    who what when where why how
    注 注意 备注 说明 提示 例如 示例 来源 时间 日期 地点 主题 议题 结论 决议 电话 地址 摘要 关键词 目的
    方法 结果 图 表 负责人 参会人员 記者 编辑 原标题"""
)
_CHINESE_VERBS = ("说", "說", "称", "表示", "指出", "认为", "如下", "包括", "是", "为", "為", "有", "道")
_CONVERSATION = Lazy(r"[?？我你您]|\b(?:I|[Ww]e|[Yy]ou|[Ll]et's|[Tt]hanks?|[Yy]es|[Oo]kay|OK|je|nous|vous|ich|wir)\b")


class _Label(NamedTuple):
    name: str
    size: int
    timed: bool
    has_colon: bool


def find_turns(lines: Sequence[Line], unusual: Numbered) -> None:
    candidates = [at for at, line in unusual if line.kind in (None, "turn") and _may_have_label(line.text)]
    if len(candidates) < 2 and not any(lines[at].given for at in candidates):
        return
    labels = {at: label for at in candidates if (label := _label(lines[at].text))}
    for at, label in labels.items():
        if lines[at].given and not lines[at].attached and (label.has_colon or label.timed):
            lines[at].speaker, lines[at].mark = label.name, label.size
    free = {at: label for at, label in labels.items() if not lines[at].given}
    evident = {at: label for at, label in free.items() if label.has_colon or label.timed}
    if not _is_conversation(lines, evident):
        counts = Counter(label.name for label in free.values())
        evident = {at: label for at, label in free.items() if counts[label.name] > 1 and not lines[at].wrapped}
        if len(evident) < max(4, len(free) / 2) or not _is_conversation(lines, evident):
            return
        # Whoever speaks only once must not be quoted as the speaker before.
        first = min(evident)
        evident |= {at: label for at, label in free.items() if at > first and " " in label.name and at - 1 not in free}
    counts = Counter(label.name for label in evident.values())
    for at, label in evident.items():
        if counts[label.name] > 1 or label.timed or not lines[at].wrapped or at - 1 in evident:
            lines[at].open("turn", label.size)
            lines[at].speaker = label.name


def extend_turns(lines: Sequence[Line]) -> None:
    """A turn lasts until the next one, through as many paragraphs as it has."""
    last = max((at for at, line in enumerate(lines) if line.speaker), default=-1)
    if last < 0:
        return
    for at in range(1, len(lines)):
        line, above = lines[at], lines[at - 1]
        if above.kind != "turn" or line.speaker or (line.kind and not (line.given and line.attached)):
            continue
        after_label = above.mark == len(above.text)
        if line.given or at < last or after_label or not line.spaced:
            line.kind, line.speaker, line.attached = "turn", above.speaker, True
            line.wrapped = line.wrapped and not after_label


def _may_have_label(text: str) -> bool:
    opening = text[:70]
    if ":" in opening or "：" in opening or text[0] == "<" or "): " in text[:130]:
        return True
    return len(text) < 100 and not text.islower() and text[-1] not in '.。?!"”,'


def _label(text: str) -> _Label | None:
    if not (found := _LABEL.match(text[:130])) or (not found["colon"] and not found["handle"] and len(text) > 130):
        return None
    name, timed = found["name"] or found["handle"], bool(found["before"] or found["after"] or found["handle"])
    words = name.split()
    if words[0].lower().rstrip(".0123456789") in _FIELDS:
        return None
    if is_wide(name[0]):
        if len(name) > 12 or name.endswith(_CHINESE_VERBS):
            return None
    elif len(words) > 1 and not (timed and found["colon"]):
        lower = [word for word in words if word[0].islower() and word not in _PARTICLES]
        if lower and not (len(words) == 2 and text.islower()):
            return None
    return _Label(name, found.end(), timed, bool(found["colon"]))


def _is_conversation(lines: Sequence[Line], labels: dict[int, _Label]) -> bool:
    if len(labels) < 2:
        return False
    places = list(labels)
    counts = Counter(label.name for label in labels.values())
    # A timetable has times too, but nothing in it recurs.
    if sum(label.timed for label in labels.values()) * 2 > len(labels) and len(counts) <= 0.75 * len(labels):
        return True
    paragraphs = sum(not line.wrapped for line in lines[places[0] : places[-1] + 1])
    if len(labels) * 8 < paragraphs:
        return False
    sample = places[:: len(places) // 20 + 1]
    said = (lines[at].text[labels[at].size :] or (lines[at + 1].text if at + 1 < len(lines) else "") for at in sample)
    personal = sum(bool(_CONVERSATION.search(words[:400])) for words in said) / len(sample)
    recurring = sum(count for count in counts.values() if count > 1) / len(labels)
    if len(counts) == 1:
        return personal >= 0.5 and len(labels) * 2 > len(lines)
    inline = all(labels[at].size < len(lines[at].text) for at in sample)
    if recurring >= 0.5:
        return personal >= 0.25 or (inline and len(labels) * 2 > paragraphs)
    return personal >= 0.5 and inline and len(labels) * 2 > paragraphs
