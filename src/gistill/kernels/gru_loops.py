"""One step of a GRU's gates and their gradient, as Numba loops. Gates are in PyTorch's order: reset, update, new."""

from numpy import float32 as f32
from numpy import ndarray

from gistill.kernels.compiled import kernel, sigmoid, tanh


@kernel
def forward(t: int, given: ndarray, recurrent: ndarray, states: ndarray) -> None:
    """`given` and `recurrent` [steps, rows, 3, hidden] are the two projections. Fills states[t + 1]."""
    for row in range(states.shape[1]):
        x, h, before, after = given[t, row], recurrent[t, row], states[t, row], states[t + 1, row]
        for k in range(states.shape[2]):
            reset, update = sigmoid(x[0, k] + h[0, k]), sigmoid(x[1, k] + h[1, k])
            new = tanh(x[2, k] + reset * h[2, k])
            after[k] = new + update * (before[k] - new)


@kernel
def backward(
    t: int,
    given: ndarray,
    recurrent: ndarray,
    states: ndarray,
    d_states: ndarray,
    d_carried: ndarray,
    d_given: ndarray,
    d_recurrent: ndarray,
) -> None:
    """`d_carried` comes from the later steps, and is left as what bypasses this step's gates."""
    hidden = states.shape[2]
    for row in range(states.shape[1]):
        x, h, before = given[t, row], recurrent[t, row], states[t, row]
        d_x, d_h, d_state = d_given[t, row], d_recurrent[t, row], d_carried[row]
        # Short loops over few arrays, since only those get vectorized.
        for k in range(hidden):
            d_state[k] += d_states[t, row, k]
        for gate in range(2):
            for k in range(hidden):
                d_x[gate, k] = sigmoid(x[gate, k] + h[gate, k])
        reset, update, new = d_x[0], d_x[1], d_x[2]
        for k in range(hidden):
            new[k] = tanh(x[2, k] + reset[k] * h[2, k])
        for k in range(hidden):
            d_h[1, k] = d_state[k] * (before[k] - new[k]) * update[k] * (f32(1) - update[k])
        for k in range(hidden):
            d_x[2, k] = d_state[k] * (f32(1) - update[k]) * (f32(1) - new[k] * new[k])
            d_state[k] *= update[k]
        for k in range(hidden):
            d_h[2, k] = d_x[2, k] * reset[k]
        for k in range(hidden):
            d_h[0, k] = d_h[2, k] * h[2, k] * (f32(1) - reset[k])
        for gate in range(2):
            for k in range(hidden):
                d_x[gate, k] = d_h[gate, k]
