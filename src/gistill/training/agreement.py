"""Whether graphs give their network's numbers at sizes that were not traced: a tracer can take one for a constant."""

import numpy as np

from gistill.models.inputs import Inputs
from gistill.runtime.engine import Engine
from gistill.runtime.live import LiveEngine, Model
from gistill.text.vocabulary import LINE, START

_LENGTHS = ([1], [29, 2, 17, 1, 23, 6])  # of the sources in each batch
_BEAMS = (1, 3, 3)  # at each step
_ROUNDING, _INT8_ROUNDING = 2e-3, 0.04


def check_steps(engine: Engine, model: Model) -> None:
    """The encoder and the decoder, driven as a search drives them."""
    engines, draw = (engine, LiveEngine(model.network)), np.random.default_rng(0)
    for inputs in _batches(model):
        count, width = len(inputs.source), 1
        encodings = [each.encode(inputs) for each in engines]
        states = [encoding.state for encoding in encodings]
        for number, beams in enumerate(_BEAMS):
            parents = np.arange(count)[:, None] * width + draw.integers(width, size=(count, beams))
            tokens = inputs.copies[:, draw.integers(inputs.copies.shape[1], size=beams)]
            found, expected = steps = [
                each.step(encoding.memory, state.select(parents.ravel()), tokens if number else tokens * 0 + START)
                for each, encoding, state in zip(engines, encodings, states, strict=True)
            ]
            states, width = [step.state for step in steps], beams
            _compare("log-probabilities", found.log_probs, expected.log_probs, _ROUNDING)
            for name, signal in expected.signals.items():
                _compare(name, found.signals[name], signal, _ROUNDING)


def check_scorer(engine: Engine, model: Model, int8: bool) -> None:
    for inputs in _batches(model):
        found, expected = (each.salience(inputs.source, inputs.cues) for each in (engine, LiveEngine(model.network)))
        _compare("salience", found, expected, _INT8_ROUNDING if int8 else _ROUNDING)


def _batches(model: Model) -> list[Inputs]:
    """Of known and unknown words, some of which recur."""
    draw, vocabulary = np.random.default_rng(0), model.vocabulary
    words = np.append(draw.integers(LINE, len(vocabulary), size=12), len(vocabulary) + np.arange(3))
    return [
        Inputs.of([draw.choice(words, length) for length in lengths], vocabulary, model.settings.model.copying)
        for lengths in _LENGTHS
    ]


def _compare(name: str, found: np.ndarray, expected: np.ndarray, rounding: float) -> None:
    if found.shape != expected.shape or not np.allclose(found, expected, rtol=_ROUNDING, atol=rounding):
        raise ValueError(f"its graphs give other {name} than the network, perhaps as a size was traced as a constant")
