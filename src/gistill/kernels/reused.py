"""Products with one tensor at every step of a loop."""

from typing import Any

import torch
from torch import Tensor

_Uses = list[tuple[Tensor, Tensor]]


class _Gather(torch.autograd.Function):
    """Every product depends on this node, so its backward pass runs after all of theirs."""

    @staticmethod
    def forward(ctx: Any, matrices: Tensor, uses: _Uses) -> Tensor:
        ctx.uses = uses
        return matrices.new_zeros(())

    @staticmethod
    def backward(ctx: Any, _: Tensor) -> tuple[Tensor, None]:
        rows, gradients = (torch.cat(parts, dim=1).float() for parts in zip(*ctx.uses, strict=True))
        ctx.uses.clear()
        return rows.transpose(1, 2) @ gradients, None


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, anchor: Tensor, matrices: Tensor, uses: _Uses) -> Tensor:
        ctx.uses = uses
        ctx.save_for_backward(rows, anchor, matrices)
        return rows @ matrices

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None, None]:
        rows, anchor, matrices = ctx.saved_tensors
        ctx.uses.append((rows.detach(), gradient))
        return gradient.to(matrices.dtype) @ matrices.transpose(1, 2), torch.zeros_like(anchor), None, None


class Reused:
    """Called with rows [batch, n, i], gives rows @ matrices [batch, i, j].

    Autograd would build and add a gradient the size of `matrices` at each step. This builds one, at the end.
    """

    def __init__(self, matrices: Tensor) -> None:
        self._matrices, self._uses = matrices.detach(), _Uses()
        self._anchor = _Gather.apply(matrices, self._uses)

    def __call__(self, rows: Tensor) -> Tensor:
        return _Product.apply(rows, self._anchor, self._matrices, self._uses)
