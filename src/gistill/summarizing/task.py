"""The first stage: a source, how long its summary should be, and the way to it."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from gistill.errors import UnfitText
from gistill.files.limits import check_document_size
from gistill.runtime.locating import Models
from gistill.runtime.protocols import Traits
from gistill.settings.options import Options
from gistill.summarizing.limits import LONGEST_SUMMARY, Limit, count_words, usual_words
from gistill.summarizing.sentence import label_of
from gistill.summarizing.source import Source
from gistill.text.blocks import Part, text_of
from gistill.text.scripts import script_counts

Way = Literal["unchanged", "choose", "write", "plain"]

_SHORT_SENTENCE = 25  # words


@dataclass(frozen=True)
class Task:
    source: Source
    options: Options
    way: Way
    limit: Limit  # what the user allows, and never more than the source
    script: str = ""  # in which the writer reads; empty if there is none for this text
    asked_words: int | None = None  # about how many words the user asked for, in whichever unit
    wanted_words: int = 0  # that or, if they did not, how many suit the source
    trusts_own_head: bool = False  # the writer's salience head weighs, in place of the document scorer

    def goal(self, usual_words: int) -> int:
        """For a writer that usually writes so many."""
        return min(self.asked_words or usual_words, LONGEST_SUMMARY)


def plan(documents: Sequence[str | Part], models: Models, options: Options) -> Task:
    characters = sum(len(text_of(document)) for document in documents)
    check_document_size(characters, "the input")
    source = Source.of(documents)
    if options.ratio == 1:  # Nothing is left out, so nothing needs a lead-in or a mark.
        bare = [each._replace(lead_ins=(), lacks_start=False, lacks_end=False) for each in source.sentences]
        source = replace(source, sentences=bare)
    return task_of(source, models, options, characters + len(documents) - 1)  # a line end between two


def task_of(source: Source, models: Models, options: Options, characters: int) -> Task:
    """A summary never has more `characters` than the input."""
    no_end = sys.maxsize
    if source.outlines and source.is_unspaced and (options.sentences or options.ratio):
        characters += len(source.sentences)  # Their line ends take the place of no space.
    limit = Limit(
        options.max_words or no_end,
        min(options.max_chars or no_end, characters),
        options.sentences or (1 if options.headline else no_end),
    )
    if not (source.story and (counts := script_counts(source.text))):
        return Task(source, options, "unchanged", limit)
    script = _script(counts, models, options)
    models.check_language(script, source.text)
    writer = models.writer(script) if script else None
    way = _way(source, writer.traits, options) if writer else "choose"
    is_short = len(source.sentences) == 1 and count_words(source.text) <= _SHORT_SENTENCE
    if is_short and limit.allows(source.text) and not options.focus:
        way = "unchanged"

    asked, usual = _asked_words(source, options), usual_words(source)
    network = writer.network if writer else None
    if writer and not (models.is_bundled or writer.traits.pools_drafts):  # A user's model knows their usual length.
        usual = writer.traits.usual_words
    has_head = bool(network and network.scorer) and (way == "write" or not models.is_bundled)
    return Task(source, options, way, limit, script, asked, asked or usual, has_head and not options.focus)


def _script(counts: Counter[str], models: Models, options: Options) -> str:
    """Sentences can be chosen in any script, so one that no writer reads matters only where writing is asked for."""
    try:
        return models.script_among(counts)
    except UnfitText:
        if options.extractive or (
            models.named is None and not (options.plain or options.headline or options.abstractive)
        ):
            return ""
        raise


def _way(source: Source, traits: Traits, options: Options) -> Way:
    asks_for_lines = bool(options.sentences or options.ratio or options.focus or options.by_section)
    if options.plain or (traits.plain and options.plain is None and not (options.extractive or options.focus)):
        return "plain"
    if options.extractive or (traits.extractive and not (options.headline or options.abstractive)):
        return "choose"
    if traits.headline_up_to and not options.headline:
        visible = len(source.text) - source.text.count(" ") - source.text.count("\n")
        return "choose" if asks_for_lines or visible > traits.headline_up_to else "write"
    return "write"


def _asked_words(source: Source, options: Options) -> int | None:
    words = int(source.sizes[source.in_story].sum())
    if options.sentences:
        return min(words, round(options.sentences * max(words / len(source.story), _usual_sentence(source))))
    if options.ratio:
        printed = sum(count_words(label_of(sentence.speaker) + sentence.speech) for sentence in source.story)
        return max(1, round(options.ratio * printed))
    if options.max_chars:
        return max(1, round(options.max_chars * int(source.sizes.sum()) / len(source.text)))
    return options.max_words


def _usual_sentence(source: Source) -> int:
    """The words of a sentence that is worth choosing."""
    return 35 if source.is_unspaced else 20
