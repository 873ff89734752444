"""The decoder of MLS's Transformer baseline."""

from dataclasses import dataclass
from typing import cast

import torch
from torch import Tensor, nn

from gistill.models.blocks import FeedForward, MultiHeadAttention, Residual, sinusoids
from gistill.models.decoder import Decoded, Decoder
from gistill.models.encoders import Encoded
from gistill.models.rows import Rows
from gistill.settings import ModelSettings


@dataclass(frozen=True)
class TransformerState(Rows):
    past: Tensor  # [rows, blocks, 2, heads, steps, head size] keys and values of the tokens so far


class DecoderBlock(nn.Module):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        size = settings.decoder_hidden
        self.own = MultiHeadAttention(size, size, settings, reach=settings.relative)
        self.after_own = Residual(size, settings.dropout)
        self.cross = MultiHeadAttention(size, 2 * settings.encoder_hidden, settings)
        self.after_cross = Residual(size, settings.dropout)
        self.feed_forward = FeedForward(size, settings)

    def forward(self, states: Tensor, past: Tensor, keys: Tensor, mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """New states [rows, steps, size] to their outputs, the longer past and the attention to the source."""
        seen = torch.cat([past, self.own.project(states)], dim=3)
        causal = torch.ones(states.shape[1], seen.shape[3], dtype=torch.bool, device=states.device).tril(past.shape[3])
        states = self.after_own(states, self.own(states, seen, causal)[0])
        # A document's beams query its keys together.
        attended, weights = self.cross(states.reshape(keys.shape[0], -1, states.shape[2]), keys, mask[:, None, None])
        return self.feed_forward(self.after_cross(states, attended.view_as(states))), seen, weights.mean(1)


class TransformerDecoder(Decoder):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        size = self.feature_size = settings.decoder_hidden
        self.empty_past = (settings.blocks, 2, settings.heads, 0, settings.head_size)
        self.input = nn.Sequential(nn.Linear(settings.embedding, size), nn.LayerNorm(size))
        self.blocks = nn.ModuleList(DecoderBlock(settings) for _ in range(settings.blocks))

    def keys(self, source: Encoded) -> Tensor:
        return torch.stack([cast(DecoderBlock, block).cross.project(source.states) for block in self.blocks], dim=1)

    def start(self, source: Encoded) -> TransformerState:
        return TransformerState(source.states.new_zeros(source.mask.shape[0], *self.empty_past))

    def _extend(
        self, source: Encoded, keys: Tensor, state: TransformerState, inputs: Tensor
    ) -> tuple[Decoded, TransformerState]:
        states = self.input(inputs) + sinusoids(state.past.shape[4], inputs.shape[1], self.feature_size, inputs.device)
        pasts = []
        for block, past, block_keys in zip(self.blocks, state.past.unbind(1), keys.unbind(1), strict=True):
            states, seen, attention = block(states, past, block_keys, source.mask)
            pasts.append(seen)
        features = states.reshape(keys.shape[0], -1, self.feature_size)
        return Decoded(features, attention), TransformerState(torch.stack(pasts, dim=1))

    def step(
        self, source: Encoded, keys: Tensor, state: TransformerState, inputs: Tensor, trail: Tensor | None
    ) -> tuple[Decoded, TransformerState]:
        return self._extend(source, keys, state, inputs.flatten(0, 1)[:, None])

    def teacher_force(
        self, source: Encoded, keys: Tensor, inputs: Tensor, trail: Tensor | None, mask: Tensor
    ) -> Decoded:
        return self._extend(source, keys, self.start(source), inputs)[0]
