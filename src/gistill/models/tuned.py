"""GIGN's pointer, coverage and remaining gist on a pretrained T5. It keeps the contract of `Network`.

Untrained, it writes exactly what the base writes: the gist's say starts at zero, and the pointer starts shut.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from gistill.models import t5
from gistill.models.batch import Sources
from gistill.models.decoder import AdditiveAttention, Decoded
from gistill.models.encoders import Encoded
from gistill.models.gist import GistPool, RunningPool
from gistill.models.network import Forced, Step
from gistill.models.output import mix_all, mix_targets
from gistill.models.rows import Rows
from gistill.models.trail import extend_trail, trail_of_each_step
from gistill.settings import Settings
from gistill.text.vocabulary import PAD, START, UNKNOWN

_GENERATING_AT_FIRST = 1.5  # the gate's logit: the pointer gets a fifth, which is enough for it to learn from


@dataclass(frozen=True)
class Pointed(Rows):
    """What the pointer knows of each place in the source."""

    keys: Tensor  # [batch, source, width]
    ids: Tensor  # [batch, source] the base's ids
    shares: Tensor  # [batch, source] the log of one over the number of places with the same token


@dataclass(frozen=True)
class TunedMemory(Rows):
    """An encoded batch, one row a document. Beams share it."""

    source: Encoded
    attended: tuple[t5.Attended, ...]
    pointed: Pointed | None
    copies: Tensor  # [batch, source]
    own_words: Tensor  # [batch, own] the pieces that the base does not know
    salience: None = None


@dataclass(frozen=True)
class TunedState(Rows):
    """One row for each beam of each document."""

    past: tuple[t5.Attended, ...]
    written: RunningPool | None
    covered: Tensor | None  # [rows, source] the sum of the pointer's earlier attention
    trail: Tensor | None  # [rows, source]


class Pointer(nn.Module):
    """Eq. 9 and 11. Its attention starts from the base's own liking for each of the source's tokens."""

    opened: Tensor  # from 0 to 1, how much of its gate's wish to copy is granted; training opens it

    def __init__(self, size: int, query_size: int, settings: Settings) -> None:
        super().__init__()
        self.attention = AdditiveAttention(size, query_size, settings.model)
        self.liking = nn.Parameter(torch.ones(1))
        self.gate = nn.Linear(query_size + size, 1)
        nn.init.zeros_(self.gate.weight)
        nn.init.constant_(self.gate.bias, _GENERATING_AT_FIRST)
        self.register_buffer("opened", torch.zeros(1))

    def read(self, batch: Sources, states: Tensor) -> Pointed:
        repeats = (batch.copies[:, :, None] == batch.copies[:, None]).float().sum(2)
        return Pointed(self.attention.keys(states), batch.source, -repeats.log())

    def prior(self, pointed: Pointed, logits: Tensor) -> Tensor:
        """From the base's logits [batch, n, source] for each place's token."""
        return self.liking * logits.float() + pointed.shares[:, None]

    def generating(self, query: Tensor, attention: Tensor, states: Tensor) -> Tensor:
        """p_gen [batch, n]."""
        copying = (-self.gate(torch.cat([query, attention @ states], dim=2))[..., 0].float()).sigmoid()
        return 1 - self.opened * copying


class TunedNetwork(t5.Frozen):
    embedding: Tensor

    def __init__(self, settings: Settings, weights: t5.Weights) -> None:
        super().__init__({"embedding": weights["embedding"]})
        self.settings = model = settings.model
        self.generated, size = self.embedding.shape
        self.encoder = t5.Encoder(t5.under(weights, "encoder."), settings.base.rank, settings.base.frozen)
        self.decoder = t5.Decoder(t5.under(weights, "decoder."), settings.base.rank)
        self.head = t5.Head(weights["head.weight"])
        guided = model.gist != "off"
        self.gist = GistPool(size, model.gist_size, model.gist_heads) if guided else None
        self.written = GistPool(size, model.gist_size, model.gist_heads) if model.gist == "remaining" else None
        self.guide = nn.Parameter(torch.zeros(size, model.gist_size)) if guided else None
        self.pointer = Pointer(size, size + guided * model.gist_size, settings) if model.copying else None

    @property
    def device(self) -> torch.device:
        return self.embedding.device

    def expose_base(self) -> None:
        for module in self.modules():
            if isinstance(module, t5.Frozen):
                module.expose()

    def open_pointer(self, share: float) -> None:
        if self.pointer:
            self.pointer.opened.clamp_(min=share)

    def encode(self, batch: Sources) -> TunedMemory:
        mask = batch.source != PAD
        states = self.encoder(F.embedding(batch.source, self.embedding), mask)
        source = Encoded(states, mask, states[:, 0], gist=self.gist(states, mask) if self.gist else None)
        pointed = self.pointer.read(batch, states) if self.pointer else None
        return TunedMemory(source, self.decoder.read(states), pointed, batch.copies, batch.own_words)

    def start(self, memory: TunedMemory) -> TunedState:
        zeros = torch.zeros_like(memory.copies, dtype=torch.float)
        return TunedState(
            tuple(attended.map(lambda tensor: tensor[:, :, :0]) for attended in memory.attended),
            self.written.empty(zeros.shape[0]) if self.written else None,
            zeros if self.settings.coverage else None,
            zeros.int() if self.settings.trail else None,
        )

    def _embed(self, tokens: Tensor) -> Tensor:
        return F.embedding(torch.where(tokens < self.generated, tokens, UNKNOWN), self.embedding)

    def _guided(self, source: Encoded, states: Tensor, written: Tensor | None) -> tuple[Tensor, Tensor]:
        """What the next token is predicted from (Eq. 10), and the pointer's query [s_t; remaining gist] (Eq. 8)."""
        if self.guide is None or source.gist is None:
            return states, states
        gist = source.gist[:, None].expand(-1, states.shape[1], -1)
        if written is not None:
            gist = gist - written.view_as(gist)
        return states + F.linear(gist, self.guide), torch.cat([states, gist], dim=2)

    def step(self, memory: TunedMemory, state: TunedState, tokens: Tensor) -> Step:
        """Predict what follows the output ids `tokens` [batch, beams]."""
        source = memory.source
        states, past = self.decoder.step(self._embed(tokens), memory.attended, source.mask, state.past)
        written = pool = None
        if self.written and state.written:
            written, pool = self.written.read(state.written), self.written.advance(state.written, states.flatten(0, 1))
        features, query = self._guided(source, states, written)
        logits = self.head(features).float()
        if not (self.pointer and memory.pointed):
            return Step(logits.log_softmax(2), TunedState(past, pool, None, None), {})

        trail = covered = None
        if state.trail is not None:
            trail = extend_trail(state.trail.view(*tokens.shape, -1), memory.copies, tokens)
        if state.covered is not None:
            covered = state.covered.view(*tokens.shape, -1)
        places = memory.pointed.ids[:, None].expand(-1, tokens.shape[1], -1)
        prior = self.pointer.prior(memory.pointed, logits.gather(2, places))
        attention = self.pointer.attention(memory.pointed.keys, source.mask, query, trail, covered, prior)
        generating = self.pointer.generating(query, attention, source.states)
        log_probs = mix_all(logits.log_softmax(2), generating, attention, memory.copies, memory.own_words)
        covered = None if covered is None else (covered + attention).flatten(0, 1)
        return Step(log_probs, TunedState(past, pool, covered, None if trail is None else trail.flatten(0, 1)), {})

    def teacher_force(self, memory: TunedMemory, target: Tensor, mask: Tensor | None = None) -> Forced:
        """What `step` would give for the output ids `target` [batch, target] alone; `mask` is True at real steps."""
        source, previous = memory.source, F.pad(target[:, :-1], (1, 0), value=START)
        mask = target != PAD if mask is None else mask
        states = self.decoder.teacher_force(self._embed(previous), memory.attended, source.mask)
        features, query = self._guided(source, states, self.written.before_each(states) if self.written else None)

        # Padding is never projected onto the vocabulary, and bfloat16 is widened only for the targets.
        wanted, all_words = target[mask], self.head(features[mask]).log_softmax(1)
        known = wanted.clamp(max=self.generated - 1)
        log_probs, uniform = all_words.gather(1, known[:, None])[:, 0].float(), all_words.mean(1).float()
        attention = generating = None
        if self.pointer and memory.pointed:
            trail = trail_of_each_step(memory.copies, previous) if self.settings.trail else None
            prior = self.pointer.prior(memory.pointed, features @ self.head.weight[memory.pointed.ids].mT)
            attention = self.pointer.attention.scan(memory.pointed.keys, source.mask, query, trail, mask.sum(1), prior)
            generating = self.pointer.generating(query, attention, source.states)
            log_probs = mix_targets(
                log_probs.exp() * (known == wanted), generating, attention, memory.copies, target, mask
            )
        decoded = Decoded(features, attention, summary_gist=self.written(states, mask) if self.written else None)
        zeros = torch.zeros_like(target, dtype=torch.float)
        return Forced(zeros.masked_scatter(mask, log_probs), zeros.masked_scatter(mask, uniform), decoded, generating)
