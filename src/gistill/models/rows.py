"""Bundles of tensors that share their first axis."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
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

    def named(self, prefix: str) -> dict[str, Tensor]:
        """Each tensor under its dotted name, in the order in which `map` meets them."""
        tensors: dict[str, Tensor] = {}
        for name, value in vars(self).items():
            if value is not None:
                tensors |= value.named(f"{prefix}.{name}") if isinstance(value, Rows) else {f"{prefix}.{name}": value}
        return tensors

    def select(self, rows: Tensor | np.ndarray) -> Self:
        return self.map(lambda tensor: tensor.index_select(0, torch.as_tensor(rows, device=tensor.device)))

    def to(self, device: torch.device) -> Self:
        return self.map(lambda tensor: tensor.to(device))
