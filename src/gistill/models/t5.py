"""T5 (Raffel et al., 2020) with its weights frozen, and a low-rank change to each that is trained (Hu et al., 2021).

The base's weights are buffers that no checkpoint holds. runtime/base.py names and shapes them.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from gistill.models.rows import Rows

Weights = Mapping[str, Tensor]

_EPSILON = 1e-6
_HIDDEN = -1e9  # an attention score that leaves its key no weight


def under(weights: Weights, prefix: str) -> Weights:
    return {name.removeprefix(prefix): weight for name, weight in weights.items() if name.startswith(prefix)}


class Frozen(nn.Module):
    """Holds those of `weights` whose names have no dot."""

    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self._held = [name for name in weights if "." not in name]
        for name in self._held:
            self.register_buffer(name, weights[name], persistent=False)

    def expose(self) -> None:
        """List them in `state_dict` too, so that a trace takes them for weights and not for constants."""
        for name in self._held:
            self.register_buffer(name, self.get_buffer(name))


def _row_sizes(weight: Tensor) -> Tensor:
    return (weight * weight).mean(1, keepdim=True).sqrt()


class Adapted(Frozen):
    """A linear layer of the base. Its change starts at zero; with a rank of 0 it has none."""

    weight: Tensor
    scale: Tensor

    def __init__(self, weight: Tensor, rank: int) -> None:
        super().__init__({"weight": weight})
        outputs, inputs = weight.shape
        self.down = nn.Parameter(torch.randn(rank, inputs) * inputs**-0.5) if rank else None
        self.up = nn.Parameter(torch.zeros(outputs, rank)) if rank else None
        # T5's queries have weights a tenth the size of the others, so each output's change is relative to its own.
        self.register_buffer("scale", _row_sizes(weight) if rank else None, persistent=False)
        self._narrow: Tensor | None = None

    def forward(self, inputs: Tensor) -> Tensor:
        weight = self.weight
        if torch.is_autocast_enabled(inputs.device.type):  # which would otherwise round it anew for every batch
            weight = self._narrow = weight.bfloat16() if self._narrow is None else self._narrow
            inputs = inputs.bfloat16()
        if self.down is None or self.up is None:
            return F.linear(inputs, weight)
        if torch.jit.is_tracing():  # A graph adds the change once, when it is loaded.
            return F.linear(inputs, weight + (_row_sizes(weight) * self.up) @ self.down)
        flat = inputs.flatten(0, -2)
        change = F.linear(F.linear(flat, self.down), self.scale * self.up)
        return change.addmm_(flat, weight.T).unflatten(0, inputs.shape[:-1])


class Head(Adapted):
    """The logits of every piece. It is not trained."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__(weight, 0)

    def forward(self, inputs: Tensor) -> Tensor:
        if not torch.jit.is_tracing():
            return super().forward(inputs)
        # A few features are a hundred times the rest, and have tiny weights. Evened out, both survive int8.
        sizes = _row_sizes(self.weight.T).T
        return F.linear(inputs * sizes, self.weight / sizes)


@dataclass(frozen=True)
class Attended(Rows):
    keys: Tensor  # [rows, heads, length, head size]
    values: Tensor


def _normalized(states: Tensor, scale: Tensor) -> Tensor:
    if torch.jit.is_tracing():  # in the form that ONNX Runtime fuses
        return states / (states.pow(2).mean(-1, keepdim=True) + _EPSILON).sqrt() * scale
    return F.rms_norm(states, scale.shape, scale, _EPSILON)


def _attend(queries: Tensor, attended: Attended, bias: Tensor) -> Tensor:
    """queries [rows, heads, n, head size] to [rows, n, heads * head size]. T5 does not scale its scores."""
    # Spelled out: the fused form is slower on a CPU, and is exported with a scaled copy of the keys at every step.
    scores = queries @ attended.keys.transpose(2, 3)
    mixed = (scores + bias.to(scores.dtype)).softmax(-1) @ attended.values
    return mixed.transpose(1, 2).flatten(2)


def padding_bias(mask: Tensor) -> Tensor:
    """mask [batch, source] is True at real tokens."""
    return torch.where(mask, 0.0, _HIDDEN)[:, None, None]


