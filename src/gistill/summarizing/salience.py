"""How likely a summary is to use each word and bigram of a source, and what that makes a text worth."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gistill.summarizing.words import Words, bigram_codes
from gistill.text.roots import root_of

# Without this, a two-word heading would beat every sentence on salience per word.
_SENTENCE_COST = 12
_BIGRAM_WEIGHT = 0.3
_FIRST_DRAFT, _IF_ALL_AGREE = 3, 0.6  # its votes beside another's; the chance of a word that every draft has
_MOST_AGAIN = 1 - 1e-6
_FOCUS_SENTENCES, _LEAST_POWER, _MOST_POWER = 30, 0.15, 0.7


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
        start, end = self.edges[text], self.edges[text + 1]
        return float(self.matches[start:end].dot(unsaid.take(self.grams[start:end])))

    def after(self, text: int, unsaid: np.ndarray) -> np.ndarray:
        """What is still unsaid once this text is said too."""
        self.say(text, left := unsaid.copy())
        return left

    def say(self, text: int, unsaid: np.ndarray) -> None:
        """The same in place."""
        own = slice(*self.edges[text : text + 2])
        unsaid[self.grams[own]] *= self.fading[own]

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
    """A gram is a word, by its number in `words`, or past those a bigram, by its place there."""

    words: Words
    once: np.ndarray  # each gram's chance of being used; a bigram's is scaled down
    again: np.ndarray  # and of each further use, given the one before
    relevance: np.ndarray  # of each sentence of the story to the focus, the best having 1; all do without a focus

    @classmethod
    def of(
        cls, words: Words, once: np.ndarray, again: np.ndarray, pairs: np.ndarray, relevance: np.ndarray | None = None
    ) -> "Salience":
        """From the chances of the words, of their further uses, and of the bigrams."""
        once = np.concatenate([once, _BIGRAM_WEIGHT * pairs], dtype=float)
        again = np.concatenate([np.minimum(again, _MOST_AGAIN), np.zeros_like(pairs)], dtype=float)
        return cls(words, once, again, np.ones(len(words.sizes)) if relevance is None else relevance)

    def heeding(self, drafts: Sequence[Sequence[str]], weight: float) -> "Salience":
        """With a gram's chance moved towards its use in a writer's drafts, given as words. The first counts most."""
        offers, said = self.offers(drafts), np.zeros_like(self.once)
        votes = np.ones(len(drafts))
        votes[0] = _FIRST_DRAFT
        np.add.at(said, offers.grams, (votes / votes.sum()).repeat(np.diff(offers.edges)))
        said[len(self.words.numbering) :] *= _BIGRAM_WEIGHT
        return replace(self, once=(1 - weight) * self.once + weight * _IF_ALL_AGREE * said)

    @property
    def standing(self) -> np.ndarray:
        """What each sentence's gain is multiplied by. In a long text much is on the topic without naming it."""
        return self.relevance ** min(max(_FOCUS_SENTENCES / len(self.relevance), _LEAST_POWER), _MOST_POWER)

    @cached_property
    def nothing_said(self) -> np.ndarray:
        return np.ones_like(self.once)

    def share_of(self, unsaid: np.ndarray) -> float:
        """How much of all that is worth saying is left."""
        return float(self.once @ unsaid / self.once.sum())

    @cached_property
    def story(self) -> Offers:
        """What each sentence of the source's story offers."""
        return self._offers(self.words.tokens, self.words.pairs, self.words.owners, self.words.sizes)

    def offers(self, texts: Sequence[Sequence[str]]) -> Offers:
        """Of any texts, each given as its words."""
        numbering, bigrams = self.words.numbering, self.words.bigrams
        tokens = np.array([numbering.get(root_of(word), -1) for text in texts for word in text], np.int64)
        sizes = np.array([len(text) for text in texts], np.int64)
        owners, codes = np.arange(len(sizes)).repeat(sizes), bigram_codes(tokens[:-1], tokens[1:])
        pairs = bigrams.searchsorted(codes).clip(max=len(bigrams) - 1)
        pairs[(bigrams[pairs] != codes) | (owners[:-1] != owners[1:])] = -1
        return self._offers(tokens, pairs, owners, sizes)

    def _offers(self, tokens: np.ndarray, pairs: np.ndarray, owners: np.ndarray, sizes: np.ndarray) -> Offers:
        """A word or a bigram that the source lacks is -1."""
        count = len(self.once)
        firsts = owners * count
        uses = (firsts + tokens)[tokens >= 0], (firsts[: len(pairs)] + len(self.words.numbering) + pairs)[pairs >= 0]
        entries, times = np.unique(np.concatenate(uses), return_counts=True)
        grams = entries % count
        again = self.again[grams]
        fading = np.where(times == 1, again, 0.0)
        fading[times > 1] = again[times > 1] ** times[times > 1]
        edges = entries.searchsorted(np.arange(len(sizes) + 1) * count)
        return Offers(sizes.tolist(), edges.tolist(), grams, self.once[grams] * (1 - fading) / (1 - again), fading)


def expected_rouge(gain: float, words: int, usual_words: float) -> float:
    """ROUGE-1 plus a part of ROUGE-2, as F1 against a summary of the usual length."""
    return 2 * gain / (words + usual_words)
