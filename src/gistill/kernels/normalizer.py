"""The log-softmax of a large vocabulary at the targets alone, in one buffer."""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import torch
from torch import Tensor

# Logits of one slice of the vocabulary. They are made and exponentiated while they are in the CPU's cache.
_SLICE_LOGITS = 1 << 20
_LOG2_E = math.log2(math.e)
# A step's buffer is kept for the next, since the system takes longer to map a new one than the softmax takes.
_spare: deque[Tensor] = deque(maxlen=1)


def release_buffer() -> None:
    _spare.clear()


def _buffer(like: Tensor, size: int) -> Tensor:
    if not like.is_cpu:
        return like.new_empty(size)
    with suppress(IndexError):
        if len(buffer := _spare.pop()) >= size and buffer.dtype == like.dtype:
            return buffer
    return like.new_empty(2 * size)  # Room for a longer batch costs nothing until it is used.


class _TargetLogits(torch.autograd.Function):
    """Autograd would keep the logits, their softmax and both gradients: four times the memory traffic."""

    @staticmethod
    def forward(
        ctx: Any, features: Tensor, weight: Tensor, bias: Tensor, targets: Tensor, precision: torch.dtype
    ) -> tuple[Tensor, Tensor]:
        rows, words = len(features), len(weight)
        ctx.width = 256 * (1 + _SLICE_LOGITS // (256 * rows + 1)) if features.is_cpu else words
        scaled = (features * _LOG2_E).to(precision)  # exp2 is twice as fast as exp
        buffer, rounded = _buffer(scaled, rows * words), weight.to(precision)
        tops, sums = [], []
        for vectors, biases, logits in _slices(ctx.width, rounded, (bias * _LOG2_E).to(precision), buffer, rows):
            torch.addmm(biases, scaled, vectors.T, out=logits)
            tops.append(logits.amax(1, keepdim=True))
            sums.append(logits.sub_(tops[-1]).exp2_().sum(1, keepdim=True))
        log_tops = torch.stack(tops).float() / _LOG2_E
        normalizer = (log_tops + torch.stack(sums).float().log()).logsumexp(0)
        ctx.save_for_backward(features, rounded, targets, buffer, (log_tops - normalizer).exp())
        return (features * weight[targets]).sum(1) + bias[targets], normalizer[:, 0]

    @staticmethod
    def backward(ctx: Any, d_logits: Tensor, d_normalizer: Tensor) -> tuple[Tensor, Tensor, Tensor, None, None]:
        features, weight, targets, buffer, shares = ctx.saved_tensors
        d_features = weight[targets] * d_logits[:, None]
        d_weight, d_bias = torch.empty_like(weight), weight.new_empty(len(weight))
        for (d_vectors, d_biases, powers), vectors, scale in zip(
            _slices(ctx.width, d_weight, d_bias, buffer, len(features)),
            weight.split(ctx.width),
            shares * d_normalizer[:, None],
            strict=True,
        ):
            d_features.addcmul_(powers @ vectors, scale)
            torch.mm(powers.T, (features * scale).to(powers.dtype), out=d_vectors)
            torch.mm(scale.T.to(powers.dtype), powers, out=d_biases[None])
        if buffer.is_cpu:
            _spare.append(buffer)
        d_weight = d_weight.float().index_add_(0, targets, features * d_logits[:, None])
        return d_features, d_weight, d_bias.float().index_add_(0, targets, d_logits), None, None


def _slices(width: int, weight: Tensor, bias: Tensor, buffer: Tensor, rows: int) -> Iterator[tuple[Tensor, ...]]:
    """Each `width` words' vectors and biases, and their part [rows, width] of the buffer."""
    for first in range(0, len(weight), width):
        end = min(first + width, len(weight))
        yield weight[first:end], bias[first:end], buffer[rows * first : rows * end].view(rows, end - first)


def target_logits(features: Tensor, weight: Tensor, bias: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    """Of features [rows, size] @ weight.T + bias, each row's logit at `targets` and its logsumexp, in float32.

    Under a CPU's autocast, the products with the whole vocabulary are in bfloat16.
    """
    precision = torch.bfloat16 if features.is_cpu and torch.is_autocast_enabled("cpu") else torch.float
    with torch.autocast(features.device.type, enabled=False):
        return _TargetLogits.apply(features.float(), weight, bias, targets, precision)
