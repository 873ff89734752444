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
