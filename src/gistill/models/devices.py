"""Choosing where a model runs."""

import torch

from gistill.errors import GistillError


def choose_device(name: str = "auto") -> torch.device:
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    kind, _, number = name.partition(":")
    if kind not in ("cpu", "cuda") or not (number.isdecimal() or name == kind):
        raise GistillError(f'there is no device "{name}". Choose auto, cpu, cuda or cuda:N.')
    if kind == "cuda" and int(number or 0) >= torch.cuda.device_count():
        raise GistillError(f'PyTorch finds no GPU "{name}". Use --device cpu.')
    return torch.device(name)
