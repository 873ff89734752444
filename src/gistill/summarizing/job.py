"""One source on its way to a summary."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from gistill.summarizing.keeping import Line, keep_lines
from gistill.summarizing.limits import Limit
from gistill.summarizing.salience import Salience
from gistill.summarizing.source import Sentence, Source
from gistill.summarizing.standalone import FRAGMENT
from gistill.summarizing.summary import Summary, find_spans
from gistill.summarizing.trust import Checker

LONGEST_SUMMARY = 1_000  # words; a larger limit is not filled
_SHARE_OF_SOURCE = 0.7


@dataclass
class Job:
    source: Source
    checker: Checker
    script: str
    limit: Limit  # what the user asked for, and never more than the source
    asked_words: int | None  # about how many words that is, if the user gave a limit
    salience: Salience = field(default_factory=lambda: Salience({}))
    window: list[Sentence] = field(default_factory=list)
    text: str = ""
    read: float = 1.0

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [sentence for story in self.source.stories for sentence in story]

    def goal(self, usual_words: int) -> int:
        return min(self.asked_words or usual_words, LONGEST_SUMMARY)

    def keep(self, lines: Sequence[Line], usual_words: int) -> str:
        """With a limit, the summary fills it. Without, it ends where a further line no longer pays."""
        most = min(int(_SHARE_OF_SOURCE * sum(len(sentence.words) for sentence in self.sentences)), LONGEST_SUMMARY)
        length = 3 * self.goal(usual_words) if self.asked_words else usual_words
        fitting = [line for line in lines if self.limit.allows(line.text)]
        places = {line.place for line in fitting}
        # Under a tight limit, the start of the right sentence can say more than all of a minor one.
        shortened = [
            replace(line, text=self.limit.shorten(line.text), doubt=min(1.0, line.doubt + FRAGMENT))
            for line in lines
            if line.place not in places
        ]
        return "\n".join(line.text for line in keep_lines(fitting + shortened, self.salience, length, self.limit, most))

    def summary(self) -> Summary:
        window = [(sentence.document, sentence.start, sentence.end) for sentence in self.window]
        spans = find_spans(self.text, self.source)
        return Summary(self.text, spans, self.checker.unsupported(self.text), self.read, window)
