"""Whether a sentence makes sense once it is taken out of its text."""

from collections.abc import Sequence
from itertools import pairwise

from gistill.text.closing import is_closed
from gistill.text.english import (
    AUXILIARIES,
    CONJUNCTIONS,
    FUNCTION_WORDS,
    POINTERS,
    SPEAKERS,
    THIRD_PERSON,
    link_length,
    looks_finite,
    word_set,
)
from gistill.text.patterns import Pattern
from gistill.text.quotes import enclosures
from gistill.text.tokens import is_cjk, is_word, keys_of, tokenize, words_of

_FURNITURE = Pattern(
    r"""(?ix)
    \b(?: scroll\ down | click\ here | read\ more | all\ rights\ reserved | contributed\ to\ this\ (?:report|story)
        | getty\ images | (?:file|stock)\ (?:photo|image|picture) | (?:photo|image|picture)(?:graph)?s?(?:\ credit)?:
        | we\ use\ cookies | intended\ recipient )
  | [©|] | 责任编辑 | 点击(?:查看|链接|阅读) | 扫码关注 | 版权所有
  | ^(?: by\ (?-i:[\p{Lu}]\S+\ [\p{Lu}][\w-]+) (?: $ | \.$ | ,\ (?-i:[\p{Lu}]) | \ for | \ and )
       | (?: published | (?:last\ )?updated | editor's\ note | from | to | cc | date | sent | subject | re | source
           | keywords | watch | read | related | video )\ ?:
       | (?:fig(?:ure|\.)|table)\ ?\d+\ ?[.:]
       | (?:dear|hi|hello|thanks|thank\ you|regards|best\ wishes|sincerely|cheers)\b .{0,50}$
       | (?:i\ )?hope\ (?:you|this|all) | (?:please\ )?let\ (?:me|us)\ know | sign\ up | subscribe | follow\ us )"""
)
_LINK = Pattern(r"https?://|www\.|\S@\w")
# A caption tells in the present tense what a named person is doing.
_CAPTION_VERBS = word_set(
    """celebrates celebrate poses pose smiles arrives walks stands sits leaps slots scores heads fires speaks waves
    watches gestures applauds reacts shakes lifts holds hugs kisses runs tries attempts challenges battles vies takes
    shares enjoys trains addresses attends leaves talks looks wheels strikes shoots controls tussles parades"""
)
_BACK_REFERENCES = THIRD_PERSON | POINTERS | frozenset("他她它这其该此")
_HERE_AND_NOW = word_set(
    "paper study report work article week weekend month year morning evening season summer winter time"
)
_LABEL = Pattern(r"^([#\p{Lu}][\w#]{1,20}(?: [\p{Lu}]\w{1,20})?): ")
_OPENING_WORDS = 7
FRAGMENT = 0.3  # the doubt in what is not a whole statement
NO_STATEMENT = 0.5  # and in what is hardly one at all
_LONGEST_QUOTATION = 6
_FARTHEST_ANTECEDENT = 5


def doubt_of(text: str) -> float:
    """0 for a sentence of running text, up to 1 for one that no summary should hold."""
    tokens = tokenize(text)
    keys, words = tokens.keys, list(filter(is_word, tokens.keys))
    if not words or _FURNITURE.search(text):
        return 1.0
    found = enclosures(tokens)
    signs = [(FRAGMENT, found.unclosed or found.unopened), (FRAGMENT, "?" in keys[-2:]), (FRAGMENT, _LINK.search(text))]
    if not any(map(is_cjk, words)):
        quoted = {at for first, last in found.pairs for at in range(first, last)}
        verb = next((at for at, key in enumerate(keys) if looks_finite(key) or key in _CAPTION_VERBS), None)
        is_caption = verb and keys[verb] in _CAPTION_VERBS and tokens.surface(verb - 1).istitle()
        signs += [
            (
                0.3,
                is_caption or "pictured" in keys or (verb and keys[verb] in AUXILIARIES and "seen" in keys[verb:][:2]),
            ),
            (0.05, any(key in SPEAKERS and at not in quoted for at, key in enumerate(keys))),
            (FRAGMENT, len(quoted) >= len(keys) - 2),
            (FRAGMENT, len(words) < 5),
            (0.5, sum(word[0].isdigit() for word in words) > len(words) / 2),
            (0.08, verb is None),
            (FRAGMENT, tokens.surface(0) in FUNCTION_WORDS and not text.endswith(" .")),  # it starts in lower case
            (0.6, keys[-1] in CONJUNCTIONS or keys[-1] in ",;"),
            (0.2, not is_closed(text)),
            (0.4, not is_closed(text) and (verb is None or text.endswith(":"))),
        ]
    return min(1.0, sum(weight for weight, is_present in signs if is_present))


def _leans_back(text: str) -> bool:
    keys = keys_of(text[:120])
    words = list(filter(is_word, keys[link_length(keys) :]))
    # "In the second stage, this energy ..."
    for at, (word, following) in enumerate(pairwise(words[:_OPENING_WORDS])):
        if following not in _HERE_AND_NOW and (word in ("this", "these") or (not at and word in _BACK_REFERENCES)):
            return True
    return words[:2] == ["for", "example"] or words[:1] == ["e.g."]


def _speaker(sentences: Sequence[str], number: int) -> str | None:
    """In a dialogue, whose turn a sentence without a label goes on with."""
    first = max(number - _FARTHEST_ANTECEDENT, 0)
    labels = [_LABEL.search(text[:48]) for text in sentences[first : number + 2 * _FARTHEST_ANTECEDENT]]
    names = [label[1] for label in labels if label]
    latest = next((label[1] for label in reversed(labels[: number - first + 1]) if label), None)
    return latest if len(names) > len(set(names)) and not labels[number - first] else None


def antecedent(sentences: Sequence[str], number: int) -> frozenset[str]:
    """Words of which the line before should have one: a speaker, or the subject that "He" or "This" leans on."""
    if speaker := _speaker(sentences, number):
        return frozenset(words_of(speaker))
    if not (number and _leans_back(sentences[number])):
        return frozenset()
    earlier = reversed(sentences[max(number - _FARTHEST_ANTECEDENT, 0) : number])
    leaned_on = next((text for text in earlier if not _leans_back(text)), sentences[number - 1])
    content = [word for word in words_of(leaned_on) if word not in FUNCTION_WORDS and not looks_finite(word)]
    return frozenset(content[:3])


def is_inside_quotation(sentences: Sequence[str], number: int) -> bool:
    """Taken out, such a sentence would pass a speaker's words off as the text's own."""
    for text in reversed(sentences[max(number - _LONGEST_QUOTATION, 0) : number]):
        if any(mark in text for mark in "\"'“”‘’"):
            found = enclosures(tokenize(text))
            if found.unclosed or found.unopened or found.pairs:
                return bool(found.unclosed)
    return False
