"""A step's gradient on a GPU, recorded once as a CUDA graph and then replayed.

A step is thousands of tiny kernels, which Python takes several times longer to launch than a GPU takes to run.
A graph has fixed shapes, so batches are padded to a few sizes, each with its own.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from gistill.models.batch import Batch
from gistill.runtime.live import Model
from gistill.settings import ModelSettings
from gistill.text.vocabulary import PAD
from gistill.training.losses import supervised_losses

_SOURCE_STEP, _TARGET_STEP = 64, 8


def _rounded(length: int, step: int, most: int) -> int:
    """Up to 1, 2, 3, 4, 6, 8, 12 ... steps."""
    step <<= max(0, ((length - 1) // step).bit_length() - 2)
    return min(most, length + -length % step)


def to_fixed_size(batch: Batch, settings: ModelSettings) -> Batch:
    source = _rounded(batch.source.shape[1], _SOURCE_STEP, settings.source_tokens)
    target = _rounded(batch.target.shape[1], _TARGET_STEP, settings.target_tokens)

    def widened(tensor: Tensor, width: int) -> Tensor:
        return F.pad(tensor, (0, 0) * (tensor.ndim - 2) + (0, width - tensor.shape[1]))

    return Batch(**{name: widened(rows, target if name == "target" else source) for name, rows in vars(batch).items()})


@contextmanager
def _tensor_floats() -> Iterator[None]:
    """In place of bfloat16, whose casts would add a third to the kernels."""
    before, torch.backends.cuda.matmul.allow_tf32 = torch.backends.cuda.matmul.allow_tf32, True
    try:
        yield
    finally:
        torch.backends.cuda.matmul.allow_tf32 = before


@dataclass(frozen=True)
class _Recording:
    graph: torch.cuda.CUDAGraph
    batch: Batch  # what the graph reads
    losses: dict[str, Tensor]  # and what it writes
    gradients: list[Tensor | None]


class Replay:
    """For the supervised losses. Self-critical training searches, which no graph can hold."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._recordings: dict[tuple[int, ...], _Recording] = {}
        self._weights: dict[str, Tensor] = {}
        self._pool, self._stream = torch.cuda.graph_pool_handle(), torch.cuda.Stream(model.network.device)

    def __call__(self, batch: Batch, weights: dict[str, float]) -> dict[str, float]:
        """Set the network's gradient to the mixed loss's on this batch, and return each loss."""
        network = self._model.network
        batch = to_fixed_size(batch, self._model.settings.model)
        learning = [parameter for parameter in network.parameters() if parameter.requires_grad]
        for name, weight in weights.items():
            self._weights.setdefault(name, torch.empty((), device=network.device)).fill_(weight)
        kind = (*batch.source.shape, batch.target.shape[1], len(learning))
        if kind not in self._recordings:
            self._recordings[kind] = self._record(batch.to(network.device), learning)
        recording = self._recordings[kind]
        for name, rows in vars(batch).items():
            getattr(recording.batch, name).copy_(rows)
        recording.graph.replay()
        for parameter, gradient in zip(learning, recording.gradients, strict=True):
            parameter.grad = gradient
        return {name: loss.item() for name, loss in recording.losses.items()}

    def _pass(self, batch: Batch, learning: list[torch.nn.Parameter]) -> tuple[dict[str, Tensor], list[Tensor | None]]:
        model, tokens = self._model, (batch.target != PAD).sum()
        losses = supervised_losses(model, model.network.encode(batch), batch, tokens, len(batch.target))
        mixed = torch.stack([self._weights[name] * loss for name, loss in losses.items()]).sum()
        # Autograd may give two biases one tensor, or a transposed one, and the optimizer can use neither.
        gradients: list[Tensor | None] = [
            None if gradient is None else gradient.clone(memory_format=torch.contiguous_format)
            for gradient in torch.autograd.grad(mixed, learning, allow_unused=True)
        ]
        return {name: loss.detach() for name, loss in losses.items()}, gradients

    def _record(self, batch: Batch, learning: list[torch.nn.Parameter]) -> _Recording:
        """The random numbers are left as they were, so that a resumed run is the same run."""
        device = self._model.network.device
        with torch.cuda.device(device), torch.random.fork_rng(devices=[device]), _tensor_floats():
            torch.cuda.synchronize()
            with torch.cuda.stream(self._stream):
                self._pass(batch, learning)  # Libraries set themselves up on first use, which cannot be recorded.
            graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph, self._pool, self._stream):
                return _Recording(graph, batch, *self._pass(batch, learning))
