"""Pairing up a sentence's quotation marks and brackets."""

from dataclasses import dataclass

from gistill.text.tokens import Tokens, is_word

_BRACKETS = dict(zip("([{《【", ")]}》】", strict=True))
_ENCLOSING = frozenset({*_BRACKETS, *_BRACKETS.values(), '"', "'"})
_QUOTE_PARTNERS = {"“": "”", "‘": "’", "«": "»", "「": "」", "``": "''", "`": "'", '"': '"', "'": "'", "„": "“"}
_OPENER_OF = {closer: opener for opener, closer in reversed(_QUOTE_PARTNERS.items())} | {"'": "'"}


@dataclass(frozen=True)
class Enclosures:
    """Token positions."""

    pairs: list[tuple[int, int]]
    unclosed: list[int]
    unopened: list[int]


def _opens_quote(tokens: Tokens, at: int, inside: bool) -> bool:
    surface = tokens.surface(at)
    if surface not in ('"', "'"):
        return surface in _QUOTE_PARTNERS and not (inside and surface == "“")
    spaced_left = at == 0 or tokens.gap_before(at) != "" or tokens.keys[at - 1] in ("(", "[", "--", '"')
    spaced_right = at + 1 == len(tokens) or tokens.gap_before(at + 1) != ""
    if spaced_left == spaced_right:
        return not inside and at + 1 < len(tokens) and (spaced_left or surface == '"')
    return spaced_left


def enclosures(tokens: Tokens) -> Enclosures:
    pairs, unopened = [], []
    # The marks that are still open, by the key that would close them.
    waiting: dict[str, list[int]] = {}
    for at in [at for at, key in enumerate(tokens.keys) if key in _ENCLOSING]:
        key = tokens.keys[at]
        is_quote = key in ('"', "'")
        partners = waiting.setdefault(_BRACKETS.get(key, key), [])
        if key == '"' and not partners and at and tokens.keys[at - 1].isdigit() and not tokens.gap_before(at):
            continue  # inches
        if key in _BRACKETS or (is_quote and _opens_quote(tokens, at, bool(partners))):
            # The '90s, rock 'n' roll
            if not (
                key == "'"
                and tokens.keys[at + 1 : at + 2]
                and tokens.keys[at + 1][0].isdigit()
                and tokens.keys[at + 1][-1] == "s"
            ):
                partners.append(at)
        elif partners:
            pairs.append((partners.pop(), at))
        # An apostrophe after a word is a possessive, and a bracket after "1" numbers a list.
        elif not (
            at
            and (
                (key == "'" and is_word(tokens.keys[at - 1]))
                or (key == ")" and len(tokens.keys[at - 1]) == 1 and is_word(tokens.keys[at - 1]))
            )
        ):
            unopened.append(at)
    return Enclosures(pairs, sorted(at for marks in waiting.values() for at in marks), unopened)


def balanced(tokens: Tokens) -> str:
    """The sentence with its quotations completed and its stray brackets removed."""
    found, text = enclosures(tokens), tokens.text
    for first, last in found.pairs:
        # A writer may have copied the wrong one of a source's quotation marks.
        partner, (start, end) = _QUOTE_PARTNERS.get(tokens.surface(first), ""), tokens.spans[last]
        if len(partner) == 1 and text[start:end] == "“":
            text = text[:start] + partner + text[end:]
    before = after = ""
    for at in sorted(found.unclosed + found.unopened, reverse=True):
        mark, (start, end) = tokens.surface(at), tokens.spans[at]
        at_an_edge = at == (len(tokens) - 1 if at in found.unclosed else 0)
        if tokens.keys[at] not in ('"', "'") or at_an_edge:
            text = text[:start] + text[end:]
        elif at in found.unclosed:
            after += _QUOTE_PARTNERS.get(mark, mark)
        else:
            before += _OPENER_OF.get(mark, mark)
    return before + " ".join(text.split()) + after