class Block(Frozen):
    """Self-attention, then in a decoder attention over the source, then the feed-forward layer."""

    own_norm: Tensor
    cross_norm: Tensor
    feed_norm: Tensor

    def __init__(self, weights: Weights, heads: int, rank: int) -> None:
        super().__init__(weights)
        self.heads, self.head_size = heads, weights["own_out.weight"].shape[1] // heads
        self.own_in, self.own_out, self.feed_in, self.feed_out = (
            Adapted(weights[f"{name}.weight"], rank) for name in ("own_in", "own_out", "feed_in", "feed_out")
        )
        self.gated = len(self.feed_in.weight) > self.feed_out.weight.shape[1]
        if "cross_norm" in weights:
            self.cross_query, self.cross_in, self.cross_out = (
                Adapted(weights[f"{name}.weight"], rank) for name in ("cross_query", "cross_in", "cross_out")
            )

    def _by_head(self, joined: Tensor, parts: int) -> tuple[Tensor, ...]:
        """[rows, n, parts * heads * head size] to each part's [rows, heads, n, head size]."""
        heads = joined.view(joined.shape[0], -1, parts * self.heads, self.head_size).transpose(1, 2)
        return heads.split([self.heads] * parts, dim=1) if parts > 1 else (heads,)

    def attend_to_itself(self, states: Tensor, bias: Tensor, past: Attended | None = None) -> tuple[Tensor, Attended]:
        queries, keys, values = self._by_head(self.own_in(_normalized(states, self.own_norm)), 3)
        if past:
            keys, values = torch.cat([past.keys, keys], dim=2), torch.cat([past.values, values], dim=2)
        attended = Attended(keys, values)
        return states + self.own_out(_attend(queries, attended, bias)), attended

    def read(self, source: Tensor) -> Attended:
        return Attended(*self._by_head(self.cross_in(source), 2))

    def attend_to_source(self, states: Tensor, source: Attended, bias: Tensor) -> Tensor:
        [queries] = self._by_head(self.cross_query(_normalized(states, self.cross_norm)), 1)
        return states + self.cross_out(_attend(queries, source, bias))

    def feed_forward(self, states: Tensor) -> Tensor:
        wide = self.feed_in(_normalized(states, self.feed_norm))
        if not self.gated:
            return states + self.feed_out(wide.relu())
        gate, linear = wide.split([len(self.feed_in.weight) // 2] * 2, dim=-1)
        return states + self.feed_out(F.gelu(gate, approximate="tanh") * linear)


class Stack(Frozen):
    norm: Tensor
    distances: Tensor  # [2 * reach + 1, heads] the bias for a key that far ahead of its query

    def __init__(self, weights: Weights, rank: int, frozen_share: float = 0.0) -> None:
        super().__init__(weights)
        count, self.reach = sum(name.endswith("own_norm") for name in weights), len(self.distances) // 2
        self._blocks = [
            Block(under(weights, f"blocks.{number}."), self.distances.shape[1], rank * (number >= frozen_share * count))
            for number in range(count)
        ]
        self.blocks = nn.ModuleList(self._blocks)

    def _bias(self, ahead: Tensor) -> Tensor:
        """[queries, keys] distances to [1, heads, queries, keys]."""
        return self.distances.T[:, ahead.clamp(-self.reach, self.reach) + self.reach][None]


def _distances(states: Tensor) -> Tensor:
    places = torch.arange(states.shape[1], device=states.device)
    return places - places[:, None]


class Encoder(Stack):
    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """Embeddings [batch, source, size] to states of that shape; mask is True at real tokens."""
        bias = self._bias(_distances(states)) + padding_bias(mask)
        if torch.is_autocast_enabled(states.device.type):
            bias = bias.bfloat16()
        for block in self._blocks:
            states = block.feed_forward(block.attend_to_itself(states, bias)[0])
        return _normalized(states, self.norm)


class Decoder(Stack):
    def read(self, source: Tensor) -> tuple[Attended, ...]:
        """The part of each block's attention over the encoder's states that is the same at every step."""
        return tuple(block.read(source) for block in self._blocks)

    def teacher_force(self, states: Tensor, source: tuple[Attended, ...], mask: Tensor) -> Tensor:
        """All steps of the embeddings [batch, target, size] at once; mask is the source's."""
        ahead, padding = _distances(states), padding_bias(mask)
        bias = self._bias(ahead).masked_fill(ahead > 0, _HIDDEN)
        for block, attended in zip(self._blocks, source, strict=True):
            states, _ = block.attend_to_itself(states, bias)
            states = block.feed_forward(block.attend_to_source(states, attended, padding))
        return _normalized(states, self.norm)

    def step(
        self, states: Tensor, source: tuple[Attended, ...], mask: Tensor, past: tuple[Attended, ...]
    ) -> tuple[Tensor, tuple[Attended, ...]]:
        """One step for the embeddings [batch, beams, size]. `past` has a row for each beam; `source` does not."""
        written, padding, shape = past[0].keys.shape[2], padding_bias(mask), states.shape
        bias = self._bias(torch.arange(-written, 1, device=states.device)[None])
        grown = []
        for block, attended, before in zip(self._blocks, source, past, strict=True):
            states, own = block.attend_to_itself(states.view(-1, 1, shape[2]), bias, before)
            states = block.feed_forward(block.attend_to_source(states.view(shape), attended, padding))
            grown.append(own)
        return _normalized(states, self.norm), tuple(grown)
