"""The salience head of one of our networks, as a `Scorer`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gistill.models.inputs import Example, cues_of, vocabulary_ids
from gistill.runtime.cores import in_threads
from gistill.runtime.engine import Engine
from gistill.text import chinese
from gistill.text.vocabulary import Vocabulary

_WINDOWS = 2  # Whole news stories weigh better than halves, though the head never saw one so long.


def as_known(keys: Sequence[str], vocabulary: Vocabulary) -> list[str]:
    """A model that learned from Simplified characters reads Traditional ones as those."""
    rank, unknown = vocabulary.index.get, len(vocabulary)
    is_simplified = vocabulary.script == "Chinese" and rank("为", unknown) < rank("為", unknown)
    return list(map(chinese.simplified, keys) if is_simplified else keys)


@dataclass(frozen=True)
class NetworkScorer:
    vocabulary: Vocabulary
    engine: Engine
    window: int

    @property
    def passage_tokens(self) -> int:
        return _WINDOWS * self.window

    def chances(self, keys: Sequence[str], passages: Sequence[np.ndarray]) -> list[np.ndarray]:
        in_use = keys[: max((passage.max(initial=0) for passage in passages), default=0) + 1]
        numbers = Example.of(self.vocabulary, as_known(in_use, self.vocabulary)).source

        # One passage a call: in a batch, int8's scales would depend on the neighbours.
        def score(passage: np.ndarray) -> np.ndarray:
            words = numbers[passage]
            return self.engine.salience(vocabulary_ids(words, self.vocabulary)[None], cues_of(words)[None])[0]

        return in_threads(score, passages, self.engine.threads)
