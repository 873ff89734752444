"""Keeping every rank's copy of the network the same, through Accelerate. A process on its own never imports it.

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

from gistill.errors import GistillError
from gistill.files.disk import cause_of
from gistill.ranks import STALLED, LostRank, Ranks


@contextmanager
def replicated(ranks: Ranks, device: torch.device) -> Iterator[None]:
    """Start Accelerate for this run. A process group that the caller has started is used, and left running."""
    if ranks.link is None:
        yield
        return
    from accelerate import PartialState

    on_cpu, is_ours, excepthook = device.type == "cpu", not dist.is_initialized(), sys.excepthook
    ranks.exchange()
    try:
        try:
            state = PartialState(
                cpu=on_cpu,
                backend="gloo" if on_cpu else "nccl",
                store=dist.PrefixStore("gradients", ranks.link.store),
                rank=ranks.number,
                world_size=ranks.size,
                timeout=STALLED,
            )
        except (RuntimeError, ValueError) as error:
            raise GistillError(f"Accelerate cannot start ({cause_of(error)}).") from error
        if state.num_processes != ranks.size:
            raise GistillError("Accelerate is already set up for one process. Call gistill.train before that.")
        yield
    finally:
        ranks.is_broken |= not dist.is_initialized()  # the others may still be waiting for this rank to join
        if is_ours and dist.is_initialized():
            dist.destroy_process_group()
            PartialState._reset_state()
            sys.excepthook = excepthook


def sum_gradients(ranks: Ranks, parameters: Sequence[nn.Parameter], losses: dict[str, float]) -> dict[str, float]:
    """Give every rank the sum of all gradients, and return the sum of all losses.

    A parameter that no rank reached keeps no gradient, so that the optimizer leaves it alone.
    """
    from accelerate.utils import reduce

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
    with _all_present(ranks):
        flat = reduce(flat, "sum")
    for gradient, summed in zip(gradients, flat.split([gradient.numel() for gradient in gradients]), strict=True):
        gradient.copy_(summed.view_as(gradient))
    return dict(totals)


def leaders_tensors(ranks: Ranks, tensors: dict[str, Tensor], device: torch.device) -> dict[str, Tensor]:
    """Rank 0's tensors, on every rank."""
    from accelerate.utils import broadcast

    kinds = {name: [tensor.shape, str(tensor.dtype).removeprefix("torch.")] for name, tensor in tensors.items()}
    shared = {
        name: tensors[name].to(device).contiguous()
        if ranks.leads
        else torch.empty(shape, dtype=getattr(torch, dtype), device=device)
        for name, (shape, dtype) in ranks.share(kinds).items()
    }
    with _all_present(ranks):
        return broadcast(shared)


@contextmanager
def _all_present(ranks: Ranks) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        ranks.is_broken = True
        raise LostRank(f"a rank ({cause_of(error)})") from error
