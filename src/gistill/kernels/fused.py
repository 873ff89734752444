"""The coverage scan and its gradient as Numba loops, one document at a time."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import torch
from numpy import float32 as f32
from numpy import ndarray

# Everything of fast-math but its assumption that no value is infinite: padding has a bias of -inf.
_FAST = {"reassoc", "contract", "arcp", "nsz", "afn"}
_kernel = numba.njit(nogil=True, cache=True, fastmath=_FAST, error_model="numpy")
# Attention below this is zero. That spares the backward pass its work, and the CPU its denormals.
_NEGLIGIBLE_LOG = f32(-30)


def over_rows(kernel: Callable[..., None], *tensors: torch.Tensor) -> None:
    """Run a kernel for each document, on as many threads as torch uses."""
    arrays = [tensor.detach().numpy() for tensor in tensors]
    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        list(pool.map(lambda row: kernel(row, *arrays), range(len(arrays[0]))))


@numba.njit(inline="always", fastmath=_FAST, error_model="numpy")
def _tanh(x: f32) -> f32:
    """Lambert's continued fraction cut at degree 9: within 1e-5, and unlike libm's it vectorizes."""
    x = f32(6.29) if x > f32(6.29) else x
    x = f32(-6.29) if x < f32(-6.29) else x
    s = x * x
    above = (((s + f32(990)) * s + f32(135135)) * s + f32(4729725)) * s + f32(34459425)
    below = (((f32(45) * s + f32(13860)) * s + f32(945945)) * s + f32(16216200)) * s + f32(34459425)
    return x * above / below


@_kernel
def forward(
    row: int,
    keys: ndarray,
    queries: ndarray,
    vector: ndarray,
    weight: ndarray,
    steps: ndarray,
    bias: ndarray,
    attention: ndarray,
) -> None:
    source, width = keys.shape[1:]
    coverage = np.zeros(source, f32)
    scores = np.empty(source, f32)
    for t in range(steps[row]):
        for i in range(source):
            score = f32(0)
            if bias[row, t, i] > -np.inf:
                for k in range(width):
                    score += vector[k] * _tanh(keys[row, i, k] + queries[row, t, k] + weight[k] * coverage[i])
            scores[i] = score + bias[row, t, i]
        top, total = scores.max(), f32(0)
        for i in range(source):
            scores[i] = f32(0) if scores[i] - top < _NEGLIGIBLE_LOG else np.exp(scores[i] - top)
            total += scores[i]
        for i in range(source):
            attention[row, t, i] = scores[i] / total
            coverage[i] += attention[row, t, i]


@_kernel
def backward(
    row: int,
    keys: ndarray,
    queries: ndarray,
    vector: ndarray,
    weight: ndarray,
    steps: ndarray,
    attention: ndarray,
    d_attention: ndarray,
    d_keys: ndarray,
    d_queries: ndarray,
    d_vector: ndarray,
    d_weight: ndarray,
    d_bias: ndarray,
) -> None:
    """Walk the steps in reverse, recomputing each tanh instead of having stored it."""
    source, width = keys.shape[1:]
    coverage = attention[row].astype(np.float64).sum(axis=0)
    d_coverage = np.zeros(source, f32)
    d_mixed, d_v, d_w, d_query = (
        np.zeros(width, f32),
        np.zeros(width, f32),
        np.zeros(width, f32),
        np.zeros(width, f32),
    )
    for t in range(steps[row] - 1, -1, -1):
        mean = f32(0)
        for i in range(source):
            mean += attention[row, t, i] * (d_attention[row, t, i] + d_coverage[i])
        d_query[:] = 0
        for i in range(source):
            if attention[row, t, i] == 0:
                continue
            coverage[i] -= attention[row, t, i]
            covered = f32(coverage[i])
            d_score = attention[row, t, i] * (d_attention[row, t, i] + d_coverage[i] - mean)
            d_bias[row, t, i] = d_score
            for k in range(width):
                value = _tanh(keys[row, i, k] + queries[row, t, k] + weight[k] * covered)
                d_v[k] += d_score * value
                d_mixed[k] = d_score * vector[k] * (f32(1) - value * value)
            d_covered = f32(0)
            for k in range(width):
                d_keys[row, i, k] += d_mixed[k]
                d_query[k] += d_mixed[k]
                d_w[k] += d_mixed[k] * covered
                d_covered += d_mixed[k] * weight[k]
            d_coverage[i] += d_covered
        d_queries[row, t] = d_query
    d_vector[row], d_weight[row] = d_v, d_w
