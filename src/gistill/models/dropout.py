"""Dropout that is cheap on a CPU, where drawing one random number for each feature costs more than the layers do."""

import torch
from torch import Tensor, nn

_LEVELS = 1 << 16


class Dropout(nn.Module):
    """Each 64-bit draw decides four features."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.dropped = int(rate * _LEVELS)

    def forward(self, states: Tensor) -> Tensor:
        if not (self.training and self.dropped):
            return states
        draws = states.new_empty(states.numel() // 4 + 1, dtype=torch.int64).random_(-(1 << 63), None)
        kept = draws.view(torch.int16)[: states.numel()].view(states.shape) >= self.dropped - _LEVELS // 2
        return states * kept.to(states.dtype).mul_(_LEVELS / (_LEVELS - self.dropped))
