"""Who did what: a line may not give one party's deed to another, or make one claim of the halves of two."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from gistill.summarizing.check.evidence import Link, Reading, root
from gistill.summarizing.check.facts import REPORTING
from gistill.summarizing.check.faults import Fault
from gistill.summarizing.sentence import Sentence
from gistill.text.closing import is_closed
from gistill.text.english import AUXILIARIES, looks_finite, word_set
from gistill.text.numbers import is_number
from gistill.text.tokens import is_word

_NEW_CLAUSE = word_set("and but while whereas ;")
_PRONOUNS = word_set("he she it they who him her his their them its")
# "The company" and "the 39-year-old" mean someone who was just named. "The mayor" may be anyone.
_STANDS_FOR_A_NAME = word_set("old country city club company firm group side team")
_BEFORE_A_VERB = AUXILIARIES | word_set("be been also not n't allegedly since now then later already still just")
_PASSIVE = word_set("is are was were be been by")
_NO_OPENING = word_set("has have was were is are")
_NO_ENDING = word_set("a an the and but or their its")
_LOOK_BACK = 1  # sentences, for whom a pronoun means
_MOST_MENTIONS = 20
# In a paraphrase, words come from all over the source, and its stock phrases match some sentence by chance.
_COPIED = 0.65


def _roots_of(*sentences: Sentence) -> set[str]:
    return {root(key) for sentence in sentences for key in sentence.keys} - {""}


def _with_those_before(line: Reading, sentence: Sentence) -> list[Sentence]:
    return line.evidence.source.sentences[max(sentence.number - _LOOK_BACK, 0) : sentence.number + 1]


def _aliases(line: Reading, word: str) -> set[str]:
    """A word, and the rest of each name that it is part of."""
    found, evidence = {word}, line.evidence
    for number, place in evidence.places.get(word, ())[:_MOST_MENTIONS]:
        sentence = evidence.source.sentences[number]
        names = evidence.names_in(sentence)
        for step in (-1, 1) if names[place] else ():
            at = place + step
            while 0 <= at < len(names) and (names[at] or sentence.keys[at] == "-"):
                found.add(root(sentence.keys[at]))
                at += step
    return found - {""}


def _doer(keys: Sequence[str], verb: int) -> int:
    """The token before a verb, past its auxiliaries and an age. It is -1 where there is none."""
    at = verb - 1
    while at >= 0 and keys[at] in _BEFORE_A_VERB:
        at -= 1
    return at - 3 if at >= 3 and keys[at] == keys[at - 2] == "," and keys[at - 1].isdigit() else at


def _is_verb(keys: Sequence[str], at: int) -> bool:
    return not is_number(keys[at]) and any(map(looks_finite, keys[_doer(keys, at) + 1 : at + 1]))


def _is_passive(keys: Sequence[str], verb: int) -> bool:
    return not _PASSIVE.isdisjoint(keys[max(verb - 2, 0) : verb + 2])


def swapped_parties(line: Reading) -> Iterator[Fault]:
    """One name, or "he" or "she", where the source has another before or after the same verb."""
    for link in line.links:
        theirs, names = link.sentence.keys, line.evidence.names_in(link.sentence)
        if line.is_name[link.at] or not (_is_verb(line.keys, link.at) or _is_verb(theirs, link.place)):
            continue
        if _is_passive(line.keys, link.at) != _is_passive(theirs, link.place):
            continue
        sides = [(_doer(line.keys, link.at), _doer(theirs, link.place), slice(link.at))]
        if link.at + 1 < len(line.keys) and link.place + 1 < len(theirs):
            sides.append((link.at + 1, link.place + 1, slice(link.at, None)))
        for new, old, side in sides:
            if min(new, old) < 0 or not _is_same_event(line, link, new):
                continue
            is_swapped = {line.keys[new], theirs[old]} == {"he", "she"}
            # A name that the source lacks is either another form of one that it has, or fails as new.
            if line.is_name[new] and names[old] and line.roots[new] in line.evidence.places:
                # Of "Ana and Ben", either may be named alone.
                party = _aliases(line, root(theirs[old])) | _partners(link.sentence, names, old)
                is_swapped = party.isdisjoint({*line.roots[side], *_aliases(line, line.roots[new])})
            if is_swapped:
                yield Fault("role", line.words(*sorted((new, link.at))), link.sentence)


def namesakes(line: Reading) -> Iterator[Fault]:
    """Two people share a surname, and the line gives one the deed of the other."""
    for name, surname, deed in zip(line.links, line.links[1:], line.links[2:], strict=False):
        if not (surname.at == name.at + 1 and line.is_name[name.at] and line.is_name[surname.at]):
            continue
        keys, names = deed.sentence.keys, line.evidence.names_in(deed.sentence)
        at = deed.place - (deed.at - surname.at)
        is_named_there = at > 0 and keys[at] == line.keys[surname.at] and names[at - 1] and not names[deed.place]
        if is_named_there and keys[at - 1] not in line.keys and line.keys[name.at] not in keys[max(at - 3, 0) : at]:
            yield Fault("role", line.words(name.at, surname.at), deed.sentence)


def _is_same_event(line: Reading, verb: Link, party: int) -> bool:
    """Whether the line has more of the verb's sentence than the verb, or nothing else at all."""
    others = [link for link in line.links if link.at not in (verb.at, party)]
    near = [link for link in others if abs(link.at - verb.at) <= 4]
    return not others or any(link.sentence is verb.sentence and abs(link.place - verb.place) <= 4 for link in near)


