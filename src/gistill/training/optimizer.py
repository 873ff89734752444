"""AdamW, with Muon (Jordan et al., 2024) for the hidden layers' matrices where `training.muon` is on."""

from typing import Any

import torch
from torch import Tensor, nn

from gistill.settings import TrainingSettings

_MOMENTUM = 0.95
_QUINTIC, _ROUNDS = (3.4445, -4.7750, 2.0315), 5
_ADAM_SIZE = 0.2  # the usual root mean square of Adam's update, which Muon's is scaled to
_NARROWEST = 32
# Each row of these stands for one word or cue, and most rows get no gradient in a step.
_TABLES = ("embedding.weight", "output.weight", "cues")


def orthogonalized(matrix: Tensor) -> Tensor:
    """With every singular value moved to about 1, by the Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalized(matrix.T).T
    linear, cubic, quintic = _QUINTIC
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(_ROUNDS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear)
    return matrix


class Optimizer(torch.optim.AdamW):
    """PyTorch's own Muon always works in bfloat16, which a CPU without it emulates very slowly."""

    def __init__(self, network: nn.Module, settings: TrainingSettings, bfloat16: bool) -> None:
        hidden, matrices, vectors = [], [], []
        for name, parameter in network.named_parameters():
            if parameter.ndim <= 1:
                vectors.append(parameter)
            elif settings.muon and name not in _TABLES and min(parameter.shape) >= _NARROWEST:
                hidden.append(parameter)
            else:
                matrices.append(parameter)
        groups: list[dict[str, Any]] = [
            {"params": matrices},
            {"params": vectors, "weight_decay": 0.0},
            {"params": hidden},
        ]
        super().__init__(groups, betas=(0.9, 0.99), weight_decay=settings.weight_decay, fused=True)
        self._decay, self._hidden = settings.weight_decay, hidden
        self._precision = torch.bfloat16 if bfloat16 else torch.float

    @torch.no_grad()
    def update(self, rate: float) -> None:
        for matrix in self._hidden:
            if matrix.grad is not None:
                direction = orthogonalized(self._ahead(self.state[matrix], matrix.grad).to(self._precision))
                matrix.mul_(1 - rate * self._decay)
                matrix.sub_(direction, alpha=rate * _ADAM_SIZE * max(matrix.shape) ** 0.5)
                matrix.grad = None  # so that Adam passes it by
        for group in self.param_groups:
            group["lr"] = rate
        self.step()

    @staticmethod
    def _ahead(state: dict[str, Any], gradient: Tensor) -> Tensor:
        """Nesterov's momentum. Adam loads no state that lacks a step."""
        if not state:
            state |= {"step": gradient.new_zeros(()), "momentum": torch.zeros_like(gradient)}
        return gradient.lerp(state["momentum"].lerp_(gradient, 1 - _MOMENTUM), _MOMENTUM)
