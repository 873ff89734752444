"""The first stage: a source, how long its summary may be, and the way to it."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from gistill.files.limits import check_document_size
from gistill.runtime.locating import Models
from gistill.settings.options import Options
from gistill.summarizing.limits import LONGEST_SUMMARY, Limit, count_words
from gistill.summarizing.source import Source
from gistill.text.scripts import script_counts

Way = Literal["unchanged", "choose", "write", "plain"]

_SHORT_SENTENCE = 25  # words


@dataclass(frozen=True)
class Task:
    source: Source
    script: str  # empty for a source without letters
    way: Way
    limit: Limit  # what the user asked for, and never more than the source
    asked_words: int | None = None  # about how many words that is, if the user gave a limit

    def goal(self, usual_words: int) -> int:
        return min(self.asked_words or usual_words, LONGEST_SUMMARY)


def plan(documents: Sequence[str], models: Models, options: Options) -> Task:
    characters = sum(map(len, documents))
    check_document_size(characters, "the input")
    source, asked = Source.of(documents), Limit(options.max_words or sys.maxsize, options.max_chars or sys.maxsize)
    limit = replace(asked, chars=min(asked.chars, characters))
    if not (source.story and (counts := script_counts(source.text))):
        return Task(source, "", "unchanged", limit)
    script = models.script_among(counts)
    asked_words = None if asked == Limit() else asked.about_words(script)
    traits = models.writer(script).traits

    way: Way = "write"
    if len(source.sentences) == 1 and count_words(source.text) <= _SHORT_SENTENCE and limit.allows(source.text):
        way = "unchanged"
    elif options.plain or (traits.plain and options.plain is None and not options.extractive):
        way = "plain"
    elif (
        options.extractive or traits.extractive or _visible_characters(source) > (traits.headline_up_to or sys.maxsize)
    ):
        way = "choose"
    return Task(source, script, way, limit, asked_words)


def _visible_characters(source: Source) -> int:
    return len(source.text) - source.text.count(" ") - source.text.count("\n")
