"""The rules for English. Those that need none of its words serve any language with spaces and capitals."""

from collections.abc import Iterator

from gistill.summarizing.check import facts, roles, speakers, stance
from gistill.summarizing.check.evidence import Evidence, Reading
from gistill.summarizing.check.faults import Fault
from gistill.summarizing.sentence import Sentence
from gistill.text.tokens import tokenize


class EnglishRules:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._facts = facts.Facts(self._evidence)
        self._readings: dict[str, Reading] = {}  # Drafts share most of their lines.

    def _read(self, line: str) -> Reading:
        if line not in self._readings:
            self._readings[line] = Reading(self._evidence, tokenize(line))
        return self._readings[line]

    def lacking(self, line: str) -> Iterator[Fault]:
        return self._facts.lacking(self._read(line))

    def misstated(self, line: str, before: str | None) -> Iterator[Fault]:
        reading = self._read(line)
        yield from stance.negations(reading)
        yield from stance.opposites(reading)
        yield from stance.hedges(reading)
        yield from facts.misplaced_numbers(reading)
        yield from roles.swapped_parties(reading)
        yield from roles.namesakes(reading)
        yield from speakers.wrong_speakers(reading)
        yield from roles.joined_halves(reading)
        yield from self._facts.invented(reading)
        yield from roles.stray_pronouns(reading, None if before is None else self._read(before))
        yield from roles.broken(reading)
        if before is not None and line == before:
            yield Fault("broken", line)

    def closest(self, line: str) -> Sentence | None:
        closeness = self._read(line).closeness
        return self._evidence.source.sentences[max(sorted(closeness), key=closeness.__getitem__)] if closeness else None
