"""Our salience head: which of the source's words and bigrams will the summary use?"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

_HIDDEN = 96


class SalienceHead(nn.Module):
    def __init__(self, state_size: int, gist_size: int) -> None:
        super().__init__()
        self.state = nn.Linear(state_size, _HIDDEN)
        self.gist = nn.Linear(gist_size, 2 * _HIDDEN)
        self.output = nn.Linear(_HIDDEN, 3)
        nn.init.constant_(self.output.bias, -2.0)

    def forward(self, states: Tensor, gist: Tensor) -> Tensor:
        """Logits [batch, source, 3]: the summary has the token, has it twice, has the bigram it starts."""
        scale, shift = self.gist(gist)[:, None].chunk(2, dim=2)
        return self.output(torch.addcmul(shift, self.state(states), 1 + scale).relu()).float()


def salience_loss(logits: Tensor, salient: Tensor, mask: Tensor) -> Tensor:
    """Each document's mean cross-entropy, [batch]."""
    losses = F.binary_cross_entropy_with_logits(logits, salient.float(), reduction="none").mean(2)
    return (losses * mask).sum(1) / mask.sum(1)
