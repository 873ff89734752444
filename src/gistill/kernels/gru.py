"""A GRU layer for training on a CPU, where PyTorch has only a loop of small operations."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F


def _by_gate(projections: Tensor) -> np.ndarray:
    return projections.detach().unflatten(2, (3, -1)).numpy()


class _Recurrence(torch.autograd.Function):
    """A step is one product and one fused loop. The weight's gradient is one product, at the end."""

    @staticmethod
    def forward(ctx: Any, given: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        from gistill.kernels import gru_loops

        states = given.new_zeros(len(given) + 1, given.shape[1], weight.shape[1])
        recurrent, transposed = torch.empty_like(given), weight.T.contiguous()
        arrays = _by_gate(given), _by_gate(recurrent), states.numpy()
        for t, (state, projected) in enumerate(zip(states, recurrent, strict=False)):
            torch.addmm(bias, state, transposed, out=projected)
            gru_loops.forward(t, *arrays)
        ctx.save_for_backward(given, recurrent, states, weight)
        return states[1:]

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        from gistill.kernels import gru_loops

        given, recurrent, states, weight = ctx.saved_tensors
        d_given, d_recurrent, d_carried = torch.empty_like(given), torch.empty_like(given), torch.zeros_like(states[0])
        inputs = _by_gate(given), _by_gate(recurrent), states.detach().numpy(), gradient.contiguous().numpy()
        outputs = d_carried.numpy(), _by_gate(d_given), _by_gate(d_recurrent)
        for t, d_projected in reversed(list(enumerate(d_recurrent))):
            gru_loops.backward(t, *inputs, *outputs)
            d_carried.addmm_(d_projected, weight)
        d_recurrent = d_recurrent.flatten(0, 1)
        return d_given, d_recurrent.T @ states[:-1].flatten(0, 1), d_recurrent.sum(0)


def fused_gru(layer: nn.GRU, inputs: Tensor) -> Tensor:
    """The states [batch, length, hidden] that the one-layer `layer` gives for inputs [batch, length, size]."""
    input_weight, weight, input_bias, bias = layer.parameters()
    given = F.linear(inputs.transpose(0, 1).contiguous(), input_weight, input_bias)
    return _Recurrence.apply(given, weight, bias).transpose(0, 1)
