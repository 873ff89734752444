"""Our addition for copying: tell the decoder where in the source its last tokens stand.

A plain pointer must learn from scratch to copy the next token of a phrase, and on little data it scrambles names.
The trail depends on the tokens alone, so teacher forcing still needs no loop through the network.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

LONGEST_RUN = 4


def extend_trail(trail: Tensor, copies: Tensor, tokens: Tensor) -> Tensor:
    """For each source position, how many of the latest output tokens match the source up to there.

    trail [batch, n, source] is the answer before `tokens` [batch, n]; copies [batch, source] are output ids.
    """
    return (F.pad(trail[..., :-1], (1, 0)) + 1).clamp_(max=LONGEST_RUN) * (copies[:, None] == tokens[..., None])


def trail_of_each_step(copies: Tensor, previous: Tensor) -> Tensor:
    """[batch, target, source], after each of the output ids `previous` [batch, target]."""
    steps = [torch.zeros_like(copies[:, None], dtype=torch.int8)]
    for tokens in previous.split(1, dim=1):
        steps.append(extend_trail(steps[-1], copies, tokens))
    return torch.cat(steps[1:], dim=1)


class TrailReader(nn.Module):
    """The encoder's state where the last token was most likely copied from, as an addition to its embedding."""

    def __init__(self, state_size: int, embedding: int) -> None:
        super().__init__()
        self.project = nn.Linear(state_size, embedding, bias=False)

    def forward(self, trail: Tensor, states: Tensor) -> Tensor:
        weights = trail.float().square_().square_()
        return self.project((weights @ states) / weights.sum(-1, keepdim=True).clamp(min=1))


class TrailBias(nn.Module):
    """An attention bonus for the token that continues a run, as large as the decoder's state wants it."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.bonus = nn.Linear(hidden, LONGEST_RUN + 1)
        nn.init.zeros_(self.bonus.weight)
        with torch.no_grad():
            self.bonus.bias.copy_(torch.arange(LONGEST_RUN + 1).sqrt() * 3)

    def forward(self, state: Tensor, trail: Tensor) -> Tensor:
        """state [batch, n, hidden] and trail [batch, n, source] to a bias [batch, n, source]."""
        return self.bonus(state).float().gather(2, F.pad(trail[..., :-1], (1, 0)).long())
