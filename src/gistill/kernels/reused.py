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
        rows, gradients = (torch.cat(parts, dim=-2).float() for parts in zip(*ctx.uses, strict=True))
        ctx.uses.clear()
        return rows.mT @ gradients, None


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
        return gradient.to(matrices.dtype) @ matrices.mT, torch.zeros_like(anchor), None, None


class Reused:
    """Called with rows [batch, n, i], gives rows @ matrices [batch, i, j]; or the same without the batch axis.

    Autograd would build and add a gradient the size of `matrices` at each step. This builds one, at the end.
    """

    def __init__(self, matrices: Tensor) -> None:
        self._matrices, self._uses = matrices.detach(), _Uses()
        learns = torch.is_grad_enabled() and matrices.requires_grad
        self._anchor = _Gather.apply(matrices, self._uses) if learns else None

    def __call__(self, rows: Tensor) -> Tensor:
        if self._anchor is None:
            return rows @ self._matrices
        return _Product.apply(rows, self._anchor, self._matrices, self._uses)
