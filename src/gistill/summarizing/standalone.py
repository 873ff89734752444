"""Whether a sentence makes sense once it is taken out of its text."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from gistill.summarizing.limits import is_closed
from gistill.text.english import (
    CONNECTIVES,
    FIRST_PERSON,
    FUNCTION_WORDS,
    POINTERS,
    THIRD_PERSON,
    looks_finite,
)
from gistill.text.quotes import enclosures
from gistill.text.tokens import is_cjk, is_word, tokenize

_FURNITURE = regex.compile(
    r"""(?ix) scroll\ down | click\ here | read\ more | sign\ up | subscribe | all\ rights\ reserved | ©
    | contributed\ to\ this\ (?:report|story) | follow\ us | https?:// | www\. | \S@\S+\.\w | \| | \t
    | \bpictured\b | \b(?:photo|image|picture)(?:graph)?s?(?:\ credit)?: | getty\ images | \(left\) | \(right\)
    | ^(?:by\ (?-i:\p{Lu})\S+\ (?-i:\p{Lu})\S+(?:$|\ ?[,.|]|\ for|\ and) | (?:published|updated|last\ updated|editor's\ note|from|to|cc|date|sent|subject|re|source|keywords|watch|read|related|video)\ ?:
        | (?:fig(?:ure|\.)|table)\ ?\d+\ ?[.:] | (?:dear|hi|hello|thanks|thank\ you|regards|best|sincerely|cheers)\b(?!.*\b(?:to|that)\b.{40})
        | (?:i\ )?hope\ (?:you|this|all) | (?:please\ )?let\ (?:me|us)\ know )
    | 责任编辑 | 点击 | 扫码 | 版权所有"""
)
_LONGEST_QUOTATION = 6


@dataclass(frozen=True)
class Standing:
    doubt: float  # 0 for a sentence of running text, up to 1 for one that no summary should hold
    antecedent: frozenset[str]  # for "He ..." or "This ...": words of which the line before should have one


def _antecedent(text: str) -> frozenset[str]:
    """The sentence's first name, or else its first content words: most likely its subject."""
    tokens = tokenize(text)
    content = [
        at for at, key in enumerate(tokens.keys) if is_word(key) and key not in FUNCTION_WORDS and not looks_finite(key)
    ]
    return frozenset(tokens.keys[at] for at in content[:3])


def standings(sentences: Sequence[str], wanted: Sequence[int]) -> list[Standing]:
    """Judge the `wanted` ones among a text's sentences."""
    return [_standing(sentences, number) for number in wanted]


def _leans_back(text: str) -> bool:
    words = [key for key in tokenize(text[:120]).keys if is_word(key)]
    opening = words[1:] if words[:1] and words[0] in CONNECTIVES else words
    if (
        not opening
        or opening[:2] in (["there", "is"], ["there", "are"])
        or {"paper", "study", "report", "work", "article"} & set(opening[1:2])
    ):
        return False
    return opening[0] in THIRD_PERSON | POINTERS - {"there"} or opening[0] in "他她它这其该此"


def _is_inside_quotation(sentences: Sequence[str], number: int) -> bool:
    for earlier in range(number - 1, max(number - _LONGEST_QUOTATION, 0) - 1, -1):
        if any(mark in sentences[earlier] for mark in "\"'“”‘’"):
            found = enclosures(tokenize(sentences[earlier]))
            if found.unclosed or found.unopened or found.pairs:
                return bool(found.unclosed)
    return False


def doubt_of(text: str) -> float:
    """What the sentence alone shows."""
    tokens = tokenize(text)
    words = list(filter(is_word, tokens.keys))
    if not words or _FURNITURE.search(text):
        return 1.0
    found = enclosures(tokens)
    doubt = 0.3 * bool(found.unclosed or found.unopened) + 0.3 * ("?" in tokens.keys[-2:])
    if any(map(is_cjk, words)):
        return doubt
    quoted = {at for first, last in found.pairs for at in range(first, last)}
    speaks = any(key in FIRST_PERSON and at not in quoted for at, key in enumerate(tokens.keys))
    has_verb = any(map(looks_finite, words))
    doubt += 0.05 * speaks + 0.3 * (len(quoted) >= len(tokens) - 2) + 0.3 * (len(words) < 5)
    doubt += (0.04 * (not has_verb)) if is_closed(text) else 0.15 if has_verb and not text.endswith(":") else 0.6
    return min(1.0, doubt + 0.5 * (sum(word[0].isdigit() for word in words) > len(words) / 2))


def _standing(sentences: Sequence[str], number: int) -> Standing:
    antecedent: frozenset[str] = frozenset()
    if number and _leans_back(sentences[number]):
        earlier = range(number - 1, max(number - 5, 0) - 1, -1)
        antecedent = _antecedent(sentences[next((at for at in earlier if not _leans_back(sentences[at])), number - 1)])
    return Standing(0.3 * _is_inside_quotation(sentences, number), antecedent)
