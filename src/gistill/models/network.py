"""One contract for every architecture: `encode`, then `step` by step or `teacher_force` all at once."""

from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from gistill.models.batch import Sources
from gistill.models.decoder import Decoded, Decoder
from gistill.models.encoders import Encoded, MultiLevelEncoder, RecurrentEncoder, TransformerEncoder
from gistill.models.gign_decoder import GignDecoder
from gistill.models.gist import GistPool
from gistill.models.gru_decoder import GruDecoder
from gistill.models.inputs import CUES
from gistill.models.output import Output
from gistill.models.rows import Rows
from gistill.models.salience import SalienceHead
from gistill.models.trail import TrailReader, extend_trail, trail_of_each_step
from gistill.models.transformer_decoder import TransformerDecoder
from gistill.settings import ModelSettings
from gistill.text.vocabulary import PAD, START, UNKNOWN, Vocabulary

ENCODERS = {
    "lstm": RecurrentEncoder,
    "gru": RecurrentEncoder,
    "multi-level": MultiLevelEncoder,
    "transformer": TransformerEncoder,
}
DECODERS = {
    "gign": GignDecoder,
    "plain": GruDecoder,
    "attention": GruDecoder,
    "joint": GruDecoder,
    "transformer": TransformerDecoder,
}
EMBEDDING_SCALE = 0.3


@dataclass(frozen=True)
class Memory(Rows):
    """An encoded batch, one row a document. Beams share it."""

    source: Encoded
    keys: Tensor | None
    copies: Tensor  # [batch, source]
    own_words: Tensor  # [batch, own]
    salience: Tensor | None  # [batch, source, 3] logits


@dataclass(frozen=True)
class State(Rows):
    """One row for each beam of each document."""

    decoder: Rows
    trail: Tensor | None  # [rows, source]


@dataclass(frozen=True)
class Step:
    log_probs: Tensor  # [batch, beams, generated + own words]
    state: Rows
    signals: dict[str, Tensor]  # the copy gate, attention and gist, for whoever wants a trace


@dataclass(frozen=True)
class Forced:
    """A teacher-forced pass. Everything per step is zero at padding."""

    log_probs: Tensor  # [batch, target]
    uniform: Tensor  # [batch, target] the label-smoothing term
    decoded: Decoded
    generating: Tensor | None  # [batch, target]


