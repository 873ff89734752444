"""Whether a line affirms, denies or doubts what its source does."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from gistill.summarizing.check.evidence import Link, Reading, root, roots_of
from gistill.summarizing.check.faults import Fault
from gistill.text.english import NEGATIONS, looks_finite, word_set

_BREAKS = word_set(", ; : -- . ! ? ( ) but and because while although though which who whereas after when so")
_AS_CLOSE = 0.8
_NOT_DENYING = word_set("only just least doubt matter wonder wait believe understand know until")

_DENYING = word_set(
    """deny denies denied denying refuse refuses refused refusing fail fails failed failing unable decline declines
    declined unlikely"""
)
_NEGATIVE = roots_of(
    """deny refuse fail failure unable decline unlikely reject lack dislike hate disagree stop cancel avoid ban forbid
    prevent miss lose instead rather yet little few less zero free against except dismiss rule clear doubt forget quit
    unless until only still wrong poor bad trouble difficult hard impossible false acquit"""
)
_SEE_THROUGH = roots_of("think expect plan intend going able yet longer ever")  # "does not plan to close"
_ALLEGING = word_set(
    """allegedly alleged alleges allege allegations reportedly supposedly purportedly rumoured rumored rumours rumors
    suspected suspicion accused accusing accuses believed feared"""
)
_ALLEGING_AFTERWARDS = word_set("alleged alleges allege claimed claims claim")
_SUPPOSING = word_set("if whether unless")
_POSSIBLE = word_set("may might could possibly perhaps probably")
_PERCEIVING = roots_of("see hear feel smell recall remember tell afford")  # "could be seen" is no doubt
# These doubt what follows only with "to".
_INTENDING = roots_of(
    "plan hope expect want intend aim try attempt threaten set due likely think say propose seek urge"
)
_PAST = word_set("was were has have had")
_ATTRIBUTING = roots_of("according say tell hear report claim allege allegedly believe fear suggest warn ? if unless")
_DOUBTING = (
    _INTENDING
    | _ATTRIBUTING
    | _POSSIBLE
    | roots_of(" ".join(_ALLEGING | _SUPPOSING))
    | roots_of(
        """charge trial possible potential would should can will 'll 'd wo ca must ask consider appear seem apparently
        risk maybe chance link investigate face"""
    )
)
_OPPOSITES = [
    tuple(map(roots_of, pair.split("/")))
    for pair in (
        "rise increase grow growth gain climb higher raise boost / fall decrease drop decline lower reduce cut shrink",
        "win victory / lose defeat",
        "profit / loss",
        "accept approve agree allow support / reject refuse disagree ban oppose deny",
        "guilty convict / innocent acquit clear",
        "guilty convict jail sentence / accuse charge suspect arrest",
        "kill die dead / injure wound hurt",
        "open / close shut",
        "buy / sell",
        "start begin / end finish",
        "succeed success successful / fail failure",
        "good better best / bad worse worst",
        "cheap affordable / expensive",
        "early / late",
        "strong / weak",
        "like love enjoy / hate dislike",
        "hire / fire sack",
        "include / exclude",
        "alive survive / dead die",
        "large big / small",
        "easy simple / difficult hard",
        "positive / negative",
        "safe / dangerous",
    )
]
_NEGATING_PREFIXES = ("un", "in", "im", "dis", "non", "il", "ir")


def _clause_before(keys: Sequence[str], at: int) -> Sequence[str]:
    start = at
    while start and keys[start - 1] not in _BREAKS:
        start -= 1
    return keys[start:at]


def _governors(keys: Sequence[str], at: int) -> Iterator[tuple[str, str, bool]]:
    """The earlier words of a word's clause: each with the next, and whether no content word stands in its way."""
    before, is_direct = [*_clause_before(keys, at), keys[at]], True
    for key, following in reversed(list(pairwise(before))):
        yield key, following, is_direct
        is_direct = is_direct and (not root(key) or key.endswith("ly") or root(key) in _SEE_THROUGH)


def _is_negated(keys: Sequence[str], at: int) -> bool:
    return any(
        (key in _DENYING and (is_direct or following == "that"))
        or (key in NEGATIONS and is_direct and following not in _NOT_DENYING)
        or (key in ("nobody", "none", "neither") and keys[at].endswith("ed"))
        or (key in ("no", "false", "untrue") and following in ("evidence", "sign", "proof", "plans", "that"))
        for key, following, is_direct in _governors(keys, at)
    )