def _partners(sentence: Sentence, names: Sequence[bool], at: int) -> set[str]:
    found = set()
    for step in (-1, 1):
        place = at
        while 0 <= place < len(names) and (names[place] or sentence.keys[place] in ("and", ",", "-")):
            found.add(root(sentence.keys[place]))
            place += step
    return found - {""}


def joined_halves(line: Reading) -> Iterator[Fault]:
    """In a line that is mostly copied, two neighbouring words that no sentence of the source has together."""
    if line.copied_share < _COPIED:
        return
    speakers, places = line.evidence.speaker_words, line.evidence.places
    links = {link.at: link for link in line.links}
    content = [
        at for at, word in enumerate(line.roots) if word and word not in REPORTING and not _is_age(line.keys, at)
    ]
    clause = 0
    for left, right in pairwise(at for at in content if line.keys[at] not in speakers):
        if left not in links or right not in links or _runs_on(links[left], links[right]):
            continue
        is_verb, is_linked = _is_verb(line.keys, right), not _NEW_CLAUSE.isdisjoint(line.keys[left:right])
        if is_linked and not is_verb:
            clause = right
            continue
        if is_verb and not any(map(looks_finite, line.keys[clause : left + 1])):
            is_sound = _may_be_subject(line, [at for at in links if clause <= at <= left], links[right])
        else:
            homes = [
                {number for word in _aliases(line, line.roots[at]) for number, _ in places[word]}
                for at in (left, right)
            ]
            is_sound = not homes[0].isdisjoint(homes[1])
        if not is_sound:
            yield Fault("join", line.words(left, right), links[right].sentence)


def _is_age(keys: Sequence[str], at: int) -> bool:
    """As in "Ana, 32, from Velmora"."""
    return keys[at].isdigit() and keys[max(at - 1, 0) : at + 2 : 2] == [",", ","]


def _runs_on(left: Link, right: Link) -> bool:
    """Whether the source's sentence goes on past a line break that parts the two words."""
    is_next = right.sentence.number == left.sentence.number + 1 and not is_closed(left.sentence.text)
    return is_next and not any(map(root, [*left.sentence.keys[left.place + 1 :], *right.sentence.keys[: right.place]]))


def _may_be_subject(line: Reading, words: Sequence[int], verb: Link) -> bool:
    """The verb's own sentence names the subject, or has a pronoun for it, which was named just before."""
    subject = {word for at in words for word in _aliases(line, line.roots[at])}
    keys, doer = verb.sentence.keys, _doer(verb.sentence.keys, verb.place)
    if not subject.isdisjoint(map(root, keys[: verb.place + 1])):
        return True
    is_reference = doer < 0 or keys[doer] in _PRONOUNS
    if not is_reference and all(line.is_name[at] for at in words):
        is_reference = keys[max(doer - 1, 0)] in ("the", "-") and keys[doer] in _STANDS_FOR_A_NAME
    return is_reference and not subject.isdisjoint(_roots_of(*_with_those_before(line, verb.sentence)))


def stray_pronouns(line: Reading, before: Reading | None) -> Iterator[Fault]:
    """An opening "he" or "she" is read as someone from the line before, whom the source must mean too."""
    if line.keys[:1] not in (["he"], ["she"]) or not line.links or line.evidence.speaker_words:
        return
    sentence = line.links[0].sentence
    if before is None:
        yield Fault("role", line.tokens.surface(0))
    elif before.keys[:1] != line.keys[:1]:
        people = {word for word, is_name in zip(before.roots, before.is_name, strict=True) if is_name}
        meant = _roots_of(*_with_those_before(line, sentence))
        if people and all(_aliases(line, word).isdisjoint(meant) for word in people):
            yield Fault("role", line.tokens.surface(0))


def broken(line: Reading) -> Iterator[Fault]:
    """A line that lacks its subject, stops short, or says a phrase twice that its source says once."""
    words = [at for at, key in enumerate(line.keys) if is_word(key)]
    if words and line.keys[words[0]] in _NO_OPENING and "?" not in line.keys:
        yield Fault("broken", line.tokens.surface(words[0]))
    if words and line.keys[words[-1]] in _NO_ENDING and not line.tokens.surface(words[-1]).isupper():
        yield Fault("broken", line.tokens.surface(words[-1]))
    if line.links and line.links[-1].at == words[-1] and _tears_a_name(line, line.links[-1]):
        yield Fault("broken", line.tokens.surface(words[-1]), line.links[-1].sentence)
    content = [at for at in words if line.roots[at] and line.keys[at] not in line.evidence.speaker_words]
    seen = set()
    for first, last in pairwise(content):
        pair = line.roots[first], line.roots[last]
        if pair in seen and line.copied_share >= _COPIED and not _is_said_twice(line, pair[1]):
            yield Fault("broken", line.words(first, last))
            return
        seen.add(pair)


def _tears_a_name(line: Reading, last: Link) -> bool:
    """The line follows a sentence up to the first word of a name that the source never shortens so."""
    evidence, following = line.evidence, last.sentence.keys[last.place + 1 : last.place + 2]
    names = evidence.names_in(last.sentence)[last.place : last.place + 2]
    uses = evidence.places[line.roots[last.at]]
    return (
        names == [True, True]
        and line.copied_before(last, 2) == 2
        and len(uses) > 1
        and all(evidence.source.sentences[number].keys[place + 1 : place + 2] == following for number, place in uses)
    )


def _is_said_twice(line: Reading, word: str) -> bool:
    return any(list(map(root, links[0].sentence.keys)).count(word) > 1 for links in line.stretches)
