"""A line about a dialogue as claims: who does, says, asks or proposes what.

A claim is a row of parts. A part is a word's root, `NOT`, `IF`, or a person: "@" and a speaker's label.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from gistill.summarizing.check.evidence import TITLES, Evidence, root, roots_of
from gistill.text.english import NEGATIONS, looks_finite, word_set

Act = Literal["does", "states", "asks", "proposes", "discusses"]

BOTH, SOMEONE, NOBODY, NOT, IF = "@", "@?", "@!", "-", "?"
HE_OR_SHE = word_set("he she his her him himself herself")
WISHES = roots_of("want need like wish hope plan decide try")
ACTS: dict[Act, frozenset[str]] = {
    "states": roots_of("tell say think believe explain introduce describe complain mention share inform show give"),
    "asks": roots_of("ask wonder inquire request"),
    "proposes": roots_of("suggest recommend advise invite offer propose remind encourage"),
    "discusses": roots_of("talk discuss"),
}
_TO_NOBODY = roots_of("think say")  # The person after these is no listener.
_TO_SOMEBODY = roots_of("tell ask advise invite remind encourage inform")
_LIGHT = roots_of("really get feel thing lot going")  # A claim may add or lack these.
_AHEAD = word_set("will 'll would can")
_JOINTS = word_set("and but because so while")
_IN_A_LABEL = "#"


class Claim(NamedTuple):
    who: str  # empty if it is about somebody or something else
    act: Act
    parts: list[str]  # empty if it makes no sense
    is_topic: bool  # it only names what was talked about
    end: int  # among the line's keys
    splits_a_speaker: bool = False  # in two, as "Ana asks Ana" and "Ana and Ana meet" do


def is_person(part: str) -> bool:
    return part[0] == "@"


def is_content(part: str) -> bool:
    return part[0].isalnum()


def part_of(before: str, key: str) -> str:
    """Empty for a word that does not count."""
    if key in NEGATIONS or key == "cannot" or (key == "t" and before in ("'", "’")):
        return NOT
    return IF if key in ("if", "unless") else "" if (word := root(key)) in _LIGHT else word


def claims_of(keys: Sequence[str], evidence: Evidence) -> Iterator[Claim]:
    speaker_of, in_labels = evidence.speaker_words, evidence.label_words | TITLES | {"#"}
    persons = [f"@{speaker_of[key]}" if key in speaker_of else _IN_A_LABEL * (key in in_labels) for key in keys]
    joints = [
        at
        for at in range(2, len(keys) - 2)
        if keys[at] in _JOINTS and not persons[at - 1] and (persons[at + 1] or _opens_claim(keys[at + 1]))
    ]
    who = ""
    for before, end in pairwise([-1, *joints, len(keys)]):
        yield (claim := _claim(keys[before + 1 : end], persons[before + 1 : end], who, end))
        who = claim.who


def _opens_claim(key: str) -> bool:
    is_act = key.endswith("s") and any(root(key) in verbs for verbs in (*ACTS.values(), WISHES))
    return is_act or looks_finite(key) or key in ("he", "she", "they", "it")


def _claim(keys: Sequence[str], persons: Sequence[str], before: str, end: int) -> Claim:
    """Its subject is a speaker, both, or, if it has none of its own, that of the claim `before`."""
    size = next((at for at, key in enumerate(keys) if not (persons[at] or key in ("and", "."))), len(keys))
    named = set(persons[:size]) - {"", _IN_A_LABEL}
    who = BOTH if len(named) > 1 else "".join(named) or before * (keys[0] not in ("it", "they"))
    rest, start = keys[size:], size or int(keys[0] in HE_OR_SHE)
    parts = list(_parts(keys[start:], persons[start:]))

    is_owner = rest[:1] == ["'s"] and not "".join(rest[1:2]).endswith("ing")
    if len(named) == 1 and "and" in keys[:size] and persons[size - 1]:
        return Claim(who, "does", [], False, end, splits_a_speaker=True)
    if is_owner and not any(map(looks_finite, rest)):
        return Claim(who, "does", [], False, end)  # "Ana's friend."
    if parts[1:2] == [who] and parts[0] in WISHES and _is_listener(rest, persons[size:]):
        return Claim(who, "does", [], False, end, splits_a_speaker=True)
    may_speak = who and not is_owner and _AHEAD.isdisjoint(rest[:1])  # "Ana will show" is what she does, not says.
    acts = (act for act, verbs in ACTS.items() if may_speak and not verbs.isdisjoint(parts[:1]))
    if (act := next(acts, None)) is None:
        return Claim(who, "does", parts, False, end)
    verb, *parts = parts
    is_talked_about = act == "discusses" and "about" in rest[:3]
    if parts and is_person(parts[0]) and verb not in _TO_NOBODY and not is_talked_about:
        if parts[0] == who:
            return Claim(who, act, [], False, end, splits_a_speaker=_is_listener(rest, persons[size:]))
        del parts[0]
    return Claim(who, act, parts, "about" in rest[:8], end)


def _is_listener(keys: Sequence[str], persons: Sequence[str]) -> bool:
    """Whether a person follows the verb at once, and not as the owner in "describes Ana's plan"."""
    after = next((at for at in range(1, len(keys)) if not (persons[at] or keys[at] == ".")), len(keys))
    return after > 1 and root(keys[0]) in _TO_SOMEBODY | WISHES and keys[after : after + 1] != ["'s"]


def _parts(keys: Sequence[str], persons: Sequence[str]) -> Iterator[str]:
    for is_name, group in groupby(range(len(keys)), lambda at: bool(persons[at])):
        if not is_name:
            yield from filter(
                None, (SOMEONE if keys[at] in HE_OR_SHE else part_of(keys[at - 1], keys[at]) for at in group)
            )
            continue
        # "Ana Berg" is one mention, but "tells Ana Ana is late" has two.
        words = [(persons[at], keys[at]) for at in group if persons[at] != _IN_A_LABEL]
        for (earlier, earlier_key), (person, key) in pairwise([("", ""), *words]):
            if person != earlier or key == earlier_key:
                yield person
