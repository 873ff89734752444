"""Bundles of tensors that share their first axis."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor


@dataclass(frozen=True)
class Rows:
    def map(self, function: Callable[[Tensor], Tensor]) -> Self:
        return replace(
            self,
            **{name: _mapped(value, function) for name, value in vars(self).items() if value is not None},
        )

    def named(self, prefix: str) -> dict[str, Tensor]:
        """Each tensor under its dotted name, in the order in which `map` meets them."""
        return dict(_named(self, prefix))

    def select(self, rows: Tensor | np.ndarray) -> Self:
        return self.map(lambda tensor: tensor.index_select(0, torch.as_tensor(rows, device=tensor.device)))

    def to(self, device: torch.device) -> Self:
        return self.map(lambda tensor: tensor.to(device))


def _mapped(value: Any, function: Callable[[Tensor], Tensor]) -> Any:
    if isinstance(value, tuple):
        return tuple(_mapped(part, function) for part in value)
    return value.map(function) if isinstance(value, Rows) else function(value)


def _named(value: Any, name: str) -> Iterator[tuple[str, Tensor]]:
    if isinstance(value, Rows | tuple):
        for key, part in vars(value).items() if isinstance(value, Rows) else enumerate(value):
            yield from _named(part, f"{name}.{key}")
    elif value is not None:
        yield name, value
