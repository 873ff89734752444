"""The self-critical loss (GIGN Eq. 15): make a sample likelier by as much as it beats the greedy summary."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from gistill.metric import summary_lcs_f1
from gistill.runtime.live import AnyNetwork, LiveEngine, Model
from gistill.runtime.search import Hypothesis, search
from gistill.text.tokens import is_word
from gistill.text.vocabulary import END, LINE, PAD, Vocabulary


def reward(tokens: Sequence[int], reference: Sequence[int], vocabulary: Vocabulary) -> float:
    """Summary-level ROUGE-L F1 of output ids, which like ROUGE leaves out marks."""

    def counts(token: int) -> bool:
        return token not in (PAD, END) and (
            token >= vocabulary.generated or is_word(vocabulary.words[token]) or token < LINE
        )

    def sentences(ids: Sequence[int]) -> list[list[int]]:
        return [list(filter(counts, line)) for is_break, line in groupby(ids, LINE.__eq__) if not is_break]

    return summary_lcs_f1(sentences(tokens), sentences(reference))


def policy_loss(network: AnyNetwork, memory: Any, samples: Sequence[Hypothesis], advantages: Sequence[float]) -> Tensor:
    """Rescore the samples in one teacher-forced pass."""
    ids = [torch.tensor(draft.tokens + [END] * draft.complete) for draft in samples]
    target = pad_sequence(ids, batch_first=True, padding_value=-1).to(network.device)
    log_probs = network.teacher_force(memory, target.clamp(min=0), target >= 0).log_probs
    return -(log_probs.sum(1) * log_probs.new_tensor(advantages)).sum()


def self_critical_loss(model: Model, memory: Any, references: Tensor) -> Tensor:
    """Summed over the batch."""
    network, longest = model.network, model.settings.model.target_tokens
    was_training = network.training
    network.eval()
    # Most samples lose to the baseline, so probability would drain into any token that could not be sampled.
    # Weights cast without gradients must not stay in autocast's cache for the rescoring.
    with torch.autocast(
        network.device.type, enabled=torch.is_autocast_enabled(network.device.type), cache_enabled=False
    ):
        engine = LiveEngine(network)
        encoding = engine.encoding_of(memory)
        greedy, sampled = (
            [found[0] for found in search(engine, encoding, beam=1, min_tokens=0, max_tokens=longest, sample=sample)]
            for sample in (None, np.random.default_rng(int(torch.randint(1 << 62, ()))))  # by the step's own seed
        )
    network.train(was_training)
    advantages = [
        reward(sample.tokens, reference, model.vocabulary) - reward(baseline.tokens, reference, model.vocabulary)
        for sample, baseline, reference in zip(sampled, greedy, references.tolist(), strict=True)
    ]
    return policy_loss(network, memory, sampled, advantages)
