"""Choosing where a model runs."""

import torch

from gistill.errors import GistillError
from gistill.settings.options import check_device


def choose_device(name: str = "auto") -> torch.device:
    check_device(name)
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    kind, _, number = name.partition(":")
    if kind == "cuda" and int(number or 0) >= torch.cuda.device_count():
        raise GistillError(f'PyTorch finds no GPU "{name}". Use --device cpu.')
    return torch.device(name)


def device_of_rank(name: str, local_number: int, local_size: int) -> torch.device:
    """Each of the `local_size` ranks of a machine takes a GPU of its own."""
    device = choose_device(name)
    if device.type != "cuda" or local_size == 1:
        return device
    if device.index is not None:
        raise GistillError(f"--device {name} would put every rank on one GPU. Use --device cuda.")
    if local_number >= (count := torch.cuda.device_count()):
        raise GistillError(
            f"{local_size} ranks on this machine need a GPU each, and it has {count}. "
            "Lower --nproc-per-node, or use --device cpu."
        )
    return torch.device("cuda", local_number)
