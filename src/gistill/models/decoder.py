"""What every decoder offers, and the additive attention that the recurrent ones share."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from gistill.kernels.coverage import additive_scores, coverage_scan
from gistill.models.encoders import Encoded
from gistill.models.rows import Rows
from gistill.models.trail import TrailBias
from gistill.settings import ModelSettings


@dataclass(frozen=True)
class Decoded(Rows):
    """Axis n is the beams of one step, or the steps of a teacher-forced pass."""

    features: Tensor  # [batch, n, size] what the next token is predicted from
    attention: Tensor | None = None  # [batch, n, source] the one that copying uses
    high_attention: Tensor | None = None  # [batch, n, source] MLS Eq. 19
    gist: Tensor | None = None  # [batch, n, gist size] the gist that guided the step
    summary_gist: Tensor | None = None  # [batch, gist size] gist_m of GIGN Eq. 14, when teacher-forced


class Decoder(nn.Module):
    """A state has one row for each beam of each document; the source and its keys have one for each document."""

    feature_size: int

    def keys(self, source: Encoded) -> Tensor | None:
        """The part of attention that is the same at every step."""
        raise NotImplementedError

    def start(self, source: Encoded) -> Rows:
        raise NotImplementedError

    def step(
        self, source: Encoded, keys: Any, state: Any, inputs: Tensor, trail: Tensor | None
    ) -> tuple[Decoded, Rows]:
        """inputs [batch, beams, embedding] are the previous tokens, and trail [batch, beams, source] their places."""
        raise NotImplementedError

    def teacher_force(self, source: Encoded, keys: Any, inputs: Tensor, trail: Tensor | None, mask: Tensor) -> Decoded:
        """All steps of inputs [batch, target, embedding]; mask [batch, target] is True at real ones."""
        raise NotImplementedError


class AdditiveAttention(nn.Module):
    """GIGN Eq. 2 and 9, MLS Eq. 17."""

    def __init__(self, key_size: int, query_size: int, settings: ModelSettings) -> None:
        super().__init__()
        width = settings.attention
        self.keys = nn.Linear(key_size, width, bias=False)
        self.query = nn.Linear(query_size, width)
        self.vector = nn.Parameter(torch.randn(width) * width**-0.5)
        self.coverage = nn.Parameter(torch.zeros(width)) if settings.coverage else None
        self.trail = TrailBias(query_size) if settings.trail else None

    def _bias(self, state: Tensor, mask: Tensor, trail: Tensor | None, prior: Tensor | None) -> Tensor:
        """`prior` [batch, n, source] is a pretrained base's opinion of each place."""
        bias = torch.where(mask, 0.0, -torch.inf)[:, None].expand(-1, state.shape[1], -1)
        bias = bias if prior is None else bias + prior
        return bias if self.trail is None else bias + self.trail(state, trail)

    def forward(
        self,
        keys: Tensor,
        mask: Tensor,
        state: Tensor,
        trail: Tensor | None,
        covered: Tensor | None = None,
        prior: Tensor | None = None,
    ) -> Tensor:
        """One step for each of state [batch, beams, size], given the attention `covered` so far."""
        coverage = None if self.coverage is None or covered is None else (covered, self.coverage)
        return (
            additive_scores(keys, self.query(state), self.vector, coverage) + self._bias(state, mask, trail, prior)
        ).softmax(-1)

    def scan(
        self,
        keys: Tensor,
        mask: Tensor,
        states: Tensor,
        trail: Tensor | None,
        steps: Tensor,
        prior: Tensor | None = None,
    ) -> Tensor:
        """All steps of states [batch, target, size] in order."""
        weight = torch.zeros_like(self.vector) if self.coverage is None else self.coverage
        bias = self._bias(states, mask, trail, prior)
        return coverage_scan(keys, self.query(states), self.vector, weight, bias, steps)
