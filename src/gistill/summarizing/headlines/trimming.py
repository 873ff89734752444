"""Shorter ways to put a clause, which say nothing that it does not."""

import re
from collections.abc import Iterator
from itertools import accumulate

from gistill.summarizing.headlines import wording
from gistill.summarizing.headlines.clauses import Clause, Text
from gistill.summarizing.headlines.shape import is_enclosed
from gistill.text import chinese

_ARTICLE = re.compile(r"一[个种份项款场条起张座家名位]")
_MAY_BE_SPARE = re.compile("|".join(["了", _ARTICLE.pattern, wording.ADVERB.pattern, *wording.BRIEFER]))
_VERB_PHRASE = ("v", "d", "p", "a", "ad")
_COUNTED = re.compile(r"[只仅不没无每又另第再]|一个(?:月|小时|星期|百分点|多|半|人|都|也)")
_GOVERNORS = (wording.CONDITION, wording.RUMOUR, wording.SUSPICION, wording.NEGATION, wording.FORECAST, wording.DENIAL)
_SOME = re.compile("^有(?=业内|分析|专家|学者|网[友民]|市民|媒体|网站|黄牛|消费者|律师|券商|机构)")
_UNCLEAR = re.compile("^(?:意见|文章|通知|方案|公告|声明|消息|有?报道|有人|我们?)$|[向对]")
_FORMER = re.compile(r"[前原假的]|^一[位名]|[\d、和与及]")


def tight(text: Text, goes_on: bool = False) -> Text:
    """Without what headlines leave out: 了 and 一个 after a verb, some adverbs, and all but the first of a list."""
    plain = text.plain
    spans = [found.span() for found in wording.FILLER.finditer(plain)]
    lesser = [found.span() for words in (wording.MEANS, wording.MORE_OF_A_LIST) for found in words.finditer(plain)]
    if _MAY_BE_SPARE.search(plain):
        words, end = [("", ""), *chinese.tagged(plain)], 0
        for (before, before_tag), (word, _), (after, after_tag) in zip(words, words[1:], words[2:], strict=False):
            end += len(word)
            follows_verb = before_tag == "v" and len(before) > 1 and before[-1] not in "成有"
            is_counted = _COUNTED.search(plain) or wording.FIGURE.search(plain)
            is_article = _ARTICLE.fullmatch(word) and not (is_counted or "的" in plain[end:])
            character, tags = wording.BRIEFER.get(word, ("", ""))
            if (
                after_tag.startswith(tuple(tags))
                and before[-1:] not in ("的", "是", "在")
                and word + after != "可以是"  # 可是 is another word.
                and plain[end + 3 :]
            ):
                other = end - 1 - word.index(character)
                spans.append((other, other + 1))
            elif after not in "的呢吗吧本个份条张" and (
                (word == "了" and follows_verb) or (is_article and (follows_verb or before == "了"))
            ):
                spans.append((end - len(word), end))
            elif (
                wording.ADVERB.fullmatch(word)
                and not (len(word) == 1 and (goes_on or (len(before) == 1 and before_tag != "r")))
                and before != "的"
                and (word not in ("非常", "十分") or plain[end + len(after) :])  # A bare adjective is no predicate.
                and after_tag in _VERB_PHRASE
                and (len(after) > 1 or after in "有能要在被将对不没已曾可把给向与从很来出")
            ):
                lesser.append((end - len(word), end))
    # Under a negation or a condition, to say less is to claim more.
    spans += [
        span for span in lesser if not any(words.search(plain) for words in (wording.NEGATION, wording.CONDITION))
    ]
    gone = {at for start, end in spans if not is_enclosed(plain, start) for at in range(start, end)}
    return text.without((at, at + 1) for at in gone)


