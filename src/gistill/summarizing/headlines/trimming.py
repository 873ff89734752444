"""Shorter ways to put a clause, which say nothing that it does not."""

import re
from collections.abc import Iterator
from itertools import accumulate

from gistill.summarizing.headlines import wording
from gistill.summarizing.headlines.clauses import Clause, Text
from gistill.summarizing.headlines.shape import is_enclosed
from gistill.text import chinese

_ARTICLE = re.compile(r"一[个种份项款场条起张座家名位]")
_MAY_BE_SPARE = re.compile(f"了|{_ARTICLE.pattern}|{wording.ADVERB.pattern}")
_VERB_PHRASE = ("v", "d", "p", "a", "ad")
_COUNTED = re.compile(r"[只仅不没无每又另第再]|一个(?:月|小时|星期|百分点|多|半|人|都|也)")
_GOVERNORS = (wording.CONDITION, wording.RUMOUR, wording.SUSPICION, wording.NEGATION, wording.FORECAST, wording.DENIAL)
_FORMER = re.compile(r"[前原假]|[\d、和与及]")


def tight(text: Text, goes_on: bool = False) -> Text:
    """Without what headlines leave out: 了 and 一个 after a verb, some adverbs, and all but the first of a list."""
    plain = text.plain
    spans = [found.span() for found in wording.FILLER.finditer(plain)]
    lesser = [found.span() for words in (wording.MEANS, wording.MORE_OF_A_LIST) for found in words.finditer(plain)]
    if _MAY_BE_SPARE.search(plain):
        words, end = [("", ""), *chinese.tagged(plain)], 0
        for (before, before_tag), (word, _), (after, after_tag) in zip(words, words[1:], words[2:], strict=False):
            end += len(word)
            follows_verb = before_tag == "v" and len(before) > 1 and before[-1] != "成"
            is_article = _ARTICLE.fullmatch(word) and not (_COUNTED.search(plain) or wording.FIGURE.search(plain))
            if after != "的" and ((word == "了" and follows_verb) or (is_article and (follows_verb or before == "了"))):
                spans.append((end - len(word), end))
            elif (
                wording.ADVERB.fullmatch(word)
                and not (goes_on and len(word) == 1)
                and before != "的"
                and after_tag in _VERB_PHRASE
                and after not in "是了会"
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
        if not at or is_enclosed(text.plain, starts[at]) or any(words.search(dropped) for words in _GOVERNORS):
            continue
        is_person = tag.startswith("nr") and wording.PERSON.fullmatch(word)
        has_title = starts[at] in title_ends and all(tag not in ("v", "p", "c", "d", "uj") for _, tag in words[:at])
        # 上海的张三 names the same person without 上海, but 甲公司的北京工厂 is not just any 北京工厂.
        is_described = words[at - 1][0] == "的" and words[0][1][0] in "vaildp" and is_one
        if is_described or (is_person and (has_title or words[at - 1][0] == "的")):
            yield text[starts[at] :]


def speakers(clause: Clause) -> list[Text]:
    """What can stand before a colon for a clause that says whose view follows."""
    text, saying = clause.text, wording.SAYING.search(clause.text.plain)
    if wording.POINTER.match(text.plain):
        return []
    titles = list(wording.TITLE.finditer(text.plain))
    if not saying or any(words.search(text.plain, titles[-1].end() if titles else 0) for words in _GOVERNORS):
        return [text] if clause.shape.has_subject or text.plain[0] in "有据网在" else []
    who = text[text.plain.startswith("据") : saying.start()]
    tags = chinese.tagged(who.plain)
    if len(who) < 2 or tags[0][1] in ("p", "d", "c", "u") or (tags[0][1] == "v" and tags[0][0] != "有"):
        return []
    titles = list(wording.TITLE.finditer(who.plain))
    if not titles or any(tag == "p" or word == "的" for word, tag in tags):
        # 甲批评乙称 needs its verb, to show who speaks.
        return [text if any(tag in ("v", "p", "d", "t", "f") for _, tag in tags[1:]) else who]
    name, office = who[titles[-1].end() :], wording.OFFICE.search(who.plain)
    found = [name] if wording.PERSON.fullmatch(name.plain) and tags[-1][1] != "d" else []
    body = who[: office.start() if office and len(titles) == 1 and (found or not name) else 0]
    if len(body) > 1 and not _FORMER.search(body.plain):
        found.append(body)
    return found or [text if len(name) > 3 or tags[-1][1] == "d" else who]
