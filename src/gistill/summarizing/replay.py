"""A written summary, replayed step by step through the network that wrote it."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from gistill.models.inputs import Example, output_ids, own_words
from gistill.runtime.batching import packed
from gistill.runtime.scorer import as_known
from gistill.runtime.search import replay
from gistill.runtime.writer import NetworkWriter
from gistill.summarizing.summary import Summary
from gistill.text.vocabulary import END, SPECIALS, UNKNOWN


class Token(NamedTuple):
    """A key that the model sees, and its characters. A token that is never printed, such as the end, has none."""

    key: str
    start: int = 0
    end: int = 0
    document: int = 0


@dataclass(frozen=True)
class Step:
    """One token of the summary. What the architecture lacks is None."""

    token: Token
    probability: float | None  # None for a word that the model can neither generate nor copy
    generating: float | None  # the copy gate: 0 copies, 1 generates
    attention: list[float] | None  # over the source of the step's pass
    high_attention: list[float] | None
    gist_size: float | None  # the remaining gist's norm, as a share of the document gist's
    gist_likeness: float | None  # their cosine


@dataclass(frozen=True)
class Pass:
    """As much of the window and of the summary as the network takes at once."""

    source: list[Token]
    steps: list[Step]


def passes_of(writer: NetworkWriter, documents: Sequence[str], summary: Summary) -> list[Pass]:
    parts = _window_parts(writer, documents, summary)
    return [_replay(writer, *pair) for pair in _pairs(writer, parts, summary.text)]


def _pieces(tokens: list[Token], size: int) -> list[list[Token]]:
    return [tokens[at : at + size] for at in range(0, len(tokens), size)]


def _window_parts(writer: NetworkWriter, documents: Sequence[str], summary: Summary) -> list[list[Token]]:
    """The window's tokens, in parts that the encoder can take."""
    size, sentences = writer.settings.model.source_tokens, []
    for document, start, end in summary.window:
        found = writer.tokenizer(documents[document][start:end])
        places = zip(found.keys, found.spans, strict=True)
        sentences += _pieces([Token(key, start + left, start + right, document) for key, (left, right) in places], size)
    parts = [[token for sentence in run for token in sentence] for run in packed(sentences, len, size)]
    # A source that was cut at the window was never seen past the cut, even inside a sentence.
    return parts if summary.read == 1 else [[token for part in parts for token in part][:size]]


def _pairs(writer: NetworkWriter, parts: list[list[Token]], summary: str) -> Iterator[tuple[list[Token], list[Token]]]:
    """Stretches of the summary that the decoder can take, each with the part of the window that it draws on most."""
    keys, size = writer.tokenizer.keys, writer.settings.model.target_tokens
    offered = [_grams([token.key for token in part]) for part in parts]

    def home(line: re.Match[str]) -> int:
        wanted = _grams(keys(line[0]))
        return max(range(len(parts)), key=lambda number: len(wanted & offered[number]))

    for number, lines in groupby(re.finditer(r"[^\n]+", summary), home):
        # Every line but the last is followed by a line token.
        for run in packed(list(lines), lambda line: len(keys(line[0])) + 1, size + 1):
            for target in _pieces(_target(writer, summary[run[0].start() : run[-1].end()], run[0].start()), size):
                yield parts[number], target


def _grams(keys: list[str]) -> set[object]:
    return {*keys, *pairwise(keys)}


def _target(writer: NetworkWriter, text: str, offset: int) -> list[Token]:
    """The text as a training target, which has tokens of its own for line ends and pauses."""
    printed, keys = writer.tokenizer(text), writer.tokenizer.summary_keys(text)
    target = [Token(key) for key in keys]
    for block in Indel.editops(keys, printed.keys).as_matching_blocks():
        for at, (start, end) in enumerate(printed.spans[block.b : block.b + block.size], block.a):
            target[at] = Token(keys[at], offset + start, offset + end)
    return target


def _replay(writer: NetworkWriter, source: list[Token], target: list[Token]) -> Pass:
    vocabulary, settings = writer.vocabulary, writer.settings.model
    keys, target_keys = (as_known([token.key for token in tokens], vocabulary) for tokens in (source, target))
    example = Example.of(vocabulary, keys, target_keys)
    written = output_ids(example.summary, own_words(example.source, vocabulary, settings.copying), vocabulary)
    ids = [*written.tolist(), END][: settings.target_tokens]
    replayed = replay(writer.engine, writer.engine.encode(writer.inputs([keys])), ids)
    steps = []
    for token, id_, step in zip([*target, Token(SPECIALS[END])], ids, replayed, strict=False):
        signals = {name: signal[0, 0].tolist() for name, signal in step.signals.items()}
        probability = None if id_ == UNKNOWN else float(np.exp(step.log_probs[0, 0, id_]))
        looks = map(signals.get, ("generating", "attention", "high_attention"))
        gist = _compared(signals["gist"], signals["whole_gist"]) if "gist" in signals else (None, None)
        steps.append(Step(token, probability, *looks, *gist))
    return Pass(source, steps)


def _compared(part: list[float], whole: list[float]) -> tuple[float, float]:
    """The ratio of two vectors' norms, and their cosine."""
    own, other = (max(math.hypot(*vector), 1e-12) for vector in (part, whole))
    return own / other, float(np.dot(part, whole)) / (own * other)
