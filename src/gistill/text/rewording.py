"""Saying an English sentence in fewer words, so that it claims no more than it did."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher

from gistill.text.clauses import (
    GOVERNING,
    NO_ENDS,
    OPENERS,
    PAUSES,
    PLACE_IN_A_PICTURE,
    PLACES_AND_TIMES,
    REPORTING,
    SPANS,
    TAILS,
    WEEKDAYS,
    asides,
    ends,
    has_verb,
    is_balanced,
    is_label,
    is_verb,
    parts,
    ranks,
    starts,
)
from gistill.text.closing import is_closed
from gistill.text.english import FUNCTION_WORDS, NEGATIONS, NUMBER_WORDS, THIRD_PERSON, word_set

_TIMES = word_set("last earlier yesterday")
_ARTICLES = word_set("the a an")
_CHANGING = word_set("former ex deputy vice attempted potential possible nearly almost most few second third")

_SAYS = (
    r"(?:said|says?|claim(?:s|ed)?|reveal(?:s|ed)|report(?:s|ed)|warn(?:s|ed)|insist(?:s|ed)|admit(?:s|ted)|confirmed"
    r"|announced|believes?|heard|found|suggests?|show(?:s|ed|n)?)"
)
_WEEKDAY = "|".join(sorted(map(str.title, WEEKDAYS)))
_DAY = rf"(?:(?:on )?(?:{_WEEKDAY})|yesterday)(?: (?:night|morning|afternoon|evening))?"
_ATTRIBUTED = re.compile(
    rf"(?P<claim>[^:;]+), (?P<who>(?:[\w.'’-]+ ){{1,7}}?(?:has |have )?{_SAYS})(?: {_DAY}| in a statement)?\."
)
# What a reader of the summary has no use for: a link to a sentence that is not there, or a place in a picture.
_IDLE = re.compile(
    r"^(?:However,|Meanwhile,|But|And|Yet) (?=\w)|(?<=\w), however,(?= )"
    rf"| \((?:pictured\b[^()]*|{PLACE_IN_A_PICTURE})\)"
    rf"|(?<=\w), (?:pictured(?: (?:here|{PLACE_IN_A_PICTURE}))?|{PLACE_IN_A_PICTURE}),"
    r"(?= [a-z])(?! (?:who|which|a|an|the) )"
)
_THAT = re.compile(
    rf"\b{_SAYS}(?P<gone> that)(?= (?:[A-Z]|(?:he|she|it|they|the|his|her|their|there|a|an) )(?!.* (?:and|but) that ))"
)
_AGE = re.compile(r"(?P<name>\b[A-Z][a-z]+)(?P<gone>, \d\d?,)(?= (?P<next>[a-z]+))")
_WHEN = re.compile(
    rf"(?P<gone> (?:(?=on |yest){_DAY}|last (?:night|week|month)))"
    r"(?= (?:that|after|when|as|with|to [a-z]|(?:in|at|for) \D))"
)
_MONTHS = word_set("January February March April May June July August September October November December")
_PRESENT = word_set("is are will would be can should must")


def rewordings(sentence: str) -> list[str]:
    """The sentence without the details that a summary can spare, and only tidied."""
    tidy = _without(sentence, (found.span() for found in _IDLE.finditer(sentence)))
    tidy = _attribution_first(tidy)
    tidy = _without(tidy, (found.span("gone") for found in _THAT.finditer(tidy)))
    tidy = _without(tidy, _ages(tidy))
    bare = _without(tidy, _asides(tidy))
    return list(dict.fromkeys([_without(bare, _times(bare)), tidy]))


def _without(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """A quotation stays as it was said."""
    for start, end in sorted(spans, reverse=True):
        if is_balanced(text[:start]) and is_balanced(text[start:end]):
            text = text[:start] + text[end:] if start else text[end].upper() + text[end + 1 :]
    return text


def _attribution_first(text: str) -> str:
    """From "The bridge is safe, engineers said." to "Engineers said the bridge is safe."."""
    if not (found := _ATTRIBUTED.fullmatch(text)):
        return text
    claim, who = found["claim"], found["who"]
    (_, words, keys), speaker = parts(claim), who.lower().split()
    is_common = keys[0] in FUNCTION_WORDS | NUMBER_WORDS and words[0] != "I"
    is_name = len(words) > 1 and words[1].istitle()
    is_clause = not (FUNCTION_WORDS - _ARTICLES - word_set("has have of in")).isdisjoint(speaker)
    if is_clause or not (is_common or is_name) or not claim[0].isalpha() or not is_balanced(claim):
        return text
    if who[0].isupper() and "," in words and not any(map(is_verb, parts(claim.rpartition(",")[2])[1])):
        return text  # "..., the Alta, Norway, Harbour Office said": the speaker began before the last comma.
    if keys[0] in OPENERS | THIRD_PERSON or not has_verb(words, keys, range(len(words)), False):
        return text
    return f"{who[0].upper()}{who[1:]} {claim[0].lower() if is_common else claim[0]}{claim[1:]}."


def _ages(text: str) -> Iterator[tuple[int, int]]:
    for found in _AGE.finditer(text):
        start, end = found.span("gone")
        if found["name"] not in _MONTHS:
            goes_on = is_verb(found["next"]) or found["next"] in word_set("and after in at on to for")
            yield start, end - (not goes_on)


def _asides(text: str) -> Iterator[tuple[int, int]]:
    tokens, words, keys = parts(text)
    return ((tokens[aside[0] - 1].end(), tokens[aside[-1]].end()) for aside in _spare_asides(words, keys))


def _spare_asides(words: Sequence[str], keys: Sequence[str]) -> Iterator[range]:
    for aside in asides(words, keys):
        # In "the boy, Ola Berg, was" the aside is what a reader wants.
        is_naming = words[aside[0] - 1].islower() and keys[aside[0] + 1] not in FUNCTION_WORDS
        if keys[aside[0]] in "([" or not (is_naming and words[aside[-1] - 1].istitle()):
            yield aside


def _times(text: str) -> Iterator[tuple[int, int]]:
    """The day on which something happened, unless the sentence is about that day."""
    for found in _WHEN.finditer(text):
        _, _, keys = parts(text[: found.start()])
        is_free = (NEGATIONS | _PRESENT | word_set("from between due")).isdisjoint(keys) and not ranks(keys)
        if is_free and keys and keys[-1] not in FUNCTION_WORDS | PAUSES | word_set("until early late earlier later"):
            yield found.span("gone")


def shortened_like(sentence: str, version: str) -> str:
    """The sentence less those of the phrases that a writer left out which are whole, and govern nothing.

    The writer's other changes are passed over: they are where it turns a tense or a role.
    """
    if not is_closed(version):
        return sentence
    (tokens, words, keys), (_, _, own) = parts(sentence), parts(version)
    changes = SequenceMatcher(None, keys, own, autojunk=False).get_opcodes()
    text = sentence
    for change, start, end, _, _ in reversed(changes):
        if change != "delete" or not _may_lack(words, keys, start, end):
            continue
        if not start:
            text = _without(text, [(0, tokens[end].start())])
        elif end < len(keys):
            text = _without(text, [(tokens[start - 1].end(), tokens[end - 1].end())])
        elif is_balanced(kept := text[: tokens[start - 1].end()]):
            text = kept.removesuffix(".") + "."
    return text


def _may_lack(words: Sequence[str], keys: Sequence[str], start: int, end: int) -> bool:
    before, gone = keys[:start], keys[start:end]
    # "In Oslo" and "last year" only set the scene, but "in green tea" may be what the verb needs.
    is_setting = gone[0] in _TIMES or (gone[0] in PLACES_AND_TIMES and not "".join(words[start:end][:4]).islower())
    is_setting = is_setting and start > 0 and not is_verb(words[start - 1]) and before[-1] not in NO_ENDS | SPANS
    if end == len(keys):
        is_defining = gone[0] in ("who", "which")  # With no comma before it, it says which one is meant.
        is_whole = start > 0 and "only" not in before and has_verb(words, keys, range(start), False)
        return is_whole and not is_defining and start in ends(words, keys)
    if not (GOVERNING | _CHANGING | THIRD_PERSON).isdisjoint(gone):
        return False
    if gone == ["also"] or (gone == ["that"] and before and re.fullmatch(_SAYS, before[-1])):
        return True
    if not start:
        is_opening = REPORTING.isdisjoint(gone) and ((gone[0] in OPENERS and gone[-1] == ",") or is_label(words[:end]))
        return is_opening or end in starts(words, keys) or _describes_a_name(words, keys, start, end)
    following, holds_verb = keys[end], any(map(is_verb, words[start:end]))
    is_parted = range(start, end) in _spare_asides(words, keys)
    resumes = following in PAUSES | TAILS | PLACES_AND_TIMES | _TIMES or following == "and"
    is_setting = is_setting and resumes and not holds_verb and NEGATIONS.isdisjoint(before)
    is_free = is_parted or ((is_setting or _describes_a_name(words, keys, start, end)) and not ranks(before))
    return is_free and REPORTING.isdisjoint(gone)


def _describes_a_name(words: Sequence[str], keys: Sequence[str], start: int, end: int) -> bool:
    """As "the Norwegian striker" does: no verb, figure or preposition, and a name after it."""
    is_whole = not start or keys[start - 1] in NO_ENDS - _ARTICLES or is_verb(words[start - 1])
    return (
        is_whole
        and words[end].istitle()
        and any(word.istitle() or is_verb(word) for word in words[end + 1 : end + 2])
        and words[end - 1].islower()
        and keys[end - 1] not in _ARTICLES
        and all(
            key in _ARTICLES or (key[:1].isalpha() and key not in NO_ENDS and not is_verb(word))
            for word, key in zip(words[start:end], keys[start:end], strict=True)
        )
    )
