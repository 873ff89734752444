"""Coverage attention over all target steps (GIGN Eq. 2 and 9)."""

from typing import Any

import torch
from torch import Tensor


def additive_scores(
    keys: Tensor, queries: Tensor, vector: Tensor, coverage: tuple[Tensor, Tensor] | None = None
) -> Tensor:
    """v . tanh(key + query + w_c * coverage), as [batch, queries, source].

    keys [batch, source, width]; queries [batch, queries, width]; vector [width];
    coverage is the attention so far [batch, queries, source] and its weight [width].
    """
    mixed = keys[:, None] + queries[:, :, None]
    if coverage is not None:
        mixed = mixed.addcmul_(coverage[0][..., None].to(mixed.dtype), coverage[1].to(mixed.dtype))
    return (mixed.tanh_() @ vector).float()


def plain_scan(keys: Tensor, queries: Tensor, vector: Tensor, weight: Tensor, bias: Tensor, steps: Tensor) -> Tensor:
    """Attention [batch, target, source], where each step sees the sum of the steps before it.

    bias [batch, target, source] is added to the scores, and is -inf at the source's padding.
    Steps past `steps` [batch] get no attention.
    """
    coverage = torch.zeros_like(bias[:, :1])
    rows = []
    for query, step_bias in zip(queries.split(1, dim=1), bias.split(1, dim=1), strict=True):
        rows.append((additive_scores(keys, query, vector, (coverage, weight)) + step_bias).softmax(-1))
        coverage = coverage + rows[-1]
    live = torch.arange(len(rows), device=steps.device) < steps[:, None]
    return torch.cat(rows, dim=1) * live[..., None]


class _FusedScan(torch.autograd.Function):
    """The same numbers without ever holding [batch, target, source, width] in memory."""

    @staticmethod
    def forward(ctx: Any, *inputs: Tensor) -> Tensor:
        from gistill.kernels import fused  # Numba is slow to import, and summarizing never needs it.

        keys, queries, vector, weight, bias, steps = (tensor.contiguous() for tensor in inputs)
        attention = torch.zeros_like(bias)
        fused.over_rows(fused.forward, keys, queries, vector, weight, steps, bias, attention)
        ctx.save_for_backward(keys, queries, vector, weight, steps, attention)
        return attention

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        from gistill.kernels import fused

        keys, queries, vector, _, _, attention = ctx.saved_tensors
        d_keys, d_queries, d_bias = map(torch.zeros_like, (keys, queries, attention))
        d_vector, d_weight = vector.new_zeros(2, len(keys), len(vector))
        outputs = (d_keys, d_queries, d_vector, d_weight, d_bias)
        fused.over_rows(fused.backward, *ctx.saved_tensors, gradient.contiguous(), *outputs)
        return d_keys, d_queries, d_vector.sum(0), d_weight.sum(0), d_bias, None


def coverage_scan(keys: Tensor, queries: Tensor, vector: Tensor, weight: Tensor, bias: Tensor, steps: Tensor) -> Tensor:
    """`plain_scan`, fused where the tensors are on a CPU."""
    if keys.device.type != "cpu":
        return plain_scan(keys, queries, vector, weight, bias, steps)
    return _FusedScan.apply(keys.float(), queries.float(), vector.float(), weight.float(), bias.float(), steps)
