"""In a dialogue, a line may not give one speaker's words or deeds to another."""

from collections.abc import Iterator

from gistill.summarizing.check.evidence import Reading, root
from gistill.summarizing.check.facts import REPORTING
from gistill.summarizing.check.faults import Fault
from gistill.summarizing.sentence import Sentence
from gistill.text.english import word_set

_ONESELF, _OTHER, _BOTH = word_set("i my me"), word_set("you your"), word_set("we our let")
_FEWEST_WORDS = 2  # that belong to another speaker, which must also be over twice the speaker's own
_NEW_CLAUSE = word_set("but while because so that then ; ,")
# What follows these is mostly in the other speaker's words.
_ANSWERING = frozenset(map(root, word_set("help assist agree accept serve answer listen confirm show give")))


def wrong_speakers(line: Reading) -> Iterator[Fault]:
    evidence, sentences = line.evidence, line.evidence.source.sentences
    for speaker, at, predicate in _statements(line):
        reports = not REPORTING.isdisjoint(predicate[:1])
        own, against = 0, []
        for word in dict.fromkeys(predicate):
            if word in _ANSWERING:
                break
            places = [] if word in REPORTING else evidence.places.get(word, [])
            owners = [
                _is_own(sentences[number].speaker == speaker, reports, sentences[number], place)
                for number, place in places
            ]
            if any(owners):
                own += 1
            elif False in owners:
                against.append(sentences[places[owners.index(False)][0]])
        if len(against) >= max(_FEWEST_WORDS, 2 * own + 1):
            yield Fault("speaker", line.tokens.surface(at), max(against, key=against.count))


def _statements(line: Reading) -> Iterator[tuple[str, int, list[str]]]:
    """Each speaker who is a clause's only subject, where they stand, and the roots of what is said of them."""
    speaker_of = line.evidence.speaker_words
    places = [at for at, key in enumerate(line.keys) if key != "#"]
    keys = ["", "", *(line.keys[at] for at in places), ""]
    subjects = []
    for number, at in enumerate(places):
        earlier, before, key, after = keys[number : number + 4]
        opens = not before or before in _NEW_CLAUSE or (before == "and" and earlier not in speaker_of)
        if key in speaker_of and opens and after not in ("and", ","):
            subjects.append(at)
    for at, end in zip(subjects, [*subjects[1:], len(line.keys)], strict=False):
        predicate = [line.roots[place] for place in range(at + 1, end) if line.keys[place] not in speaker_of]
        yield speaker_of[line.keys[at]], at, list(filter(None, predicate))


def _is_own(says_it: bool, is_reported: bool, sentence: Sentence, place: int) -> bool | None:
    """Whether a word of a turn belongs to a speaker, if that can be told."""
    if is_reported:
        return says_it
    person = next((key for key in reversed(sentence.keys[:place]) if key in _ONESELF | _OTHER | _BOTH), None)
    if person in _OTHER:
        return None if says_it else True
    return True if says_it else False if person in _ONESELF else None
