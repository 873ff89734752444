"""A text that is partly Chinese and partly not. The scorer favours its main language, so each gets seats."""

from gistill.summarizing.seats.seating import Seat, Seating
from gistill.summarizing.source import Source
from gistill.text.english import FUNCTION_WORDS
from gistill.text.tokens import is_cjk

_CHARACTERS_PER_WORD = 1.6
_LEAST_SHARE = 0.2  # of the running text, for a language to count as a half
_SEATED_SHARE = 0.6  # of the lines that a half would get in proportion
_MOST_SEATS = 12


def halves(source: Source, lines: int) -> Seating:
    places: tuple[list[int], list[int]] = [], []
    sizes = [0.0, 0.0]
    for place, sentence in enumerate(source.story):
        words = sentence.words
        is_chinese = 2 * sum(map(is_cjk, words)) > len(words)
        # Without small words, Latin letters in a Chinese text are titles, names or code.
        if sentence.is_prose and (is_chinese or not FUNCTION_WORDS.isdisjoint(words)):
            places[is_chinese].append(place)
            sizes[is_chinese] += len(words) / (_CHARACTERS_PER_WORD if is_chinese else 1)
    if min(sizes) <= _LEAST_SHARE * sum(sizes):
        return Seating()
    counts = [min(max(1, int(_SEATED_SHARE * lines * size / sum(sizes))), _MOST_SEATS) for size in sizes]
    larger_first = sorted((0, 1), key=lambda half: -sizes[half])
    rounds = range(max(counts))
    return Seating(
        [Seat("language", places[half], not at) for at in rounds for half in larger_first if at < counts[half]]
    )