def openings(clause: Clause) -> Iterator[Text]:
    """The clause, and the same without the description or the title before the name that is its subject."""
    text, words = clause.text, clause.shape.words
    yield text
    if clause.role != "statement":
        return
    starts = [0, *accumulate(len(word) for word, _ in words)]
    title_ends = {title.end() for title in wording.TITLE.finditer(text.plain)}
    verb = clause.shape.verb_after_de or clause.shape.verb or 0
    is_one = verb and words[verb - 1][1].startswith(("nr", "nt", "nz", "eng"))
    for at, (word, tag) in enumerate(words[:verb]):
        dropped = text.plain[: starts[at]]
        if not at or is_enclosed(text.plain, starts[at]) or governs(dropped):
            continue
        ends_subject = at == verb - 1 or (wording.PERSON.fullmatch(word) and words[at + 1][1] != "n")
        is_person = ends_subject and tag.startswith("nr") and not wording.RELATION.search(word)
        is_noun_phrase = all(tag not in ("v", "p", "c", "d", "uj") for _, tag in words[:at])
        has_title = starts[at] in title_ends and is_noun_phrase and not wording.NOT_THE_SPEAKER.search(dropped)
        # 上海的张三 names the same person without 上海, but 甲公司的北京工厂 is not just any 北京工厂.
        is_described = words[at - 1][0] == "的" and words[0][1][0] in "vaildp" and is_one
        if is_described or (is_person and (has_title or words[at - 1][0] == "的")):
            yield text[starts[at] :]


def speakers(clause: Clause) -> list[Text]:
    """What can stand before a colon for a clause that says whose view follows."""
    text = clause.text.lacking(wording.MEANS)
    if wording.POINTER.match(text.plain) or (clause.introduces and wording.ANNOUNCES_LIST.search(text.plain)):
        return []
    if titled := _titled_speakers(text):
        return titled
    saying = wording.SAYING.search(text.plain)
    if not saying or governs(text.plain):
        return [text] if clause.shape.has_subject or text.plain[0] in "有据网在" else []
    who = text[text.plain.startswith("据") : saying.start()].lacking(_SOME)
    tags = chinese.tagged(who.plain)
    if len(who) < 2 or tags[0][1] in ("p", "d", "c", "u") or (tags[0][1] == "v" and tags[0][0] != "有"):
        return []
    # 甲批评乙称 needs its verb, to show who speaks.
    needs_verb = any(tag in ("v", "p", "d", "t", "f") for _, tag in tags[1:]) or _UNCLEAR.search(who.plain)
    return [text if needs_verb else who]


def _titled_speakers(text: Text) -> list[Text]:
    """The name, the title or the body of 外交部发言人张三, with the verb if it is more than one of saying."""
    for title in wording.TITLE.finditer(text.plain):
        before, after = text.plain[: title.start()], wording.AFTER_TITLE.match(text.plain, title.end())
        if wording.NOT_THE_SPEAKER.search(before) or any(tag == "p" for _, tag in chinese.tagged(before)):
            break
        if not after or (after["name"] and not _is_name(after["name"])) or governs(after["between"] or ""):
            continue
        verb = text[after.end() :] if after["saying"] is None else text[:0]
        found = [text[slice(*after.span("name"))]] if after["name"] else []
        if not governs(before) and len(before) > 1:
            is_office = wording.OFFICE.match(title[0]) and not (_FORMER.search(before) or wording.TITLE.search(before))
            found += [text[: title.end()], *[text[: title.start()]] * bool(is_office)]
        return [who + verb for who in found]
    return []


def _is_name(text: str) -> bool:
    """Of a person, and no more: not 夫人, 顾问 or 张三之子."""
    words = chinese.tagged(text)
    is_marked = wording.PERSON.fullmatch(text) or any(tag.startswith("nr") for _, tag in words)
    return bool(is_marked and not wording.RELATION.search(text)) and all(
        tag.startswith("nr") or (len(word) == 1 and tag not in ("d", "p", "c", "u", "uj")) for word, tag in words
    )


def governs(text: str) -> bool:
    """Whether it has a word that changes the truth of others."""
    return any(words.search(text) for words in _GOVERNORS)
