"""Which sentences enter the writer's window."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from gistill.summarizing.salience import Gram, Salience, grams_of
from gistill.summarizing.source import Sentence

# Without this, a two-word heading would beat every sentence on salience per word.
_SENTENCE_COST = 12
_MOST_MISFITS = 5  # sentences too long for the room left, before the window counts as full


def by_new_salience(
    sentences: Sequence[Sentence], salience: Salience, said: Counter[Gram] | None = None
) -> Iterator[Sentence]:
    """Each next sentence is the one that adds the most salience not yet covered, for its length."""
    said = Counter(said)

    def entry(number: int) -> tuple[float, int]:
        words = sentences[number].words
        return -salience.gain(grams_of(words), said) / (len(words) + _SENTENCE_COST), number

    waiting = sorted(map(entry, range(len(sentences))))
    while waiting:
        # Gains only shrink, so a sentence that still leads after an update needs no comparison with the rest.
        fresh = entry(heapq.heappop(waiting)[1])
        if waiting and fresh > waiting[0]:
            heapq.heappush(waiting, fresh)
        else:
            said.update(grams_of(sentences[fresh[1]].words))
            yield sentences[fresh[1]]


def in_order(sentences: Iterable[Sentence]) -> list[Sentence]:
    return sorted(sentences, key=lambda sentence: sentence.number)


def fill_window(
    sentences: Sequence[Sentence],
    sizes: Sequence[int],
    window: int,
    salience: Salience,
    said: Counter[Gram] | None = None,
) -> list[Sentence]:
    """All the sentences if they fit. Otherwise the most salient that do, in their order."""
    if sum(sizes) <= window:
        return list(sentences)
    size_of, misses = dict(zip(sentences, sizes, strict=True)), 0
    chosen: list[Sentence] = []
    for sentence in by_new_salience(sentences, salience, said):
        if size_of[sentence] <= window or not chosen:
            chosen.append(sentence)
            window -= size_of[sentence]
        elif (misses := misses + 1) > _MOST_MISFITS:
            break
    return in_order(chosen)
