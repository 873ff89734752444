"""Multi-head attention and the blocks built from it (MLS Eq. 8-14; the Transformer baseline)."""

import torch
from torch import Tensor, nn

from gistill.models.dropout import Dropout
from gistill.settings import ModelSettings

_NEIGHBOUR_BIAS = 6.0


def sinusoids(start: int, length: int, size: int, device: torch.device) -> Tensor:
    """The Transformer's position signal, [length, size]."""
    rates = 10_000 ** (-torch.arange(0, size, 2, device=device) / size)
    angles = torch.arange(start, start + length, device=device)[:, None] * rates
    return torch.cat([angles.sin(), angles.cos()], dim=1)[:, :size]


class RelativeBias(nn.Module):
    """Each head's liking for the token at each distance, up to `reach` either way (Raffel et al., 2020).

    From sinusoids alone, a small corpus never teaches a head to look at a neighbour, which copying a phrase needs.
    So three heads of four start out doing that.
    """

    def __init__(self, heads: int, reach: int) -> None:
        super().__init__()
        self.reach = reach
        looked_at = torch.tensor([-1, -2, 1, reach + 1]).repeat(heads)[:heads, None]
        self.by_distance = nn.Parameter(_NEIGHBOUR_BIAS * (looked_at == torch.arange(-reach, reach + 1)))

    def forward(self, queries: int, keys: int) -> Tensor:
        """[heads, queries, keys], where the queries are the last of the keys."""
        places = torch.arange(keys, device=self.by_distance.device)
        distances = (places - places[keys - queries :, None]).clamp(-self.reach, self.reach)
        return self.by_distance.index_select(1, (distances + self.reach).flatten()).view(-1, queries, keys)


class MultiHeadAttention(nn.Module):
    """With `rectified`, Q, K and V pass through a ReLU (MLS Eq. 10-12). Only self-attention can have a `reach`."""

    def __init__(
        self, size: int, source_size: int, settings: ModelSettings, rectified: bool = False, reach: int = 0
    ) -> None:
        super().__init__()
        self.heads = settings.heads
        self.relative = RelativeBias(settings.heads, reach) if reach else None
        inner = settings.heads * settings.head_size
        self.queries = nn.Linear(size, inner)
        self.keys_and_values = nn.Linear(source_size, 2 * inner)
        self.activation = nn.ReLU() if rectified else nn.Identity()
        self.output = nn.Linear(inner, size)

    def project(self, source: Tensor) -> Tensor:
        """[batch, length, source size] to keys and values, [batch, 2, heads, length, head size]."""
        both = self.activation(self.keys_and_values(source))
        return both.view(*source.shape[:2], 2, self.heads, -1).permute(0, 2, 3, 1, 4)

    def forward(self, states: Tensor, projected: Tensor, visible: Tensor) -> tuple[Tensor, Tensor]:
        """The attended values [batch, queries, size] and the weights [batch, heads, queries, length].

        `visible` broadcasts to the weights and is True where a query may look.
        """
        queries = self.activation(self.queries(states)).view(*states.shape[:2], self.heads, -1).transpose(1, 2)
        keys, values = projected.unbind(1)
        scores = (queries * queries.shape[-1] ** -0.5) @ keys.transpose(2, 3)
        if self.relative:
            scores = scores + self.relative(states.shape[1], keys.shape[2])
        weights = scores.float().masked_fill(~visible, -torch.inf).softmax(-1)
        return self.output((weights @ values).transpose(1, 2).flatten(2)), weights


class Residual(nn.Module):
    def __init__(self, size: int, dropout: float) -> None:
        super().__init__()
        self.dropout = Dropout(dropout)
        self.norm = nn.LayerNorm(size)

    def forward(self, states: Tensor, branch: Tensor) -> Tensor:
        return self.norm(states + self.dropout(branch))


class FeedForward(nn.Module):
    """MLS Eq. 14, with its residual connection and layer norm."""

    def __init__(self, size: int, settings: ModelSettings) -> None:
        super().__init__()
        self.widen = nn.Linear(size, settings.feed_forward)
        self.narrow = nn.Linear(settings.feed_forward, size)
        self.residual = Residual(size, settings.dropout)

    def forward(self, states: Tensor) -> Tensor:
        return self.residual(states, self.narrow(self.widen(states).relu()))


class SelfAttentionBlock(nn.Module):
    def __init__(self, size: int, settings: ModelSettings, rectified: bool) -> None:
        super().__init__()
        self.attention = MultiHeadAttention(size, size, settings, rectified, settings.relative)
        self.residual = Residual(size, settings.dropout)
        self.feed_forward = FeedForward(size, settings)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """states [batch, source, size]; mask [batch, source] is True at real tokens."""
        attended, _ = self.attention(states, self.attention.project(states), mask[:, None, None])
        return self.feed_forward(self.residual(states, attended))
