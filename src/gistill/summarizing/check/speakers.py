"""In a dialogue, a line may not give one speaker's words or deeds to another."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from gistill.summarizing.check.claims import claims_of
from gistill.summarizing.check.evidence import TITLES, Reading, root, roots_of
from gistill.summarizing.check.facts import REPORTING
from gistill.summarizing.check.faults import Fault
from gistill.summarizing.sentence import Sentence
from gistill.text.english import word_set
from gistill.text.tokens import keys_of

_ONESELF, _OTHER, _BOTH = word_set("i my me"), word_set("you your"), word_set("we our let")
_NEW_CLAUSE = word_set("but while because so that then when after before since although ; ,")
_REQUESTS = {("tell", "me"), ("tell", "us"), ("to", "know")}  # questions without the mark
_ECHO = 0.5  # what a word counts for, once another speaker has said it
_LEAST_DOUBT = 1.0  # by which a clause's words must be another speaker's


class _Weights(NamedTuple):
    """How strongly a word of a turn belongs to who says it."""

    after_i: float
    after_you: float
    otherwise: float
    question: float


_ASKS, _PROPOSES = _Weights(0.25, 0.5, 0.5, 1.5), _Weights(0.5, 1.0, 1.0, 1.0)
_STATES, _DOES = _Weights(1.0, 1.0, 1.0, 0.0), _Weights(1.5, 0.0, 0.75, 0.0)
_ASKING = roots_of("ask wonder inquire enquire request consult interview")
_PROPOSING = roots_of("suggest recommend advise invite offer propose persuade encourage remind urge")
# What follows these is mostly in the other speaker's words.
_ANSWERING = roots_of("help assist agree accept serve answer listen confirm show give refuse disagree")
# A speaker does these by saying one of those.
_SPEECH_ACTS = {
    root(act): roots_of(words)
    for act, words in {
        "thank": "thank appreciate grateful",
        "apologize": "sorry apologize apologise apology",
        "apologise": "sorry apologize apologise apology",
        "congratulate": "congratulations",
    }.items()
}


def wrong_speakers(line: Reading) -> Iterator[Fault]:
    if (
        line.evidence.speaker_words
        and line.keys
        and any(claim.splits_a_speaker for claim in claims_of(line.keys, line.evidence))
    ):
        yield Fault("speaker", line.tokens.text)
    for speaker, at, predicate in _statements(line):
        votes = list(_votes(line, speaker, predicate))
        if sum(vote for vote, _ in votes) <= -_LEAST_DOUBT and not _is_a_turn(line):
            yield Fault("speaker", line.tokens.surface(at), min(votes)[1])


def _is_a_turn(line: Reading) -> bool:
    """Whether the line only repeats or shortens a sentence, under no name or under that of who said it."""
    label = line.keys[: line.keys.index(":")] if ":" in line.keys else []
    named = {line.evidence.speaker_words[key] for key in label if key in line.evidence.speaker_words}
    said = set(line.keys[len(label) + 1 :] if named else line.keys) - {"."}
    near = (line.evidence.source.sentences[number] for number in line.closeness)
    return any(named <= {each.speaker} and said <= set(keys_of(each.speech)) for each in near)


def _statements(line: Reading) -> Iterator[tuple[str, int, list[str]]]:
    """Each speaker who is a clause's only subject, where they stand, and the roots of what is said of them."""
    keys, speaker_of = line.keys, line.evidence.speaker_words
    in_labels = line.evidence.label_words | TITLES | {"the", "#"}
    subjects = []
    for is_label, group in groupby(range(len(keys)), lambda at: keys[at] in in_labels):
        places = list(group)
        named = [at for at in places if keys[at] in speaker_of and (len(places) > 1 or not keys[at].isdigit())]
        if is_label and named and _is_only_subject(line, places[0], places[-1]):
            subjects.append((named[0], places[-1] + 1))
    for (at, start), (end, _) in pairwise([*subjects, (len(keys), 0)]):
        predicate = takewhile(lambda place: not _turns_to_another(line, place), range(start, end))
        roots = [line.roots[place] for place in predicate if keys[place] not in in_labels]
        yield speaker_of[keys[at]], at, list(filter(None, roots))


def _is_only_subject(line: Reading, first: int, last: int) -> bool:
    before = [at for at in range(first) if line.keys[at] != "#"]
    if line.keys[last + 1 : last + 2] in (["and"], [","]):
        return False
    if before[1:] and line.keys[before[-1]] == "and":
        return not (line.is_name[before[-2]] or line.keys[before[-2]] in line.evidence.speaker_words)
    return not before or line.keys[before[-1]] in _NEW_CLAUSE


def _turns_to_another(line: Reading, at: int) -> bool:
    """Whether what follows is said of somebody else, or is a matter that the other speaker raised."""
    key, following = line.keys[at], line.keys[at + 1 : at + 2]
    has_subject = following == ["they"] or any(line.is_name[at + 1 : at + 2])
    is_passive = key.endswith("ed") and following == ["by"]
    return key == "who" or is_passive or (key in _NEW_CLAUSE and has_subject) or [key, *following] == ["how", "to"]


def _votes(line: Reading, speaker: str, predicate: Sequence[str]) -> Iterator[tuple[float, Sentence]]:
    """For each word, how much more it is the speaker's than another's, and the sentence that tells most."""
    sentences, weights = line.evidence.source.sentences, _DOES
    for word in dict.fromkeys(predicate):
        if word in _ANSWERING:
            return
        if word in _SPEECH_ACTS and word == predicate[0]:
            said = [
                sentences[number] for each in _SPEECH_ACTS[word] for number, _ in line.evidence.places.get(each, ())
            ]
            if said:
                yield _LEAST_DOUBT * (1 if any(each.speaker == speaker for each in said) else -1), min(said)
        if word in REPORTING or word in _ASKING or word in _PROPOSING:
            weights = _ASKS if word in _ASKING else _PROPOSES if word in _PROPOSING else _STATES
        elif places := line.evidence.places.get(word):
            first, uses = sentences[places[0][0]].speaker, []
            for number, place in places:
                sentence = sentences[number]
                weight = _weight(weights, sentence, place) * (1 if sentence.speaker == first else _ECHO)
                uses.append((weight if sentence.speaker == speaker else -weight, sentence))
            (least, sentence), (most, _) = min(uses), max(uses)
            yield min(least, 0) + max(most, 0), sentence


def _weight(weights: _Weights, sentence: Sentence, place: int) -> float:
    before = sentence.keys[:place]
    if "?" in sentence.keys[place:] or not _REQUESTS.isdisjoint(pairwise(before)):
        return weights.question
    person = next((key for key in reversed(sentence.keys[:place]) if key in _ONESELF | _OTHER | _BOTH), None)
    return weights.after_i if person in _ONESELF else weights.after_you if person in _OTHER else weights.otherwise
