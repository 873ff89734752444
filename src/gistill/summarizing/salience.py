"""How likely a summary is to use each word and bigram of a source, and what that makes a text worth."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

# Without this, a two-word heading would beat every sentence on salience per word.
_SENTENCE_COST = 12


@dataclass(frozen=True, eq=False)
class Offers:
    """What each of several texts would say. It has an entry for each distinct gram of each text.

    `unsaid` is the share of each gram's chance that earlier texts have left: 1 at first, and less with each use.
    """

    sizes: list[int]  # each text's words
    edges: list[int]  # where each text's entries start
    grams: np.ndarray
    matches: np.ndarray  # with a good summary, that the text's uses of the gram are expected to bring
    fading: np.ndarray  # the share of the gram's chance that these uses leave

    def gains(self, unsaid: np.ndarray) -> np.ndarray:
        """The matches that each text is expected to add."""
        return np.diff(np.append(0.0, (self.matches * unsaid[self.grams]).cumsum())[self.edges])

    def gain(self, text: int, unsaid: np.ndarray) -> float:
        own = slice(*self.edges[text : text + 2])
        return float(self.matches[own] @ unsaid[self.grams[own]])

    def after(self, text: int, unsaid: np.ndarray) -> np.ndarray:
        """What is still unsaid once this text is said too."""
        own, left = slice(*self.edges[text : text + 2]), unsaid.copy()
        left[self.grams[own]] *= self.fading[own]
        return left

    def by_new_salience(self, texts: Sequence[int], unsaid: np.ndarray) -> Iterator[int]:
        """Each next text is the one that adds the most salience not yet covered, for its length."""
        gains = self.gains(unsaid).tolist()
        waiting = sorted((-gains[text] / (self.sizes[text] + _SENTENCE_COST), text) for text in texts)
        while waiting:
            # Gains only shrink, so a text that still leads after an update needs no comparison with the rest.
            _, text = heapq.heappop(waiting)
            fresh = -self.gain(text, unsaid) / (self.sizes[text] + _SENTENCE_COST), text
            if waiting and fresh > waiting[0]:
                heapq.heappush(waiting, fresh)
            else:
                yield text
                unsaid = self.after(text, unsaid)


@dataclass(frozen=True, eq=False)
class Salience:
    """A gram is a word, by its number in the source, or past those a bigram, by its place in `bigrams`."""

    numbering: dict[str, int]
    bigrams: np.ndarray  # sorted, as `bigram_codes` gives them
    once: np.ndarray  # each gram's chance of being used
    again: np.ndarray  # and of each further use, given the one before

    @cached_property
    def nothing_said(self) -> np.ndarray:
        return np.ones_like(self.once)

    @property
    def expected_words(self) -> float:
        """How many words a good summary is expected to share with the source."""
        return float((self.once * (1 + self.again))[: len(self.numbering)].sum())

    def share_of(self, unsaid: np.ndarray) -> float:
        """How much of all that is worth saying is left."""
        return float(self.once @ unsaid / self.once.sum())

    def offers(self, texts: Sequence[Sequence[str]]) -> Offers:
        """Of any texts, each given as its words."""
        words = np.array([self.numbering.get(word, -1) for text in texts for word in text], np.int64)
        return self.offers_of_numbers(words, np.array([len(text) for text in texts], np.int64))

    def offers_of_numbers(self, words: np.ndarray, sizes: np.ndarray) -> Offers:
        """Of texts of these sizes, laid end to end. A word that the source lacks is -1."""
        count, owners, codes = len(self.once), np.repeat(np.arange(len(sizes)), sizes), bigram_codes(words)
        places = np.searchsorted(self.bigrams, codes)
        is_bigram = (np.append(self.bigrams, -2)[places] == codes) & (owners[:-1] == owners[1:])
        uses = (owners * count + words)[words >= 0], (owners[1:] * count + len(self.numbering) + places)[is_bigram]
        entries, times = np.unique(np.concatenate(uses), return_counts=True)
        grams = entries % count
        again = self.again[grams]
        fading = again**times
        edges = np.searchsorted(entries, np.arange(len(sizes) + 1) * count)
        return Offers(sizes.tolist(), edges.tolist(), grams, self.once[grams] * (1 - fading) / (1 - again), fading)


def bigram_codes(words: np.ndarray) -> np.ndarray:
    """One number for each pair of neighbours; -1 or far below, if one of them is -1."""
    return words[:-1] << 32 | words[1:]


def expected_rouge(gain: float, words: int, usual_words: float) -> float:
    """ROUGE-1 plus half of ROUGE-2, as F1 against a summary of the usual length."""
    return 2 * gain / (words + usual_words)
