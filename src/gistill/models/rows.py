"""Bundles of tensors that share their first axis."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import torch
from torch import Tensor


@dataclass(frozen=True)
class Rows:
    def map(self, function: Callable[[Tensor], Tensor]) -> Self:
        return replace(
            self,
            **{
                name: value.map(function) if isinstance(value, Rows) else function(value)
                for name, value in vars(self).items()
                if value is not None
            },
        )

    def select(self, rows: Tensor) -> Self:
        return self.map(lambda tensor: tensor.index_select(0, rows))

    def to(self, device: torch.device) -> Self:
        return self.map(lambda tensor: tensor.to(device))
