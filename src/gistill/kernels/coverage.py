"""Coverage attention over all target steps (GIGN Eq. 2 and 9)."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

# Only a batch at the papers' width has this many terms in a step. Smaller work never waits for Numba.
_WORTH_COMPILING = 2_000_000


def additive_scores(
    keys: Tensor, queries: Tensor, vector: Tensor, coverage: tuple[Tensor, Tensor] | None = None
) -> Tensor:
    """v . tanh(key + query + w_c * coverage), as [batch, queries, source].

    keys [batch, source, width]; queries [batch, queries, width]; vector [width];
    coverage is the attention so far [batch, queries, source] and its weight [width].
    """
    if keys.is_cpu and not torch.is_grad_enabled() and keys.numel() * queries.shape[1] >= _WORTH_COMPILING:
        return _fused_scores(keys, queries, vector, coverage)
    # tanh x = 2 sigmoid(2x) - 1, which a CPU computes three times as fast.
    doubled = torch.add(2 * queries[:, :, None].float(), keys[:, None], alpha=2)
    if coverage is not None:
        doubled = doubled.addcmul_(coverage[0][..., None], 2 * coverage[1])
    with torch.autocast(keys.device.type, enabled=False):
        # With the vector on the left, which ONNX Runtime multiplies many times as fast.
        scores = F.linear(2 * vector[None], doubled.sigmoid_().flatten(0, 2))
    return scores.view(doubled.shape[:3]) - vector.sum()


def _fused_scores(keys: Tensor, queries: Tensor, vector: Tensor, coverage: tuple[Tensor, Tensor] | None) -> Tensor:
    from gistill.kernels import compiled, coverage_loops

    scores = vector.new_zeros(*queries.shape[:2], keys.shape[1])
    covered, weight = coverage or (scores, torch.zeros_like(vector))
    given = (tensor.float().contiguous() for tensor in (keys, queries, vector, weight, covered))
    compiled.over_rows(coverage_loops.step_scores, *given, scores)
    return scores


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
        from gistill.kernels import compiled, coverage_loops

        keys, queries, vector, weight, bias, steps = (tensor.contiguous() for tensor in inputs)
        lengths = (bias[:, 0].isfinite() * torch.arange(1, bias.shape[2] + 1)).amax(1)
        attention, slopes = torch.zeros_like(bias), torch.empty_like(bias)
        given = (keys, queries, vector, weight, steps, lengths)
        compiled.over_rows(coverage_loops.forward, *given, bias, attention, slopes)
        ctx.save_for_backward(*given, attention, slopes)
        return attention

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        from gistill.kernels import compiled, coverage_loops

        keys, queries, vector, *_, attention, _ = ctx.saved_tensors
        d_keys, d_queries, d_bias = (keys.new_zeros(tensor.shape) for tensor in (keys.mT, queries, attention))
        d_vector, d_weight = vector.new_zeros(2, len(keys), len(vector))
        outputs = (d_keys, d_queries, d_vector, d_weight, d_bias)
        compiled.over_rows(coverage_loops.backward, *ctx.saved_tensors, gradient.contiguous(), *outputs)
        return d_keys.mT, d_queries, d_vector.sum(0), d_weight.sum(0), d_bias, None


def coverage_scan(keys: Tensor, queries: Tensor, vector: Tensor, weight: Tensor, bias: Tensor, steps: Tensor) -> Tensor:
    """`plain_scan`, fused for training on a CPU."""
    if not (keys.is_cpu and torch.is_grad_enabled()):
        return plain_scan(keys, queries, vector, weight, bias, steps)
    return _FusedScan.apply(keys.float(), queries.float(), vector.float(), weight.float(), bias.float(), steps)
