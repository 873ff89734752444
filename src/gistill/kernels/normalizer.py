"""The softmax normalizer of a large vocabulary, in one buffer."""

from typing import Any

import torch
from torch import Tensor


class _LogNormalizer(torch.autograd.Function):
    """Autograd would keep the logits, their softmax and both gradients: four times the memory traffic."""

    @staticmethod
    def forward(ctx: Any, features: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        logits = torch.addmm(bias, features, weight.T)
        top = logits.amax(1, keepdim=True)
        exponentials = logits.sub_(top).exp_()
        total = exponentials.sum(1)
        ctx.save_for_backward(features, weight, exponentials, total)
        return total.log() + top[:, 0]

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        features, weight, exponentials, total = ctx.saved_tensors
        scale = (gradient / total)[:, None]
        return ((exponentials @ weight) * scale, exponentials.T @ (features * scale), scale[:, 0] @ exponentials)


def log_normalizer(features: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """logsumexp(features @ weight.T + bias) for features [rows, size] and weight [words, size], in float32."""
    with torch.autocast(features.device.type, enabled=False):
        return _LogNormalizer.apply(features.float(), weight, bias)
