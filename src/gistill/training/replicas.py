"""Keeping every rank's copy of the network the same.

The network has no single `forward`, and which parameters get a gradient changes with the phase. So the gradients
are summed once a step, in place of wrapping the network for DistributedDataParallel.
"""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
import torch.distributed as dist
from torch import Tensor, nn

from gistill.distributed import STALLED, Ranks


@contextmanager
def replicated(ranks: Ranks, device: torch.device) -> Iterator[None]:
    """Start a process group for this run. One that the caller has started is used, and left running."""
    if ranks.size > 1 and device.type == "cuda" and device.index is not None:
        torch.cuda.set_device(device)
    if ranks.size == 1 or dist.is_initialized():
        yield
        return
    excepthook = sys.excepthook  # which torch replaces for good
    with ranks.transferring():
        dist.init_process_group(
            "nccl" if device.type == "cuda" else "gloo",
            store=dist.PrefixStore("gradients", ranks.store),
            rank=ranks.number,
            world_size=ranks.size,
            timeout=STALLED,
        )
    try:
        yield
    finally:
        dist.destroy_process_group()
        sys.excepthook = excepthook


def sum_gradients(ranks: Ranks, parameters: Sequence[nn.Parameter], losses: dict[str, float]) -> dict[str, float]:
    """Give every rank the sum of all gradients, and return the sum of all losses.

    A parameter that no rank reached keeps no gradient, so that the optimizer leaves it alone.
    """
    numbers = [number for number, parameter in enumerate(parameters) if parameter.grad is not None]
    totals: Counter[str] = Counter()
    reached: set[int] = set()
    for their_losses, their_numbers in ranks.exchange([losses, numbers], STALLED):
        totals.update(their_losses)
        reached.update(their_numbers)
    gradients = []
    for parameter in (parameters[number] for number in sorted(reached)):
        if parameter.grad is None:
            parameter.grad = torch.zeros_like(parameter)
        gradients.append(parameter.grad)
    flat = torch.cat([gradient.flatten() for gradient in gradients])
    with ranks.transferring():
        dist.all_reduce(flat)
    for gradient, summed in zip(gradients, flat.split([gradient.numel() for gradient in gradients]), strict=True):
        gradient.copy_(summed.view_as(gradient))
    return dict(totals)


def leaders_tensors(ranks: Ranks, tensors: dict[str, Tensor], device: torch.device) -> dict[str, Tensor]:
    """Rank 0's tensors, on every rank."""
    kinds = {name: [tensor.shape, str(tensor.dtype).removeprefix("torch.")] for name, tensor in tensors.items()}
    shared = {
        name: tensors[name].to(device).contiguous()
        if ranks.leads
        else torch.empty(shape, dtype=getattr(torch, dtype), device=device)
        for name, (shape, dtype) in ranks.share(kinds).items()
    }
    with ranks.transferring():
        for tensor in shared.values():
            dist.broadcast(tensor, 0)
    return shared
