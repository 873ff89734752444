"""Why a summary says what it says: the kept summary, replayed through the network that wrote it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

import regex
import torch
from rapidfuzz.distance import Indel
from torch import Tensor

from gistill.models.batch import Example, collate
from gistill.models.folder import Model
from gistill.settings import ModelSettings
from gistill.summarizing.batching import runs
from gistill.summarizing.own_writer import OwnWriter
from gistill.summarizing.source import Source
from gistill.summarizing.summarizer import Summarizer
from gistill.summarizing.summary import Summary
from gistill.text.scripts import script_of
from gistill.text.vocabulary import END, SPECIALS, UNKNOWN

Author = Literal["own", "hub", "extractive", "unchanged"]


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


@dataclass(frozen=True)
class Trace:
    documents: Sequence[str]
    summary: Summary
    model: str
    author: Author
    script: str | None
    sentences: int  # in the source
    settings: ModelSettings | None  # of the network that was replayed
    passes: list[Pass]


def trace(summarizer: Summarizer, documents: Sequence[str], summary: Summary, extractive: bool = False) -> Trace:
    """Explain the summary that `summarizer` made of the documents."""
    source = Source(documents)
    author: Author = "extractive" if summary.window else "unchanged"
    settings, passes = None, []
    if summary.window and not extractive:
        author, writer = "hub", summarizer.writer_for(summarizer.script_for(source.text))
        if isinstance(writer, OwnWriter):
            author, settings = "own", writer.model.settings.model
            parts = _window_parts(writer.model, documents, summary)
            passes = [_replay(writer.model, *pair) for pair in _pairs(writer.model, parts, summary.text)]
    script = script_of(source.text)
    return Trace(documents, summary, summarizer.name, author, script, len(source.sentences), settings, passes)


def _pieces(tokens: list[Token], size: int) -> list[list[Token]]:
    return [tokens[at : at + size] for at in range(0, len(tokens), size)]


def _window_parts(model: Model, documents: Sequence[str], summary: Summary) -> list[list[Token]]:
    """The window's tokens, in parts that the encoder can take."""
    size, sentences = model.settings.model.source_tokens, []
    for document, start, end in summary.window:
        found = model.tokenizer(documents[document][start:end])
        places = zip(found.keys, found.spans, strict=True)
        sentences += _pieces([Token(key, start + left, start + right, document) for key, (left, right) in places], size)
    parts = [[token for sentence in run for token in sentence] for run in runs(sentences, len, size)]
    # A source that was cut at the window was never seen past the cut, even inside a sentence.
    return parts if summary.read == 1 else [[token for part in parts for token in part][:size]]


def _pairs(model: Model, parts: list[list[Token]], summary: str) -> Iterator[tuple[list[Token], list[Token]]]:
    """Stretches of the summary that the decoder can take, each with the part of the window that it draws on most."""
    keys, size = model.tokenizer.keys, model.settings.model.target_tokens
    offered = [_grams([token.key for token in part]) for part in parts]

    def home(line: regex.Match[str]) -> int:
        wanted = _grams(keys(line[0]))
        return max(range(len(parts)), key=lambda number: len(wanted & offered[number]))

    for number, lines in groupby(regex.finditer(r"[^\n]+", summary), home):
        # Every line but the last is followed by a line token.
        for run in runs(list(lines), lambda line: len(keys(line[0])) + 1, size + 1):
            for target in _pieces(_target(model, summary[run[0].start() : run[-1].end()], run[0].start()), size):
                yield parts[number], target


def _grams(keys: list[str]) -> set[object]:
    return {*keys, *pairwise(keys)}


def _target(model: Model, text: str, offset: int) -> list[Token]:
    """The text as a training target, which has tokens of its own for line ends and pauses."""
    printed, keys = model.tokenizer(text), model.tokenizer.summary_keys(text)
    target = [Token(key) for key in keys]
    for block in Indel.editops(keys, printed.keys).as_matching_blocks():
        for at, (start, end) in enumerate(printed.spans[block.b : block.b + block.size], block.a):
            target[at] = Token(keys[at], offset + start, offset + end)
    return target


@torch.no_grad()
def _replay(model: Model, source: list[Token], target: list[Token]) -> Pass:
    network = model.network
    example = Example.of(model.vocabulary, [token.key for token in source], [token.key for token in target])
    batch = collate([example], model.vocabulary, model.settings.model).to(network.device)
    memory = network.encode(batch)
    forced = network.teacher_force(memory, batch.target)
    decoded, ids = forced.decoded, batch.target[0].tolist()
    size = likeness = None
    if model.settings.model.gist == "remaining" and decoded.gist is not None and memory.source.gist is not None:
        whole = memory.source.gist[:, None]
        size = decoded.gist.norm(dim=2) / whole.norm(dim=2).clamp(min=1e-12)
        likeness = torch.cosine_similarity(decoded.gist, whole, dim=2)

    def by_step(values: Tensor | None) -> list:
        return [None] * len(ids) if values is None else values[0].tolist()

    tokens = [*target, Token(SPECIALS[END])][: len(ids)]
    chances = [None if id_ == UNKNOWN else p for id_, p in zip(ids, by_step(forced.log_probs.exp()), strict=True)]
    measures = map(by_step, (forced.generating, decoded.attention, decoded.high_attention, size, likeness))
    return Pass(source, [Step(*values) for values in zip(tokens, chances, *measures, strict=True)])
