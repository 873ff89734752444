"""Where an English sentence may be shortened without breaking it or changing what it claims.

A small decoder that may skip anywhere writes fragments and false sentences. These are the skips left to it.
"""

from collections.abc import Iterator, Sequence
from itertools import product

import regex

from gistill.text.english import (
    AUXILIARIES,
    CONJUNCTIONS,
    CONNECTIVES,
    DETERMINERS,
    NEGATIONS,
    PREPOSITIONS,
    QUALIFIERS,
    RELATIVES,
    SUBORDINATORS,
    THIRD_PERSON,
    looks_finite,
)
from gistill.text.quotes import enclosures
from gistill.text.tokens import Tokens, is_word

_FEWEST_WORDS = 6
_MOST_ASIDES = 3
_DATELINE = regex.compile(
    r"(?:\p{Lu}[\w.'’ ,-]{0,50})?\((?:CNN|Reuters|AP|AFP|UPI|\w+\.com)[\w .]{0,20}\) ?(?:--|[—–-])? ?"
    r"|\p{Lu}[\p{Lu}. ]{3,25}(?:, [\w. ]{2,20})? (?:--|[—–-]) "
    r"|(?:[-*+•·▪●–]|\(?\d{1,2}[.)]) "
)
_CAPTION_WORDS = frozenset(
    {"pictured", "left", "right", "above", "below", "centre", "center", "inset", "file", "stock"}
)
_OPENERS = (
    PREPOSITIONS | SUBORDINATORS | {"last", "earlier", "yesterday", "today", "now", "recently", "here", "speaking"}
) - {"for", "to", "of", "with", "without", "among", "under", "once", "when", "as"}
_APPOSITIVE_STARTS = frozenset(
    {
        "who",
        "whose",
        "which",
        "a",
        "an",
        "from",
        "of",
        "aged",
        "now",
        "both",
        "known",
        "also",
        "born",
        "based",
        "including",
        "formerly",
    }
)
_AFTERTHOUGHTS = (
    SUBORDINATORS
    | RELATIVES
    | {"with", "despite", "following", "including", "such", "but", "and", "just", "in", "at", "a", "an"}
) - {"that"}
_BARE_AFTERTHOUGHTS = frozenset(
    {"after", "following", "despite", "while", "because", "when", "during", "amid", "but", "ahead"}
)
_CANNOT_END = (PREPOSITIONS | DETERMINERS | CONJUNCTIONS | AUXILIARIES | RELATIVES | SUBORDINATORS) | frozenset(
    """be been just shortly soon only even immediately long right well seconds minutes moments hours days weeks months years
    hour day week month year comes came come coming named looking look looks looked sought partly largely mainly simply all
    anything nothing happened happens said says added told asked know knew""".split()  # noqa: SIM905
)
_MODALS = frozenset({"would", "could", "might", "may", "can", "should", "must", "will"})


def _is_clause(keys: Sequence[str]) -> bool:
    """Whether a main verb is left once every inner clause has had one."""
    verbs, in_verb = 0, False
    for at, key in enumerate(keys):
        before = keys[at - 1] if at else "the"
        as_adjective = before in DETERMINERS or before in PREPOSITIONS or before in ("-", "'s", "being", "and", "or")
        is_verb = looks_finite(key) and (key in AUXILIARIES or not as_adjective)
        verbs += is_verb and not in_verb
        in_verb = is_verb or (
            in_verb and (key in ("been", "be", "not", "n't", "also", "now", "since") or key.endswith("ly"))
        )
    inner = sum(
        key in RELATIVES or key in ("when", "while", "because", "although", "if", "whether", "how", "what", "why")
        for key in keys
    )
    return verbs > inner


