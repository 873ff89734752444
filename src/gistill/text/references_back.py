"""Openings that refer to what came before: pronouns, pointers and links, which are closed classes of words."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from gistill.text.english import word_set
from gistill.text.tokens import is_word


def _phrases(text: str) -> frozenset[tuple[str, ...]]:
    return frozenset(tuple(phrase.split()) for phrase in text.split(","))


_PERSONS = word_set("he she his her him they their them elle ils elles er он она они его её их 他 她 彼")
_POINTERS = word_set(
    """it its this these those such both another others neither
    cela ceci celui celle ceux cette ces cet dies diese dieser dieses esto esta este eso это этот эта эти
    它 这 這 其 该 該 此"""
)
_LINKS = word_set(
    """but and however meanwhile also yet so instead moreover furthermore nevertheless nonetheless additionally
    therefore thus hence consequently indeed besides likewise similarly conversely otherwise accordingly thereafter
    afterwards afterward then mais cependant toutefois pourtant néanmoins donc aber jedoch deshalb pero однако но
    поэтому 但 而 却 卻"""
)
_LINKING_PHRASES = _phrases(
    """by contrast, in contrast, in addition, on top of, on the other hand, in particular, as a result, in turn,
    in fact, in the meantime, at the same time, in other words, for example, for instance, e.g., even so, as such,
    in response, in return, that is, that was, that 's, that means, that meant, that would, that will,
    that said, that has, the pair, the duo, the trio, the couple, the latter, the former is, the former was,
    the same, the two men, the two women, the two sides, the two were, the two had, the two have, the two are,
    the rest, the others, the news, the move, en revanche, par ailleurs, de plus, sin embargo,
    因 此, 所 以, 然 而, 不 过, 不 過, 可 是, 于 是, 於 是, 随 后, 隨 後, 同 时, 同 時, 另 外, 对 此, 對 此,
    为 此, 為 此, 与 此, 與 此, 据 此, 由 此, 上 述,
    两 人, 兩 人, 二 人, 双 方, 雙 方, 后 者, 後 者, 前 者, 例 如, 比 如, 之 后, 之 後,
    そ の, こ の, こ れ, そ れ, し か し"""
)
_SELF_CONTAINED = _phrases("其 实, 其 實, 其 他, 此 前, 他 人, 这 篇, 此 文")
# "This paper" and "this week" point at the text and its time, not at an earlier sentence.
_HERE_AND_NOW = word_set(
    """paper study report work article thesis chapter review essay book document agreement contract policy notice guide
    appeal case project proposal letter memo note week weekend month year quarter morning afternoon evening season
    summer winter spring autumn time semaine année"""
)
_EMPTY_IT = word_set("that to")  # as in "It is unclear whether", which refers to nothing
_POINTING = re.compile(r"(?<=\w )(?:this|these|the (?:above|aforementioned)|such(?! as| that| an? )) ([a-z]+)")
_BY_AGE = re.compile(r"\d+[- ]year[- ]old\b")
_OPENING_WORDS = 7


def points_out(line: str) -> bool:
    """Whether a line that stands all alone has "these issues" or "the above" anywhere."""
    return any(found[1] not in _HERE_AND_NOW for found in _POINTING.finditer(line.lower()))


def reference_back(keys: Sequence[str], is_speech: bool = False) -> Literal["person", "thing", "link"] | None:
    """How a sentence with these keys leans on an earlier one, if it does. In speech, links are only a way to start."""
    words = [key for key in keys[: 2 * _OPENING_WORDS] if is_word(key)][: _OPENING_WORDS + 1]
    if len(words) < 2 or tuple(words[:2]) in _SELF_CONTAINED:
        return None
    first, following = words[:2]
    if any(tuple(words[:size]) in _LINKING_PHRASES for size in range(1, 5)):
        return None if is_speech else "link"
    is_paired = first in ("both", "neither") and ("and" in words or "nor" in words)
    if (first in _LINKS and following not in ("far", "called")) or "however" in words:
        return None if is_speech else "link"
    if first in _PERSONS or (first == "the" and _BY_AGE.match(" ".join(words[1:4]))):
        return "person"
    is_empty = first == "it" and following in ("is", "was", "'s") and not _EMPTY_IT.isdisjoint(words[3:5])
    if first in _POINTERS and following not in _HERE_AND_NOW and not (is_paired or is_empty):
        return "thing"
    # "In the second stage, this energy ..."
    inner = pairwise(words[1:])
    return "thing" if any(word in ("this", "these") and noun not in _HERE_AND_NOW for word, noun in inner) else None
