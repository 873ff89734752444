"""The Dual-LSTM matcher: Lowe et al.'s dual encoder, trained on the corpus that it judges."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from gistill.models.encoders import RecurrentEncoder
from gistill.models.inputs import Example
from gistill.settings import ModelSettings
from gistill.training.batches import BatchOrder
from gistill.training.cleaning.words import Words

_SIZES = ModelSettings(encoder="lstm", embedding=128, encoder_hidden=32, source_tokens=128, target_tokens=48)
_EMBEDDINGS = 8192  # Words share them, so that a name never seen in training still matches itself.
_BATCH = 64
_MOST_EPOCHS = 2
_LEARNING_RATE = 3e-3
_TEMPERATURE = 0.07


class DualEncoder(nn.Module):
    """One LSTM reads both texts, and a learned matrix compares the two: c' M r.

    Lowe et al. take the last state, which needs far more pairs than most corpora have. Here a text is a
    weighted mean of its states and embeddings, so training starts from matching rare words.
    """

    def __init__(self, rarity: np.ndarray) -> None:
        super().__init__()
        states = 2 * _SIZES.encoder_hidden
        self.rarity = nn.Buffer(torch.from_numpy(rarity))
        self.embedding = nn.Embedding(_EMBEDDINGS, _SIZES.embedding)
        self.encoder = RecurrentEncoder(_SIZES)
        self.gate = nn.Linear(states, 1)
        self.match = nn.Parameter(torch.eye(states + _SIZES.embedding))
        nn.init.normal_(self.embedding.weight, std=0.1)

    def forward(self, examples: Sequence[Example]) -> Tensor:
        """The cosine of every document with every summary, [documents, summaries]."""
        documents = self._encode([example.source[: _SIZES.source_tokens] for example in examples])
        summaries = self._encode([example.summary[: _SIZES.target_tokens] for example in examples])
        return functional.normalize(documents @ self.match) @ functional.normalize(summaries).T

    def _encode(self, texts: list[np.ndarray]) -> Tensor:
        device = self.rarity.device
        words = pad_sequence([torch.from_numpy(text) for text in texts], batch_first=True).to(device)
        mask = torch.arange(words.shape[1]) < torch.tensor([len(text) for text in texts])[:, None]
        embedded = self.embedding(words % _EMBEDDINGS)
        states = self.encoder(embedded, mask.to(device)).states
        weights = (self.rarity[words] * self.gate(states)[..., 0].sigmoid())[:, None]  # 0 at padding
        return torch.cat([weights @ states, weights @ embedded], dim=2)[:, 0]


class Matcher:
    """Two dual encoders, each for the half of the corpus that it never saw.

    A network memorizes the pairs it trains on, the wrong ones too, and would vouch for all of them.
    """

    def __init__(
        self, words: Words, rows: np.ndarray, steps: int, seed: int, device: torch.device, show: Callable[[float], None]
    ) -> None:
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            self._networks = [DualEncoder(words.rarity).to(device) for _ in range(2)]
        lengths = np.minimum(words.corpus.source_lengths, _SIZES.source_tokens)
        for half, network in enumerate(self._networks):
            batches = BatchOrder(rows[words.halves(rows) != half], lengths, _BATCH, seed)
            total = min(steps, _MOST_EPOCHS * batches.per_epoch)
            optimizer = torch.optim.Adam(network.parameters(), _LEARNING_RATE, fused=True)
            for step in range(total):
                show((half + step / total) / 2)
                optimizer.param_groups[0]["lr"] = _LEARNING_RATE * (1 - step / total)
                _update(network, optimizer, words.crossed(batches[step], batches[step]))

    @torch.no_grad()
    def scores(self, examples: Sequence[Example], halves: np.ndarray) -> np.ndarray:
        """A cosine for each example, from the network that did not train on its half."""
        scores = np.zeros(len(examples))
        by_length = np.argsort([len(example.source) for example in examples])
        for half, network in enumerate(self._networks):
            own = by_length[halves[by_length] == half]
            for start in range(0, len(own), _BATCH):
                batch = own[start : start + _BATCH]
                scores[batch] = network([examples[number] for number in batch]).diagonal().cpu().numpy()
        return scores


@torch.enable_grad()
def _update(network: DualEncoder, optimizer: torch.optim.Optimizer, examples: list[Example]) -> None:
    """Each document must pick its own summary from those of the batch, and each summary its document."""
    logits = network(examples) / _TEMPERATURE
    loss = -(logits.log_softmax(0) + logits.log_softmax(1)).diagonal().mean()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
