"""Summarizing by section: each as a document of its own, within a limit that all share."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from gistill.errors import UnfitText
from gistill.runtime.locating import Models
from gistill.summarizing.divisions import Division, divisions_of
from gistill.summarizing.limits import count_words
from gistill.summarizing.salience import Salience
from gistill.summarizing.source import Source
from gistill.summarizing.summary import Section, Summary
from gistill.summarizing.task import Task, task_of
from gistill.text.languages import language_of

_SCRAP = 6  # words
_NEAR_ENOUGH = 0.55  # of the nearest section's nearness to the focus


class _Excerpt(Source):
    """Some sentences of a source, whose offsets still point into its documents."""

    @cached_property
    def language(self) -> str:
        language = language_of(self.text)
        return self.outlines[self.sentences[0].document].language if language == "und" else language


class Sections:
    """Gives each section's task in turn. Its summary is to be added before the next, which gets the room it left."""

    def __init__(self, task: Task, models: Models, salience: Callable[[], Salience]) -> None:
        self._task, self._models, self._salience = task, models, salience
        self._divisions = divisions_of(task.source)
        self._made: dict[int, Summary] = {}
        self._current = 0
        self._refusal: UnfitText | None = None

    def __iter__(self) -> Iterator[Task]:
        options = self._task.options
        numbers = self._on_topic() if options.focus else list(range(len(self._divisions)))
        if options.max_chars:
            yield from self._sharing(numbers, options.max_chars + 1)
        elif options.max_words or options.ratio:
            yield from self._sharing(numbers, self._task.wanted_words)
        else:
            for number in numbers:
                yield from self._task_of(number, None)

    def add(self, summary: Summary) -> None:
        if summary.text:
            self._made[self._current] = summary

    def summary(self) -> Summary:
        if not self._made:
            raise self._refusal or UnfitText("no section has anything to say on that. Leave out --by-section.")
        numbers = sorted(self._made)
        parts, spans, offset = [self._made[number] for number in numbers], [], 0
        for part in parts:
            spans += [replace(span, start=span.start + offset, end=span.end + offset) for span in part.spans]
            offset += len(part.text) + 1
        sizes = [self._divisions[number].size for number in numbers]
        return Summary(
            "\n".join(part.text for part in parts),
            spans,
            list(dict.fromkeys(word for part in parts for word in part.unsupported)),
            sum(part.read * size for part, size in zip(parts, sizes, strict=True)) / sum(sizes),
            [place for part in parts for place in part.window],
            made="written" if any(part.made == "written" for part in parts) else "chosen",
            sections=[Section(self._divisions[number].title, self._made[number].text) for number in numbers],
        )

    def _sharing(self, numbers: list[int], room: int) -> Iterator[Task]:
        """Each section gets room for a sentence, and of the rest a share that grows with its size."""
        least = {number: self._least_room(self._divisions[number]) for number in numbers}
        if sum(least.values()) > room:
            least = self._weightiest(least, room)
        power = 1.0 if self._task.options.ratio else 0.5
        weights = {number: self._divisions[number].size ** power for number in least}
        spare, weight_left = room - sum(least.values()), sum(weights.values())
        for number in sorted(least, key=weights.__getitem__):  # A long section can use what a short one leaves.
            yield from self._task_of(number, least[number] + round(spare * weights[number] / weight_left))
            spare += least[number] - (self._cost(self._made[number].text) if number in self._made else 0)
            weight_left -= weights[number]

    def _cost(self, text: str) -> int:
        return len(text) + 1 if self._task.options.max_chars else count_words(text)

    def _least_room(self, division: Division) -> int:
        """What lets a section choose among a third of its sentences."""
        lines = [sentence.line for sentence in division.body]
        costs = sorted(map(self._cost, [line for line in lines if count_words(line) >= _SCRAP] or lines))
        return costs[len(costs) // 3]

    def _weightiest(self, least: dict[int, int], room: int) -> dict[int, int]:
        """The sections that have room, if those with the best sentence come first."""
        salience = self._salience()
        best = self._highest(salience.story.gains(salience.nothing_said) * salience.standing)
        ranked, kept = sorted(least, key=lambda number: -best[number]), {}
        left = room
        for number in ranked:
            if least[number] <= left:
                kept[number] = least[number]
                left -= least[number]
        # As for a whole text, a limit may cut a sentence, and a ratio does not.
        return kept or {ranked[0]: least[ranked[0]] if self._task.options.ratio else room}

    def _on_topic(self) -> list[int]:
        near = self._highest(self._salience().relevance)
        return np.flatnonzero(np.array(near) >= _NEAR_ENOUGH * max(near)).tolist()

    def _highest(self, of_story: np.ndarray) -> list[float]:
        """Each section's highest value."""
        source = self._task.source
        values = np.zeros(len(source.sentences))
        values[source.in_story] = of_story
        return [values[[each.number for each in (*heading, *body)]].max() for heading, body in self._divisions]

    def _task_of(self, number: int, room: int | None) -> Iterator[Task]:
        """Nothing for a section in a script that the model cannot read."""
        whole, (heading, body) = self._task, self._divisions[number]
        options, words = whole.options, sys.maxsize
        if room and options.max_chars:
            options = replace(options, max_chars=room - 1)
        elif room and options.ratio:
            size = sum(count_words(sentence.line) for sentence in (*heading, *body))
            options, words = replace(options, ratio=1 if options.ratio == 1 else min(1, room / max(size, 1))), room
        elif room:
            options = replace(options, max_words=room)
        sentences = [*heading, *body] if len(body) > 1 or options.focus else body
        source = _Excerpt.of_sentences(whole.source.documents, whole.source.outlines, sentences)
        try:
            task = task_of(source, self._models, options, whole.limit.chars)
        except UnfitText as cause:
            self._refusal = cause
            return
        self._current = number
        limit = (
            task.limit
            if options.ratio == 1 == whole.options.ratio
            else replace(task.limit, words=min(task.limit.words, words))
        )
        if task.wanted_words:  # or else it has no words
            yield replace(task, way="choose" if task.way == "unchanged" else task.way, limit=limit)
