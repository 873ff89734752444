"""What the Numba loops share. Numba is slow to import, so they are imported only when first run."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import numba
import torch
from numpy import float32 as f32

# Everything of fast-math but its assumption that no value is infinite: padding has a bias of -inf.
_FAST = {"reassoc", "contract", "arcp", "nsz", "afn"}
_inlined = numba.njit(inline="always", fastmath=_FAST, error_model="numpy")


def kernel(loop: Callable[..., Any]) -> Callable[..., Any]:
    compiled = numba.njit(nogil=True, fastmath=_FAST, error_model="numpy")(loop)
    with suppress(RuntimeError):  # With a read-only install and home, it is compiled anew in each run.
        compiled.enable_caching()
    return compiled


def over_rows(loop: Callable[..., None], *tensors: torch.Tensor) -> None:
    """Run a kernel for each document, on as many threads as torch uses."""
    arrays = [tensor.detach().numpy() for tensor in tensors]
    rows = iter(range(len(arrays[0])))

    def work() -> None:
        for row in rows:
            loop(row, *arrays)

    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        helpers = [pool.submit(work) for _ in range(torch.get_num_threads() - 1)]
        work()
    for helper in helpers:
        helper.result()


@_inlined
def tanh(x: f32) -> f32:
    """Lambert's continued fraction cut at degree 9: within 1e-5, and unlike libm's it vectorizes."""
    x = f32(6.29) if x > f32(6.29) else x
    x = f32(-6.29) if x < f32(-6.29) else x
    s = x * x
    above = (((s + f32(990)) * s + f32(135135)) * s + f32(4729725)) * s + f32(34459425)
    below = (((f32(45) * s + f32(13860)) * s + f32(945945)) * s + f32(16216200)) * s + f32(34459425)
    return x * above / below


@_inlined
def sigmoid(x: f32) -> f32:
    return f32(0.5) + f32(0.5) * tanh(f32(0.5) * x)