class Network(nn.Module):
    def __init__(self, settings: ModelSettings, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.settings, self.generated = settings, vocabulary.generated
        size = 2 * settings.encoder_hidden
        self.embedding = nn.Embedding(len(vocabulary), settings.embedding)
        nn.init.normal_(self.embedding.weight, std=EMBEDDING_SCALE)
        self.cues = nn.Parameter(torch.randn(CUES, settings.embedding) * 0.1) if settings.cues else None
        self.encoder = ENCODERS[settings.encoder](settings)
        needs_gist = settings.gist != "off" or settings.salience
        self.gist = GistPool(size, settings.gist_size, settings.gist_heads) if needs_gist else None
        self.salience = SalienceHead(size, settings.gist_size) if settings.salience else None
        self.trail = TrailReader(size, settings.embedding) if settings.trail else None
        self.decoder: Decoder = DECODERS[settings.decoder](settings)
        self.output = Output(self.decoder.feature_size, vocabulary.generated, settings)
        if settings.tied and settings.encoder == settings.decoder == "transformer":
            self._pass_words_through()

    def _pass_words_through(self) -> None:
        """Start so that the word attended to is the word predicted, as a small corpus cannot teach it word by word."""
        network: Any = self
        path = [network.encoder.input[0].weight, network.decoder.input[0].weight, network.output.narrow.weight]
        for block in network.decoder.blocks:
            path += [block.cross.keys_and_values.weight.chunk(2)[1], block.cross.output.weight]
        for matrix in path:
            nn.init.eye_(matrix.detach())

    @property
    def device(self) -> torch.device:
        return self.embedding.weight.device

    def _embed(self, ids: Tensor) -> Tensor:
        """ids [batch, length]. Training hides whole words, and features of a whole row: far fewer random numbers."""
        if self.training and self.settings.word_dropout:
            ids = ids.masked_fill(torch.rand(ids.shape, device=ids.device) < self.settings.word_dropout, UNKNOWN)
        embedded = self.embedding(ids)
        if self.training and self.settings.dropout:
            return embedded * F.dropout(torch.ones_like(embedded[:, :1]), self.settings.dropout)
        return embedded

    def _read(self, ids: Tensor, cues: Tensor) -> tuple[Encoded, Tensor | None]:
        """The encoded source, and the salience head's logits."""
        embedded = self._embed(ids)
        if self.cues is not None:
            active = embedded.new_zeros(*ids.shape, CUES).scatter_(2, cues, 1.0)
            embedded = embedded + active @ self.cues
        source = self.encoder(embedded, ids != PAD)
        if self.gist:
            source = replace(source, gist=self.gist(source.states, source.mask))
        return source, self.salience(source.states, source.gist) if self.salience else None

    def chances(self, ids: Tensor, cues: Tensor) -> Tensor:
        """[batch, source, 3] that a summary has each token, has it twice, and has its bigram."""
        _, logits = self._read(ids, cues)
        assert logits is not None, "this network has no salience head"
        return logits.sigmoid()

    def encode(self, batch: Sources) -> Memory:
        source, salience = self._read(batch.source, batch.cues)
        return Memory(source, self.decoder.keys(source), batch.copies, batch.own_words, salience)

    def start(self, memory: Memory) -> State:
        trail = torch.zeros_like(memory.copies, dtype=torch.int32) if self.trail else None
        return State(self.decoder.start(memory.source), trail)

    def _inputs(self, memory: Memory, tokens: Tensor, trail: Tensor | None) -> Tensor:
        """Embed output ids [batch, n]; a copied word is read as the vocabulary knows it."""
        own = F.pad(memory.own_words, (0, 1)).gather(1, (tokens - self.generated).clamp(min=0))
        inputs = self._embed(torch.where(tokens < self.generated, tokens, own))
        return inputs + self.trail(trail, memory.source.states) if self.trail else inputs

    def step(self, memory: Memory, state: State, tokens: Tensor) -> Step:
        """Predict what follows the output ids `tokens` [batch, beams]."""
        trail = None
        if state.trail is not None:
            trail = extend_trail(state.trail.view(*tokens.shape, -1), memory.copies, tokens)
        inputs = self._inputs(memory, tokens, trail)
        decoded, decoder_state = self.decoder.step(memory.source, memory.keys, state.decoder, inputs, trail)
        generating = self.output.generating(decoded.features, inputs)
        log_probs = self.output.all_words(
            self.embedding.weight, decoded.features, generating, decoded.attention, memory.copies, memory.own_words
        )
        signals = {"generating": generating, "attention": decoded.attention, "high_attention": decoded.high_attention}
        if self.settings.gist == "remaining" and memory.source.gist is not None:
            signals |= {"gist": decoded.gist, "whole_gist": memory.source.gist[:, None]}
        state = State(decoder_state, None if trail is None else trail.flatten(0, 1))
        return Step(log_probs, state, {name: signal for name, signal in signals.items() if signal is not None})

    def teacher_force(self, memory: Memory, target: Tensor, mask: Tensor | None = None) -> Forced:
        """What `step` would give for the output ids `target` [batch, target] alone.

        `mask` is True at real steps; by default, at all but padding.
        """
        previous = F.pad(target[:, :-1], (1, 0), value=START)
        mask = target != PAD if mask is None else mask
        trail = trail_of_each_step(memory.copies, previous) if self.trail else None
        inputs = self._inputs(memory, previous, trail)
        decoded = self.decoder.teacher_force(memory.source, memory.keys, inputs, trail, mask)
        generating = self.output.generating(decoded.features, inputs)
        log_probs, uniform = self.output.targets_only(
            self.embedding.weight, decoded.features, generating, decoded.attention, memory.copies, target, mask
        )
        return Forced(log_probs, uniform, decoded, generating)