def _is_hedged(keys: Sequence[str], at: int, is_spoken: bool) -> bool:
    """A speaker who wants or asks to do something mostly goes on to do it."""
    for key, following, is_direct in _governors(keys, at):
        is_modal = key in _POSSIBLE and not following[0].isdigit() and root(keys[at]) not in _PERCEIVING
        intends = following == "to" and root(key) in _INTENDING
        if key in _ALLEGING or (not is_spoken and (key in _SUPPOSING or (is_direct and (is_modal or intends)))):
            return True
    return not _ALLEGING_AFTERWARDS.isdisjoint(keys[-2:]) and "," in keys[at:]


def _is_negative(keys: Iterable[str]) -> bool:
    return any(key in NEGATIONS or (root(key) or key) in _NEGATIVE or key.startswith(("un", "dis")) for key in keys)


def _are_neighbours(first: Link, second: Link) -> bool:
    return second.at - first.at <= 4 and 0 < second.place - first.place <= 8


def _claims(line: Reading) -> Iterator[tuple[Link, list[tuple[list[str], int]]]]:
    """The words in which the line follows a sentence, each with its places in all sentences about as close."""
    sentences, closeness = line.evidence.source.sentences, line.closeness
    for links in line.stretches:
        pairs = [pair for pair in pairwise(links) if _are_neighbours(*pair)]
        for link in {link.at: link for pair in pairs for link in pair if not line.is_name[link.at]}.values():
            least = _AS_CLOSE * closeness[link.sentence.number]
            places = line.evidence.places[line.roots[link.at]]
            yield link, [(sentences[number].keys, place) for number, place in places if closeness[number] >= least]


def negations(line: Reading) -> Iterator[Fault]:
    """A negation that the line drops or adds. A question neither affirms nor denies."""
    own = set(line.keys) - NEGATIONS - _DENYING
    for link, places in _claims(line):
        if _is_negated(line.keys, link.at):
            is_wrong = not any(_is_negative(set(_near(*place)) - own) or "?" in place[0] for place in places)
            is_wrong = is_wrong and "without" not in line.keys
        else:
            is_wrong = all(_is_negated(*place) and "?" not in place[0] for place in places)
            is_wrong = is_wrong and not _is_negative(set(_near(line.keys, link.at)) - {line.keys[link.at]})
        if is_wrong:
            yield Fault("negation", line.tokens.surface(link.at), link.sentence)


def _near(keys: Sequence[str], at: int) -> Sequence[str]:
    return keys[max(at - 10, 0) : at + 6]


def hedges(line: Reading) -> Iterator[Fault]:
    """What the source alleges, foresees or supposes, stated as a fact."""
    words = [root(key) or key for key in line.keys]
    for link, places in _claims(line):
        key, is_spoken = line.keys[link.at], bool(link.sentence.speaker)
        if _DOUBTING.intersection(words[: link.at + 3]) or "to" in _clause_before(words, link.at)[-3:]:
            continue
        is_done = looks_finite(key) and not key.endswith("s") and key != link.sentence.keys[link.place]
        is_done = is_done or not _PAST.isdisjoint(line.keys[max(link.at - 2, 0) : link.at])
        if (is_done and all(map(_is_to_come, places))) or (
            _ATTRIBUTING.isdisjoint(words) and all(_is_hedged(*place, is_spoken) for place in places)
        ):
            yield Fault("hedge", line.tokens.surface(link.at), link.sentence)


def _is_to_come(place: tuple[list[str], int]) -> bool:
    return any(key in ("will", "'ll") and is_direct for key, _, is_direct in _governors(*place))


def opposites(line: Reading) -> Iterator[Fault]:
    """A word where the sentence that the line follows there has its opposite."""
    for at, word in enumerate(line.roots):
        if not word:
            continue
        sides = [(ours, theirs) for pair in _OPPOSITES for ours, theirs in (pair, pair[::-1]) if word in ours]
        same, contrary = {word}.union(*(ours for ours, _ in sides)), set().union(*(theirs for _, theirs in sides))
        if word not in line.evidence.places:
            key = line.keys[at]
            contrary |= {root(key[len(start) :]) for start in _NEGATING_PREFIXES if key.startswith(start) and key[6:]}
            contrary |= {root(start + key) for start in _NEGATING_PREFIXES if key[3:]}
        contrary -= {"", *line.roots}
        for link in line.links if contrary else ():
            theirs = list(map(root, link.sentence.keys))
            near = theirs[max(link.place - 4, 0) : link.place + 5]
            is_reversed = 0 < abs(link.at - at) <= 3 and contrary.intersection(near) and same.isdisjoint(theirs)
            if is_reversed and NEGATIONS.isdisjoint([*line.keys, *link.sentence.keys]):
                yield Fault("opposite", line.tokens.surface(at), link.sentence)
                break
