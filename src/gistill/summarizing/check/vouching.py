"""Whether the turns of a dialogue bear a line out, claim by claim and person by person.

The other rules pass a line unless they find a fault. Those about a dialogue are wrong too often for that: a small
writer has every word from the turns, and still gives it to the wrong speaker.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from gistill.summarizing.check import claims
from gistill.summarizing.check.claims import BOTH, IF, NOBODY, NOT, SOMEONE, WISHES, Claim, is_content, is_person
from gistill.summarizing.check.evidence import Evidence, roots_of
from gistill.summarizing.sentence import Sentence
from gistill.text.english import THIRD_PERSON, word_set
from gistill.text.tokens import keys_of, tokenize

_ONESELF, _OTHER = word_set("i my me myself mine"), word_set("you your yourself yours")
_WE = word_set("we our us let")
# Without one of these, "we" is as often a speaker's firm or family.
_TOGETHER = word_set("let shall should can could will 'll 'd must need going both together why ?")
_NOT_IN_A_REPORT = _ONESELF | _OTHER | _WE | {":", "?"}
_WISHED = WISHES | word_set("will 'll 'd would going gonna please let can could may should must")
_PROPOSED = claims.ACTS["proposes"] | roots_of("should better why let can could need must please going about 'll will")
_PROPOSED_BY_ASKING = roots_of("why about shall like")
_REQUESTED = word_set("can could would will may")
_SHARES = roots_of("half quarter third")
_OPENING = re.compile(r"#?\w")
_MOST_SKIPPED = 5  # parts of a sentence, between two of a claim
_PARTS_PER_OWN_WORD = 3


class Said(NamedTuple):
    """A sentence as the parts that claims are made of, with "I" and "you" as persons."""

    sentence: Sentence
    who: str
    parts: list[str]
    keys: list[str]

    @property
    def is_question(self) -> bool:
        return "?" in self.keys

    def has(self, words: frozenset[str]) -> bool:
        return not (words.isdisjoint(self.parts) and words.isdisjoint(self.keys))


@dataclass(frozen=True)
class Vouching:
    evidence: Evidence

    @cached_property
    def _said(self) -> dict[int, Said]:
        speakers, found = list(self.evidence.called), {}
        for sentence in self.evidence.source.sentences:
            keys, own = keys_of(sentence.speech), f"@{sentence.speaker}"
            other = f"@{speakers[sentence.speaker == speakers[0]]}" if len(speakers) == 2 else NOBODY
            we = NOBODY if _TOGETHER.isdisjoint(keys) else BOTH
            persons = dict.fromkeys(_ONESELF, own) | dict.fromkeys(_OTHER, other) | dict.fromkeys(_WE, we)
            parts = (persons.get(key) or claims.part_of(before, key) for before, key in pairwise(["", *keys]))
            if sentence.speaker and keys:
                found[sentence.number] = Said(sentence, own, list(filter(None, parts)), keys)
        return found

    def vouched(self, line: str) -> Iterator[tuple[str, Sentence]]:
        """Each start of the line that is borne out, shortest first, with the sentence behind its first claim."""
        tokens, first, told = tokenize(line), None, set[str]()
        if not _OPENING.match(line) or tokens.keys[0] in THIRD_PERSON or not _NOT_IN_A_REPORT.isdisjoint(tokens.keys):
            return
        for claim in claims.claims_of(tokens.keys, self.evidence):
            content = set(filter(is_content, claim.parts))
            rarest = min(filter(None, map(self.evidence.places.get, sorted(content - WISHES))), key=len, default=[])
            near = (self._said[number] for number, _ in rarest if number in self._said)
            sentence = next((said.sentence for said in near if self._bears_out(said, claim)), None)
            says_little = 2 * len(content & told) > len(content) or not (first or claim.who or len(content) > 2)
            if not sentence or says_little:
                return
            first, told = first or sentence, told | content
            yield line[: tokens.spans[claim.end - 1][1]].rstrip(",. ") + ".", first

    def _bears_out(self, said: Said, claim: Claim) -> bool:
        if claim.act == "discusses" or (claim.is_topic and claim.who == BOTH):
            return bool(self._places(claim.parts, said))
        if claim.act != "does" and claim.who != said.who:  # One tells about what the other asked.
            is_answer = claim.is_topic and claim.act == "states" and said.is_question
            return is_answer and bool(self._places(claim.parts, said))
        return _is_that_act(said, claim) and self._says(said, claim)

    def _says(self, said: Said, claim: Claim) -> bool:
        """Whether the sentence has the claim's words, about the same person, and as surely."""
        parts, who = [part for part in claim.parts if part not in WISHES], claim.who * (claim.act == "does")
        if is_person(parts[0]) and not claim.is_topic:
            who, *parts = parts
        places = self._places([part for part in parts if part not in (NOT, IF)], said)
        if not places or claim.is_topic:
            return bool(places)
        before, wishes = said.parts[: places[0]], not WISHES.isdisjoint(claim.parts[:2])
        start = max((at for at, part in enumerate(before) if is_person(part)), default=None)
        between = [part for part in before[(start or 0) + 1 :] if is_content(part) and part not in WISHES]
        start = start if len(between) <= (not wishes) else None
        subject = "" if start is None else before[start]
        stretch = said.parts[min(places[0] if start is None else start, max(places[0] - 3, 0)) : places[-1]]
        if (NOT in stretch) != (NOT in parts) or (wishes and _WISHED.isdisjoint([*before, *said.keys[:4]])):
            return False
        if claim.act in ("asks", "proposes"):
            return subject in (who, "") if who not in ("", SOMEONE) else claim.act == "asks" or subject != said.who
        is_as_sure = IF in parts or IF not in said.parts[: places[-1]]
        return is_as_sure and (not who or subject == (said.who if who == SOMEONE else who))

    def _places(self, wanted: Sequence[str], said: Said) -> list[int]:
        """Where the parts stand, in order and close together. A few may be the writer's own, but not the first."""
        content = list(filter(is_content, wanted))
        own = [part for part in content if part not in self.evidence.places]
        wanted = [part for part in wanted if part not in own and part != SOMEONE]
        if not content or content[0] in own or _PARTS_PER_OWN_WORD * len(own) > len(wanted):
            return []
        for start in (at for at, part in enumerate(said.parts) if part == wanted[0]):
            places = [start]
            for part in wanted[1:]:
                ahead = said.parts[places[-1] + 1 : places[-1] + 2 + _MOST_SKIPPED]
                if part not in ahead or _skips_too_much(said.parts[places[-1]], ahead[: ahead.index(part)]):
                    break
                places.append(places[-1] + 1 + ahead.index(part))
            else:
                return places
        return []


def _is_that_act(said: Said, claim: Claim) -> bool:
    if claim.act == "asks":
        return "please" in said.keys or (said.is_question and (claim.is_topic or said.has(_REQUESTED)))
    if claim.act == "proposes":
        is_order = next(filter(is_content, said.parts)) in claim.parts[:2] and not is_person(said.parts[0])
        return said.has(_PROPOSED_BY_ASKING) if said.is_question else is_order or said.has(_PROPOSED)
    # "You should" is not what the listener wants.
    is_anothers_wish = claim.who != said.who and not WISHES.isdisjoint(claim.parts[:2]) and not said.has(WISHES)
    return not (said.is_question or is_anothers_wish)


def _skips_too_much(last: str, skipped: Sequence[str]) -> bool:
    """So that "a quarter of an hour" is not "an hour", nor "you met my cook" about "your cook"."""
    return any(
        part in _SHARES or part[0].isdigit() or (is_person(last) and is_person(part) and part != last)
        for part in skipped
    )
