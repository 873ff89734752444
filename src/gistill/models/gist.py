"""GIGN's gist summary module: multi-head attention with one learned query (Eq. 6 and 7)."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from gistill.models.rows import Rows


@dataclass(frozen=True)
class RunningPool(Rows):
    mean: Tensor  # [rows, heads, head size] the softmax-weighted mean of the values so far
    log_total: Tensor  # [rows, heads] the log of that softmax's denominator


class GistPool(nn.Module):
    """No biases, as in Eq. 6: pooling nothing gives a gist of zero."""

    def __init__(self, input_size: int, size: int, heads: int) -> None:
        super().__init__()
        self.heads, self.head_size = heads, size // heads
        # Q and W^Q only ever appear as their product, so that is the parameter.
        self.query = nn.Parameter(torch.randn(heads, self.head_size))
        self.keys = nn.Linear(input_size, size, bias=False)
        self.values = nn.Linear(input_size, size, bias=False)
        self.output = nn.Linear(size, size, bias=False)

    def _scores(self, states: Tensor) -> Tensor:
        """[..., input] to [..., heads]. Folding the query into W^K spares projecting every state."""
        folded = torch.einsum("hk,hki->hi", self.query, self.keys.weight.unflatten(0, (self.heads, -1)))
        return F.linear(states, folded).float() * self.head_size**-0.5

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """The gist [batch, size] of states [batch, length, input]; mask is True at real positions."""
        weights = self._scores(states).masked_fill(~mask[..., None], -torch.inf).softmax(1)
        pooled = weights.transpose(1, 2) @ states
        heads = torch.einsum("bhi,hki->bhk", pooled, self.values.weight.unflatten(0, (self.heads, -1)))
        return self.output(heads.flatten(1))

    def before_each(self, states: Tensor) -> Tensor:
        """For each step of states [batch, target, input], the gist of the steps before it."""
        length = states.shape[1]
        later = torch.ones(length, length, dtype=torch.bool, device=states.device).triu(1)
        weights = self._scores(states).transpose(1, 2)[:, :, None].masked_fill(later, -torch.inf).softmax(-1)
        values = self.values(states).unflatten(-1, (self.heads, -1)).transpose(1, 2)
        through_each = self.output((weights @ values).transpose(1, 2).flatten(2))
        return F.pad(through_each[:, :-1], (0, 0, 1, 0))

    def empty(self, rows: int) -> RunningPool:
        mean = self.query.new_zeros(rows, self.heads, self.head_size)
        return RunningPool(mean, self.query.new_full((rows, self.heads), -torch.inf))

    def advance(self, pool: RunningPool, state: Tensor) -> RunningPool:
        """Take in one more decoder state [rows, input], at a cost that does not grow with the summary."""
        score = self._scores(state)
        # This is logaddexp, which cannot be exported.
        log_total = torch.maximum(pool.log_total, score) + (-(pool.log_total - score).abs()).exp().log1p()
        value = self.values(state).view(-1, self.heads, self.head_size).float()
        return RunningPool(pool.mean.lerp(value, (score - log_total).exp()[..., None]), log_total)

    def read(self, pool: RunningPool) -> Tensor:
        return self.output(pool.mean.flatten(1))


def consistency_loss(written: Tensor, source: Tensor, group: int) -> Tensor:
    """Eq. 14 for each row of the gists [batch, size], as 1 - cos.

    Constant gists satisfy that. So with a `group` above 1, each summary's gist must
    instead pick its own document among that many neighbouring rows.
    """
    cosines = (F.normalize(written.float(), dim=1) @ F.normalize(source.float(), dim=1).T).float()
    if group == 1:
        return 1 - cosines.diagonal()
    rows = torch.arange(len(cosines), device=cosines.device)
    apart = rows[:, None] // group != rows // group
    return F.cross_entropy(10 * cosines.masked_fill(apart, -torch.inf), rows, reduction="none")
