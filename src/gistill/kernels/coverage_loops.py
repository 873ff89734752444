"""Coverage attention and its gradient as Numba loops, one document at a time."""

import numpy as np
from numpy import float32 as f32
from numpy import ndarray

from gistill.kernels.compiled import kernel, tanh

# Attention below this is zero, which spares the CPU its denormals.
_NEGLIGIBLE_LOG = f32(-30)
_LANES = 16  # Loops are padded to a multiple of this, or their scalar tails would take as long as the rest.


@kernel
def step_scores(
    row: int, keys: ndarray, queries: ndarray, vector: ndarray, weight: ndarray, covered: ndarray, scores: ndarray
) -> None:
    """One step for all of a document's beams, which read each key while it is in the cache."""
    for i in range(keys.shape[1]):
        for beam in range(queries.shape[1]):
            score, coverage = f32(0), covered[row, beam, i]
            for k in range(len(vector)):
                score += vector[k] * tanh(keys[row, i, k] + queries[row, beam, k] + weight[k] * coverage)
            scores[row, beam, i] = score


@kernel
def _columns(keys: ndarray, length: int) -> ndarray:
    """The first `length` of keys [source, width] as [width, padded length]."""
    columns = np.zeros((keys.shape[1], -(-length // _LANES) * _LANES), f32)
    for first in range(0, length, _LANES):
        for k in range(keys.shape[1]):
            for i in range(first, min(first + _LANES, length)):
                columns[k, i] = keys[i, k]
    return columns


@kernel
def forward(
    row: int,
    keys: ndarray,
    queries: ndarray,
    vector: ndarray,
    weight: ndarray,
    steps: ndarray,
    lengths: ndarray,
    bias: ndarray,
    attention: ndarray,
    slopes: ndarray,
) -> None:
    """Also fills `slopes`, each score's derivative by its coverage: all that the backward pass needs in order."""
    length, pull = lengths[row], vector * weight
    level_slope = pull.sum()
    coverage, scores = np.zeros(length, f32), np.empty(length, f32)
    for t in range(steps[row]):
        for i in range(length):
            score = flattening = f32(0)
            for k in range(len(vector)):
                value = tanh(keys[row, i, k] + queries[row, t, k] + weight[k] * coverage[i])
                score += vector[k] * value
                flattening += pull[k] * value * value
            scores[i], slopes[row, t, i] = score + bias[row, t, i], level_slope - flattening
        top, total = scores.max(), f32(0)
        for i in range(length):
            scores[i] = f32(0) if scores[i] - top < _NEGLIGIBLE_LOG else np.exp(scores[i] - top)
            total += scores[i]
        for i in range(length):
            attention[row, t, i] = scores[i] / total
            coverage[i] += attention[row, t, i]


@kernel
def backward(
    row: int,
    keys: ndarray,
    queries: ndarray,
    vector: ndarray,
    weight: ndarray,
    steps: ndarray,
    lengths: ndarray,
    attention: ndarray,
    slopes: ndarray,
    d_attention: ndarray,
    d_keys: ndarray,
    d_queries: ndarray,
    d_vector: ndarray,
    d_weight: ndarray,
    d_bias: ndarray,
) -> None:
    """Walk the steps in reverse for the scores' gradient. Then recompute each tanh instead of having stored it."""
    length, count = lengths[row], steps[row]
    columns = _columns(keys[row], length)
    padded = columns.shape[1]
    coverages, d_scores = np.zeros((count, padded), f32), np.zeros((count, padded), f32)
    for t in range(1, count):
        for i in range(length):
            coverages[t, i] = coverages[t - 1, i] + attention[row, t - 1, i]
    d_coverage = np.zeros(length, f32)
    for t in range(count - 1, -1, -1):
        mean = f32(0)
        for i in range(length):
            mean += attention[row, t, i] * (d_attention[row, t, i] + d_coverage[i])
        for i in range(length):
            d_scores[t, i] = d_bias[row, t, i] = attention[row, t, i] * (d_attention[row, t, i] + d_coverage[i] - mean)
            d_coverage[i] += d_scores[t, i] * slopes[row, t, i]

    # Along the source, three of the four gradients are sums that stay in registers.
    d_column = np.empty(padded, f32)
    for k in range(len(vector)):
        column, v, w = columns[k], vector[k], weight[k]
        d_column[:] = 0
        for t in range(count):
            query, coverage, d_score = queries[row, t, k], coverages[t], d_scores[t]
            d_v = d_w = d_query = f32(0)
            for i in range(padded):
                value = tanh(column[i] + query + w * coverage[i])
                d_inner = d_score[i] * (f32(1) - value * value)
                d_column[i] += d_inner
                d_v += d_score[i] * value
                d_w += d_inner * coverage[i]
                d_query += d_inner
            d_vector[row, k] += d_v
            d_weight[row, k] += v * d_w
            d_queries[row, t, k] = v * d_query
        for i in range(length):
            d_keys[row, k, i] = v * d_column[i]