class _Sentence:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens, self.keys = tokens, tokens.keys
        found = enclosures(tokens)
        self.pairs = found.pairs
        self.whole = bool(found.unclosed or found.unopened) or "?" in self.keys[-2:]
        dateline = _DATELINE.match(tokens.text)
        self.start = sum(end <= dateline.end() for _, end in tokens.spans[:-1]) if dateline else 0
        stops = [at for at in range(max(len(tokens) - 2, 0), len(tokens)) if self.keys[at] in (".", "!")]
        self.stop = stops[-1:]
        inside = {at for first, last in self.pairs for at in range(first + 1, last + 1)}
        self.outside = [at for at in range(self.start, len(tokens)) if at not in inside]
        self.commas = [at for at in self.outside if self.keys[at] == ","]
        self.dashes = [
            at for at in self.outside if self.keys[at] == "--" or (self.keys[at] == "-" and self._stands_alone(at))
        ]

    def _stands_alone(self, at: int) -> bool:
        """A spaced hyphen is a dash, except in pre-tokenized text, where every hyphen is spaced."""
        return (
            not self.tokens.text.endswith(" .")
            and at + 1 < len(self.keys)
            and self.tokens.gap_before(at) == self.tokens.gap_before(at + 1) == " "
        )

    def _droppable(self, cut: range) -> bool:
        return QUALIFIERS.isdisjoint(self.keys[cut.start : cut.stop])

    def clutter(self) -> Iterator[range]:
        """What no summary wants: a dateline, a bullet, footnote marks and pointers to a picture."""
        yield range(self.start)
        for first, last in self.pairs:
            inner = self.keys[first + 1 : last]
            is_footnote = self.keys[first] == "[" and all(key[0].isdigit() or not is_word(key) for key in inner)
            if is_footnote or (self.keys[first] == "(" and not _CAPTION_WORDS.isdisjoint(inner[:2])):
                yield range(first, last + 1)
        for first, last in zip(self.commas, self.commas[1:], strict=False):
            if self.keys[first + 1] == "pictured" or (last == first + 2 and self.keys[first + 1] in _CAPTION_WORDS):
                yield range(first, last + 1)

    def starts(self) -> Iterator[int]:
        """A link to a sentence that the summary may not have is dropped. An opening phrase may be."""
        keys, start = self.keys, self.start
        if (
            keys[start] in CONNECTIVES
            and (keys[start + 1 : start + 2] == [","] or keys[start] in ("but", "and", "yet"))
            and len(keys) > start + 4
        ):
            start += 1 + (keys[start + 1] == ",")
        yield start
        comma = next((at for at in self.commas if at > start), 0)
        if keys[start] in _OPENERS and comma and self._droppable(range(start, comma)) and comma + 2 < len(keys):
            rest = keys[comma + 1 :]
            # The phrase goes on if the comma only parts a list, a date or a place.
            subject = next((at for at, key in enumerate(rest) if looks_finite(key)), 0)
            begins_anew = rest[0] not in RELATIVES | CONJUNCTIONS | PREPOSITIONS and not rest[0].endswith("ing")
            if (
                subject
                and "," not in rest[:subject]
                and begins_anew
                and (THIRD_PERSON | {"it"}).isdisjoint(rest[:subject])
            ):
                yield comma + 1

    def asides(self) -> Iterator[range]:
        keys = self.keys
        for first, last in self.pairs:
            if keys[first] == "(" and first in self.outside and first > self.start and self.tokens.gap_before(first):
                yield range(first, last + 1)
        if len(self.dashes) == 2:
            yield range(self.dashes[0], self.dashes[1] + 1)
        for number, first in enumerate(self.commas[:-1]):
            opener = keys[first + 1]
            is_age = opener.isdigit() and len(opener) < 3 and keys[first + 2] == "," and not keys[first - 1].isdigit()
            if not (is_age or opener in _APPOSITIVE_STARTS) or any(map(looks_finite, keys[self.start : first])):
                continue
            # An aside on the subject ends at the comma before the verb, whatever commas it holds.
            last = next(
                (at for at in self.commas[number + 1 :] if at + 1 < len(keys) and looks_finite(keys[at + 1])),
                0,
            )
            if (
                last
                and keys[self.start] not in _OPENERS
                and (
                    keys[last + 1] in AUXILIARIES
                    or not AUXILIARIES & set(keys[last : last + 12])
                    or _is_clause(keys[last + 1 :])
                )
            ):
                yield range(first, last + 1)
                return

    def ends(self) -> Iterator[int]:
        """Where the main clause is over and an afterthought begins."""
        keys = self.keys
        for at in self.outside[:-2]:
            following = keys[at + 1]
            if keys[at] == ",":
                in_a_list = following in ("and", "a", "an", "in", "at") and any(
                    0 < abs(at - other) < 7 for other in self.commas
                )
                starts = (following in _AFTERTHOUGHTS or following.endswith("ing")) and not in_a_list
            elif keys[at] == ";" or at in self.dashes:
                starts = len(self.dashes) != 2 or keys[at] == ";"
            else:
                joins_clauses = keys[at] == "and" and (
                    following in AUXILIARIES or following in ("he", "she", "they", "it")
                )
                bare = keys[at] in _BARE_AFTERTHOUGHTS and _MODALS.isdisjoint(keys[:at])
                starts = (
                    (bare or joins_clauses) and NEGATIONS.isdisjoint(keys[:at]) and self.tokens.gap_before(at) != ""
                )
            if starts and at > self.start and self._can_end(at):
                yield at

    def _can_end(self, at: int) -> bool:
        keys = self.keys
        last = keys[at - 1]
        closes = (is_word(last) and last not in _CANNOT_END) or last in (")", '"', "'", "%")
        # A verb right after a later comma or dash is the main one, still to come.
        verb_to_come = any(
            looks_finite(keys[mark + 1]) for mark in self.commas + self.dashes if at < mark < len(keys) - 1
        )
        unfinished = not {"between", "both", "either"}.isdisjoint(keys[max(at - 8, 0) : at]) and keys[at] == "and"
        return closes and not verb_to_come and not unfinished and self._droppable(range(at, len(keys)))


def shortenings(tokens: Tokens) -> list[list[int]]:
    """The token positions of each allowed version of a sentence. The first is the fullest."""
    sentence = _Sentence(tokens)
    keys = tokens.keys
    clutter = {at for cut in sentence.clutter() for at in cut}
    starts = list(sentence.starts())
    fullest = [at for at in range(starts[0], len(keys)) if at not in clutter] or list(range(len(keys)))
    if sentence.whole:
        return [fullest]
    asides = [cut for cut in sentence.asides() if sentence._droppable(cut)][:_MOST_ASIDES]
    versions = {tuple(fullest): None}
    for start, end, *dropping in product(starts, [len(keys), *sentence.ends()], *[(range(0), cut) for cut in asides]):
        kept = [at for at in fullest if start <= at < end and not any(at in cut for cut in dropping)]
        body = [keys[at] for at in kept]
        # What opens with a subordinate phrase has its main clause after the first comma.
        main = (
            body[body.index(",") + 1 :]
            if body and body[0] in PREPOSITIONS | SUBORDINATORS | {"if"} and "," in body
            else body
        )
        is_cut_off = end < len(keys)
        if sum(map(is_word, body)) >= _FEWEST_WORDS and (
            not is_cut_off
            or (
                _is_clause(main) and main[0] not in SUBORDINATORS | {"if"} and is_word(body[-1]) | (body[-1] in ")\"'%")
            )
        ):
            versions[tuple(kept + sentence.stop * is_cut_off)] = None
    return [list(version) for version in versions]
