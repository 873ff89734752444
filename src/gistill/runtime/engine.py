"""What it takes to run a network. Exported graphs and live torch modules both meet this."""

from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from gistill.models.inputs import Inputs


class Selectable(Protocol):
    """An engine's own arrays, which share their first axis."""

    def select(self, rows: np.ndarray) -> Self: ...


class Encoding(NamedTuple):
    documents: int
    memory: Selectable  # a row for each document; its beams share it
    state: Selectable  # the decoder's first


class Step(NamedTuple):
    log_probs: np.ndarray  # [documents, beams, generated + own words]; the caller may change it
    state: Selectable  # a row for each beam of each document
    # Those that the architecture has, [documents, beams, ...]: generating, attention, high_attention, gist, whole_gist
    signals: dict[str, np.ndarray]


class Engine(Protocol):
    threads: int  # how many calls are worth making at once

    def salience(self, source: np.ndarray, cues: np.ndarray) -> np.ndarray:
        """The chances [batch, source, 3] that a summary has each token, has it twice, and has its bigram."""

    def encode(self, inputs: Inputs) -> Encoding: ...

    def step(self, memory: Any, state: Any, tokens: np.ndarray) -> Step:
        """Predict what follows the output ids `tokens` [documents, beams]."""
