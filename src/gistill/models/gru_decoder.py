"""MLS's GRU decoder (Eq. 16-20). With one attention or none, it is that paper's recurrent baselines."""

from dataclasses import dataclass
from typing import cast

import torch
from torch import Tensor, nn

from gistill.kernels.reused import Reused
from gistill.models.decoder import AdditiveAttention, Decoded, Decoder
from gistill.models.dropout import Dropout
from gistill.models.encoders import Encoded
from gistill.models.rows import Rows
from gistill.settings import ModelSettings


@dataclass(frozen=True)
class GruState(Rows):
    hidden: Tensor  # [rows, layers, hidden]
    joint: Tensor  # [rows, hidden] G of the step before


@dataclass(frozen=True)
class _Reads:
    """The products that every step takes: with the decoder's weights, and with the encoder's states."""

    cells: list[tuple[Reused, Reused]]
    join: Reused
    shallow: Reused
    high: Reused | None = None
    bilinear: Reused | None = None
    high_scores: Reused | None = None


def _gru_step(given: Tensor, recurrent: Tensor, hidden: Tensor) -> Tensor:
    """What nn.GRUCell gives, from its projections [rows, 3 * hidden] of the input and of the state."""
    (given_gates, given_new), (gates, new) = (part.split(2 * hidden.shape[1], dim=1) for part in (given, recurrent))
    reset, update = (given_gates + gates).sigmoid().chunk(2, dim=1)
    new = torch.addcmul(given_new, reset, new).tanh()
    return torch.addcmul(new, update, hidden - new)


class GruDecoder(Decoder):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        size, hidden = 2 * settings.encoder_hidden, settings.decoder_hidden
        both = settings.decoder == "joint"
        self.feature_size = 2 * hidden
        self.bridge = nn.Linear(size, settings.layers * hidden)
        inputs = [settings.embedding + hidden] + [hidden] * (settings.layers - 1)
        self.cells = nn.ModuleList(nn.GRUCell(input_size, hidden) for input_size in inputs)
        self.attention = (
            None if settings.decoder == "plain" else AdditiveAttention(3 * size if both else size, hidden, settings)
        )
        self.bilinear = nn.Linear(hidden, size, bias=False) if both else None
        self.join = nn.Linear(2 * size if both else size, hidden)
        self.dropout = Dropout(settings.dropout)

    def keys(self, source: Encoded) -> Tensor | None:
        if self.attention is None:
            return None
        if self.bilinear and (levels := source.levels):
            pooled = levels.pooled[:, None].expand_as(levels.shallow)
            return self.attention.keys(torch.cat([levels.shallow, pooled, levels.high], dim=2))
        return self.attention.keys(source.states)

    def start(self, source: Encoded) -> GruState:
        hidden = self.bridge(source.final).tanh().view(source.final.shape[0], len(self.cells), -1)
        return GruState(hidden, torch.zeros_like(hidden[:, 0]))

    def _reads(self, source: Encoded) -> _Reads:
        cells = [(Reused(cell.weight_ih.T), Reused(cell.weight_hh.T)) for cell in self._cells()]
        join = Reused(self.join.weight.T)
        if self.bilinear and (levels := source.levels):
            return _Reads(
                cells,
                join,
                *map(Reused, (levels.shallow, levels.high, self.bilinear.weight.T, levels.high.transpose(1, 2))),
            )
        return _Reads(cells, join, Reused(source.states))

    def _cells(self) -> list[nn.GRUCell]:
        return cast(list[nn.GRUCell], list(self.cells))

    def _advance(
        self, source: Encoded, reads: _Reads, keys: Tensor, state: GruState, inputs: Tensor, trail: Tensor | None
    ) -> tuple[Decoded, GruState]:
        below = torch.cat([inputs.flatten(0, 1), state.joint], dim=1)
        layers: list[Tensor] = []
        for cell, (given, recurrent), hidden in zip(self._cells(), reads.cells, state.hidden.unbind(1), strict=True):
            below = self.dropout(below) if layers else below
            below = _gru_step(given(below) + cell.bias_ih, recurrent(hidden) + cell.bias_hh, hidden)
            layers.append(below)
        top = below.view(*inputs.shape[:2], -1)
        attention = self.attention(keys, source.mask, top, trail) if self.attention else None
        context = source.final[:, None].expand(-1, top.shape[1], -1) if attention is None else reads.shallow(attention)
        high_attention = None
        if reads.bilinear and reads.high and reads.high_scores:
            scores = reads.high_scores(reads.bilinear(below).view(*top.shape[:2], -1))
            high_attention = scores.float().masked_fill(~source.mask[:, None], -torch.inf).softmax(-1)
            context = torch.cat([context, reads.high(high_attention)], dim=2)
        joint = (reads.join(context.flatten(0, 1)) + self.join.bias).tanh()
        decoded = Decoded(torch.cat([joint.view_as(top), top], dim=2), attention, high_attention)
        return decoded, GruState(torch.stack(layers, dim=1), joint)

    def step(
        self, source: Encoded, keys: Tensor, state: GruState, inputs: Tensor, trail: Tensor | None
    ) -> tuple[Decoded, GruState]:
        return self._advance(source, self._reads(source), keys, state, inputs, trail)

    def teacher_force(
        self, source: Encoded, keys: Tensor, inputs: Tensor, trail: Tensor | None, mask: Tensor
    ) -> Decoded:
        """Each step feeds on the joint vector of the one before, so this has to be a loop."""
        reads, state, steps = self._reads(source), self.start(source), []
        for t, previous in enumerate(inputs.split(1, dim=1)):
            decoded, state = self._advance(
                source, reads, keys, state, previous, None if trail is None else trail[:, t : t + 1]
            )
            steps.append(vars(decoded))
        present = [name for name, value in steps[0].items() if value is not None]
        return Decoded(**{name: torch.cat([step[name] for step in steps], dim=1) for name in present})
