"""From a decoder's features to the next token: generated or copied (GIGN Eq. 3-5, 10, 11; MLS Eq. 21)."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from gistill.kernels.normalizer import target_logits
from gistill.models.dropout import Dropout
from gistill.settings import ModelSettings

# Keeps the loss and its gradient finite when the gate shuts out the only way to a word.
_FLOOR = 1e-12


def mix_all(scores: Tensor, generating: Tensor, attention: Tensor, copies: Tensor, own_words: Tensor) -> Tensor:
    """Eq. 5 for the vocabulary's log-probabilities `scores` [batch, n, generated], which it overwrites."""
    generating, places = generating[..., None], copies[:, None].expand_as(attention)
    never = scores.new_full((*scores.shape[:2], own_words.shape[1]), -torch.inf)
    scores = torch.cat([scores.add_((generating + _FLOOR).log()), never], dim=2)
    generated = scores.gather(2, places).exp()
    # A word's places all get the sum over them.
    mixed = scores.scatter_(2, places, generated).scatter_add_(2, places, attention * (1 - generating))
    return scores.scatter_(2, places, (mixed.gather(2, places) + _FLOOR).log())


def _steps(tensor: Tensor, mask: Tensor | None) -> Tensor:
    return tensor.flatten(0, 1) if mask is None else tensor[mask]


def mix_targets(
    generated: Tensor, generating: Tensor, attention: Tensor, copies: Tensor, target: Tensor, mask: Tensor | None
) -> Tensor:
    """The log of Eq. 5 for `target[mask]` (every step, if None), given the vocabulary's probability of each."""
    copied = _steps((attention * (copies[:, None] == target[..., None])).sum(2), mask)
    gate = _steps(generating, mask)
    return (gate * generated + (1 - gate) * copied + _FLOOR).log()


class Output(nn.Module):
    """Methods take `table`, the embeddings: a tied model scores words by them."""

    def __init__(self, feature_size: int, words: int, settings: ModelSettings) -> None:
        super().__init__()
        two_layers = settings.tied or settings.decoder == "gign"
        size = settings.embedding if settings.tied else settings.decoder_hidden if two_layers else feature_size
        self.dropout = Dropout(settings.dropout)
        self.narrow = nn.Linear(feature_size, size) if two_layers else nn.Identity()
        self.weight = None if settings.tied else nn.Parameter(torch.randn(words, size) * 0.02)
        self.bias = nn.Parameter(torch.zeros(words))
        self.gate = nn.Linear(feature_size + settings.embedding, 1) if settings.copying else None

    def _word_vectors(self, table: Tensor) -> Tensor:
        return table[: len(self.bias)] if self.weight is None else self.weight

    def generating(self, features: Tensor, inputs: Tensor) -> Tensor | None:
        """p_gen [batch, n] of Eq. 4 and 11, or None for a model that cannot copy."""
        return self.gate(torch.cat([features, inputs], dim=2))[..., 0].float().sigmoid() if self.gate else None

    @torch.no_grad()
    def all_words(
        self,
        table: Tensor,
        features: Tensor,
        generating: Tensor | None,
        attention: Tensor | None,
        copies: Tensor,
        own_words: Tensor,
    ) -> Tensor:
        """Log-probabilities [batch, n, generated + own words] (Eq. 5), for search: they have no gradient.

        The vocabulary is large, so they are made in place, and only the source's words are mixed.
        """
        hidden = self.narrow(self.dropout(features))
        scores = F.linear(hidden, self._word_vectors(table), self.bias).float().log_softmax(2)
        if generating is None or attention is None:
            return scores
        return mix_all(scores, generating, attention, copies, own_words)

    def targets_only(
        self,
        table: Tensor,
        features: Tensor,
        generating: Tensor | None,
        attention: Tensor | None,
        copies: Tensor,
        target: Tensor,
        mask: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """The targets' log-probabilities and label smoothing's mean log-probability, both [batch, target].

        They are zero at padding. A CPU never projects that onto the vocabulary; a GPU does, to keep its shapes fixed.
        """
        kept = mask if mask.is_cpu else None
        vectors, wanted = self._word_vectors(table), _steps(target, kept)
        hidden = self.narrow(self.dropout(_steps(features, kept))).float()
        known = wanted.clamp(max=len(vectors) - 1)
        logits, normalizer = target_logits(hidden, vectors, self.bias, known)
        log_probs = logits - normalizer
        uniform = (hidden * vectors.mean(0)).sum(1) + self.bias.mean() - normalizer
        if generating is not None and attention is not None:
            log_probs = mix_targets(log_probs.exp() * (known == wanted), generating, attention, copies, target, kept)
        zeros = torch.zeros_like(target, dtype=torch.float)
        if kept is None:
            return log_probs.view_as(mask).where(mask, zeros), uniform.view_as(mask).where(mask, zeros)
        return zeros.masked_scatter(mask, log_probs), zeros.masked_scatter(mask, uniform)
