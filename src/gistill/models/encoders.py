"""The encoders. Each maps embeddings [batch, source, embedding] to states of twice `encoder_hidden`."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from gistill.kernels.gru import fused_gru
from gistill.models.blocks import SelfAttentionBlock, sinusoids
from gistill.models.dropout import Dropout
from gistill.models.rows import Rows
from gistill.settings import ModelSettings


@dataclass(frozen=True)
class Levels(Rows):
    """What the multi-level encoder keeps apart for MLS's two attentions."""

    shallow: Tensor  # [batch, source, size] h' of Eq. 7
    pooled: Tensor  # [batch, size] h_att of Eq. 5
    high: Tensor  # [batch, source, size] H' of Eq. 15


@dataclass(frozen=True)
class Encoded(Rows):
    states: Tensor  # [batch, source, size]
    mask: Tensor  # [batch, source] True at real tokens
    final: Tensor  # [batch, size] starts the decoder
    levels: Levels | None = None
    gist: Tensor | None = None  # [batch, gist size] gist_e of GIGN Eq. 6


def recur(layer: nn.Module, inputs: Tensor, *start: object) -> Tensor:
    """A recurrent layer's states. Only a CPU's LSTM is autocast: cuDNN's float16 gradients would underflow."""
    if isinstance(layer, nn.LSTM) and inputs.is_cpu:
        return layer(inputs, *start)[0]
    with torch.autocast(inputs.device.type, enabled=False):
        if isinstance(layer, nn.GRU) and inputs.is_cpu and torch.is_grad_enabled():
            return fused_gru(layer, inputs.float())
        return layer(inputs.float(), *start)[0]


class RecurrentEncoder(nn.Module):
    """A stacked BiLSTM (GIGN) or BiGRU (MLS Eq. 2).

    Each direction runs on its own over padded rows: packed sequences lose the CPU's fused LSTM.
    """

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        cell, hidden = nn.LSTM if settings.encoder == "lstm" else nn.GRU, settings.encoder_hidden
        sizes = [settings.embedding] + [2 * hidden] * (settings.layers - 1)
        self.forwards = nn.ModuleList(cell(size, hidden, batch_first=True) for size in sizes)
        self.backwards = nn.ModuleList(cell(size, hidden, batch_first=True) for size in sizes)
        self.dropout = Dropout(settings.dropout)

    def forward(self, states: Tensor, mask: Tensor) -> Encoded:
        batch, length = mask.shape
        rows, last = torch.arange(batch, device=mask.device), mask.sum(1) - 1
        mirror = (
            (last[:, None] - torch.arange(length, device=mask.device)) % length + rows[:, None] * length
        ).flatten()

        def mirrored(sequence: Tensor) -> Tensor:
            return sequence.flatten(0, 1).index_select(0, mirror).view_as(sequence)

        for depth, (rightwards, leftwards) in enumerate(zip(self.forwards, self.backwards, strict=True)):
            states = self.dropout(states) if depth else states
            right, left = recur(rightwards, states), mirrored(recur(leftwards, mirrored(states)))
            states = torch.cat([right, left], dim=2)
        return Encoded(states, mask, torch.cat([right[rows, last], left[:, 0]], dim=1))


class SelectiveNetwork(nn.Module):
    """MLS Eq. 3-7: gate each feature of each state by the meaning of the whole text."""

    def __init__(self, size: int, attention: int) -> None:
        super().__init__()
        self.score = nn.Sequential(
            nn.Linear(size, attention, bias=False), nn.Tanh(), nn.Linear(attention, 1, bias=False)
        )
        self.gate_whole = nn.Linear(size, size, bias=False)
        self.gate_own = nn.Linear(size, size)

    def forward(self, states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """The gated states [batch, source, size] and the pooled meaning [batch, size]."""
        weights = self.score(states).masked_fill(~mask[..., None], -torch.inf).softmax(1)
        pooled = weights.transpose(1, 2) @ states
        return (self.gate_whole(pooled) + self.gate_own(states)).sigmoid() * states, pooled[:, 0]


class Unselected(nn.Module):
    """In place of a selective network, to measure its worth: no gate, and the mean as the meaning of the whole."""

    def forward(self, states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        return states, (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


class MultiLevelEncoder(nn.Module):
    """MLS Eq. 2-15. A decoder with one attention reads the sum of the two levels."""

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        size = 2 * settings.encoder_hidden
        self.recurrent = RecurrentEncoder(settings)
        self.select_shallow = SelectiveNetwork(size, settings.attention) if settings.selective else Unselected()
        self.blocks = nn.ModuleList(SelfAttentionBlock(size, settings, rectified=True) for _ in range(settings.blocks))
        self.select_high = SelectiveNetwork(size, settings.attention) if settings.selective else Unselected()

    def forward(self, embedded: Tensor, mask: Tensor) -> Encoded:
        recurrent = self.recurrent(embedded, mask)
        shallow, pooled = self.select_shallow(recurrent.states, mask)
        high = shallow
        for block in self.blocks:
            high = block(high, mask)
        high, _ = self.select_high(high, mask)
        return Encoded(shallow + high, mask, recurrent.final, Levels(shallow, pooled, high))


class TransformerEncoder(nn.Module):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        size = 2 * settings.encoder_hidden
        self.input = nn.Sequential(nn.Linear(settings.embedding, size), nn.LayerNorm(size))
        self.blocks = nn.ModuleList(SelfAttentionBlock(size, settings, rectified=False) for _ in range(settings.blocks))

    def forward(self, embedded: Tensor, mask: Tensor) -> Encoded:
        states = self.input(embedded)
        states = states + sinusoids(0, states.shape[1], states.shape[2], states.device)
        for block in self.blocks:
            states = block(states, mask)
        return Encoded(states, mask, (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))
