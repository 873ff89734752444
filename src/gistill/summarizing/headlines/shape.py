"""Whether a Chinese clause has a subject and a predicate, from the usual part of speech of each of its words."""

import re

from gistill.text import chinese

_NOMINAL = ("n", "j", "eng", "s", "m", "r", "b", "x", "a", "vn", "l", "g", "q", "f", "h")
_HEADS = ("n", "j", "eng", "s", "r", "x", "vn", "l", "k")
_VERBAL = ("v", "i", "l", "z")
_NO_SUBJECT = re.compile(
    r"[同环]比|累计|平均|共计?|总计|合计|[高多长]达|[涨跌增降]幅|增速|占比|分别|一[度直旦起同路举再定]|再次|首次|多次|成功|全面|进一步|如何|怎|主要|基本"
    r"|严[重肃厉格]|坚决|切实|责令|要求|一经|完全|明显|直接|积极|努力|重点|大[幅力量]|正[式在]|现已|甚至|尤其|特别|以及|[约近超达较占为是有仅很更最太可能会应需须不没无未或]"
)
_AUXILIARY = re.compile(
    r"[将已被遭获拟是达超成有欲称令使让]|正在?|已经|可能|有望|成为|[会能不未仍均都也再曾应需须却]|没有|将会"
)
_OPENER = re.compile(r"[将已被拟欲会能不未仍均都也再曾应需须却]|正在?|已经|可能|有望|将会|通过|经过|作为")
_OBJECT = re.compile("一[个种份项款场条起张座家名位些组批辆]")
_DONE = re.compile("[曝爆晒传]出|引[发起]|导致|造成|涉嫌|宣布|启动|遭遇")  # these seldom describe a noun
_FIRM = re.compile(r"(?![对向与和为被在从由该这其多各])[^\W\d的了]{2}(?:股份|集团|科技|证券|电子|控股|地产|药业|国际)")
_OWN_VERB = re.compile(r"[是了]|成为")
_GOES_ON = re.compile(r"正在|几成|自己|还有|旗下")
_MEASURED = re.compile(
    r"[达为超逾近约涨跌增降减占亏赚至过长][\d一二两三四五六七八九十]|[^\d的]{4}[\d.一二两三四五六七八九十百千]+[万亿]+[美欧港]?元$"
)
_TIME_UNITS = ("年", "月", "日", "月份", "季度", "年底", "年初")
_NO_VERBS = ("知名", "相关", "有关", "所谓", "所属", "下属", "微软", "产能", "营收", "需求")  # whatever the tagger says
_NO_PREPOSITION = ("被", "把", "将", "比", "给")
_SHORTEST_STATEMENT = 8


def is_enclosed(text: str, at: int) -> bool:
    """Whether a place lies in a quotation, a title or brackets."""
    before = text[:at]
    return sum(map(before.count, "“《「（(")) > sum(map(before.count, "”》」）)")) or before.count('"') % 2 == 1


