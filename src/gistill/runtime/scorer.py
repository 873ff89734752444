"""The salience head of one of our networks, as a `Scorer`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gistill.models.inputs import Example, cues_of, vocabulary_ids
from gistill.runtime.cores import in_threads
from gistill.runtime.engine import Engine
from gistill.text.vocabulary import Vocabulary

_WINDOWS = 2  # Whole news stories weigh better than halves, though the head never saw one so long.


@dataclass(frozen=True)
class NetworkScorer:
    vocabulary: Vocabulary
    engine: Engine
    window: int

    @property
    def passage_tokens(self) -> int:
        return _WINDOWS * self.window

    def chances(self, keys: Sequence[str], passages: Sequence[np.ndarray]) -> list[np.ndarray]:
        numbers = Example.of(self.vocabulary, keys).source

        # One passage a call: in a batch, int8's scales would depend on the neighbours.
        def score(passage: np.ndarray) -> np.ndarray:
            words = numbers[passage]
            return self.engine.salience(vocabulary_ids(words, self.vocabulary)[None], cues_of(words)[None])[0]

        return in_threads(score, passages, self.engine.threads)
