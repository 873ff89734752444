"""A few documents on unrelated matters. The scorer follows the largest, so each matter gets a seat."""

import math
from collections import Counter
from itertools import groupby

from gistill.summarizing.seats.seating import Seat, Seating
from gistill.summarizing.seats.wording import content_words, plain
from gistill.summarizing.source import Source

_ALIKE = 0.15  # the cosine of two documents' word counts, from which they are on one matter
_FEWEST_WORDS, _SENTENCES_READ = 50, 60  # A mere note has no matter of its own.
_MOST_TOPICS = 8
_OPENING = 2  # sentences of a document, which say what it is about


def topics(source: Source) -> Seating:
    found: list[tuple[Counter[str], list[int]]] = []
    story = source.story
    for _, group in groupby(range(len(story)), lambda place: story[place].document):
        places = [place for place in group if story[place].is_prose]
        words = Counter(content_words(plain(" ".join(story[place].speech for place in places[:_SENTENCES_READ]))))
        if words.total() < _FEWEST_WORDS:
            continue
        if topic := next((topic for topic in found if _cosine(words, topic[0]) >= _ALIKE), None):
            topic[0].update(words)
            topic[1].extend(places[:_OPENING])
        elif len(found) == _MOST_TOPICS:
            return Seating()  # A pile of many matters is told by its largest.
        else:
            found.append((words, places[:_OPENING]))
    return Seating([Seat("topic", places, is_owed=False) for _, places in found if len(found) > 1])


def _cosine(few: Counter[str], many: Counter[str]) -> float:
    return (
        sum(count * many[word] for word, count in few.items()) / math.hypot(*few.values()) / math.hypot(*many.values())
    )