class Shape:
    def __init__(self, text: str) -> None:
        self.text, self.words = text, chinese.tagged(text)
        words = self.words
        self._start = next((at for at in range(len(words) - 1) if not self._gives_time(at)), len(words) - 1)
        self._firm = firm.end() if (firm := _FIRM.match(text)) else 0  # where a company's name ends
        verbs = self._verbs()
        self.is_marked = any(map(self._has_marker, verbs))
        # A verb before 的 may only describe a noun, unless something marks it as the clause's own.
        last = max((at for at, (word, _) in enumerate(words[:-1]) if word == "的"), default=-1)
        own = [at for at in verbs if at > last or self._has_marker(at)]
        self.verb = next((at for at in own if at > self._start), None)  # the first after a subject
        opens_with_verb = words[self._start][1][0] in "vi" or words[self._start][0] in (
            "被",
            "曾",
            "即将",
            "正",
            "原定",
        )
        self.verb_after_de = next((at for at in own if at > last), None) if opens_with_verb and last > 0 else None
        self.has_predicate = bool(own or _MEASURED.search(text))
        self._verbs_found, self._last_de = verbs, last
        self.may_have_predicate = bool(verbs) or len(text) >= _SHORTEST_STATEMENT

    def _gives_time(self, at: int) -> bool:
        word, tag = self.words[at]
        return tag == "t" or word in _TIME_UNITS or (tag == "m" and self.words[at + 1][0] in _TIME_UNITS)

    def _verbs(self) -> list[int]:
        """The words that may be the predicate: none stands in a quotation, or beside 的."""
        found, place = [], 0
        words = [("", ""), *self.words, ("", "")]
        has_marks = not self.text.isalnum()
        for at, (before, (word, tag), after) in enumerate(zip(words, words[1:], words[2:], strict=False)):
            is_verb = tag.startswith(_VERBAL) and tag != "zg"  # which the tagger gives to any stray character
            is_verb = is_verb and (tag != "vn" or before[1] in ("d", "ad", "p") or after[1] == "m")
            is_verb = is_verb or after[0] in ("了", "着") or (tag in ("a", "ad") and at > 0 and not after[0])
            is_verb = is_verb or (tag == "n" and (before[1] == "ad" or before[0] in ("不", "已", "很")))
            is_verb = is_verb or bool(_AUXILIARY.fullmatch(word)) or (tag == "d" and bool(after[0]) and at > 0)
            if (
                is_verb
                and word not in _NO_VERBS
                and not (_OBJECT.fullmatch(before[0]) and after[1][:1] == "n")  # 一个留守女童
                and place >= self._firm
                and "的" not in (before[0], after[0])
                and not (has_marks and is_enclosed(self.text, place))
            ):
                found.append(at)
            place += len(word)
        return found

    def _has_marker(self, at: int) -> bool:
        (word, tag), after = self.words[at], self.words[at + 1 : at + 2]
        has_object = at > self._start and _OBJECT.match("".join(word for word, _ in self.words[at + 1 : at + 3]))
        is_done = any(word in ("了", "着", "过") for word, _ in after) or _DONE.fullmatch(word)
        return bool(_AUXILIARY.fullmatch(word) or tag == "d" or is_done or (tag == "v" and has_object))

    @property
    def has_subject(self) -> bool:
        word, tag = self.words[self._start]
        if _GOES_ON.match(self.text) or self.text[len(word) : len(word) + 1] == "了":
            return False
        if tag.startswith(chinese.NAME_TAGS) or word in _NO_VERBS or self._firm:
            return not self.has_predicate or self.verb is not None or bool(_MEASURED.search(self.text, 2))
        # As in 备受关注的处罚结果公布.
        if self.verb_after_de and self.words[self.verb_after_de - 1][1].startswith(_HEADS):
            return not _OWN_VERB.search("".join(word for word, _ in self.words[: self.verb_after_de]))
        is_noun = tag.startswith(_NOMINAL) and tag != "ad" and self._start < len(self.words) - self.has_predicate
        subject = self.words[self._start : self.verb]
        has_head = any(tag.startswith(_HEADS) for _, tag in subject) and not subject[-1][0].endswith("地")
        return not _NO_SUBJECT.match(word) and (has_head or subject[-1][1] == "ns") and is_noun

    @property
    def is_prepositional(self) -> bool:
        (first, tag), (last, last_tag) = self.words[0], self.words[-1]
        ends_in_place = last_tag == "f" or last[-1] in "上下中里内"
        return tag == "p" and first not in _NO_PREPOSITION and (ends_in_place or not self.is_marked)

    @property
    def is_complete(self) -> bool:
        """Whether it surely needs no more: it has a full verb, and no preposition that still waits for one."""
        words = self.words
        full = [
            at for at in self._verbs_found if words[at][1] not in ("d", "p") and not _OPENER.fullmatch(words[at][0])
        ]
        measured = bool(_MEASURED.search(self.text))
        for at, (word, tag) in enumerate(words):
            is_bound = at and (words[at - 1][1][0] == "v" or words[at - 1][0] in "了着") and word not in "将把"
            waits = (tag == "p" and word not in ("为", "至", "比", "于")) or word in "将把"
            if waits and not (is_bound or measured or any(other > at for other in full)):
                return False
        # 被捕的男子 is a subject, however marked its verb.
        is_subject = not self.has_subject or words[self._start][1][0] in "vpd"
        if is_subject and self._last_de > max(full, default=-1) and not _OWN_VERB.search(self.text):
            return measured
        return bool(full) or measured or words[-1][1] in ("a", "i", "l", "y", "ul")

    @property
    def may_be_subject(self) -> bool:
        """Whether all its verbs may only describe its last noun."""
        last_verb = max(self._verbs_found, default=-1)
        ends_in_person = self._last_de > 0 and self.words[-1][1].startswith("nr")
        # In 有个别居民, what they did is yet to come.
        is_introduced = self.words[last_verb][0] == "有" and (not last_verb or last_verb - 1 in self._verbs_found)
        # As 走向 does in 楼市的走向, a last word may pass for a verb.
        ends_in_verb = self._last_de > 0 and self.verb == len(self.words) - 1 and not self._has_marker(self.verb)
        return (self._last_de > last_verb or ends_in_verb or ends_in_person or is_introduced) and "了" not in self.text

    @property
    def is_named(self) -> bool:
        """Whether its subject has a name in it."""
        tags = (*chinese.NAME_TAGS, "eng", "j")
        return bool(self._firm) or any(tag.startswith(tags) for _, tag in self.words[: self.verb])
