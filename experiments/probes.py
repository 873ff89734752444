"""What a trained model's numbers say about it, apart from its summaries."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch.nn import functional as F

from gistill.files import Pair
from gistill.runtime.live import Model
from gistill.text.vocabulary import PAD
from gistill.training.validation import Validator


@torch.no_grad()
def probe(model: Model, pairs: Sequence[Pair]) -> dict[str, float]:
    """The loss per token and, for a model that a gist guides, two signs of whether that gist means anything.

    `gist_similarity` is the cosine between different documents' gists: near 1, they have collapsed.
    `gist_worth` is how much the loss rises when each document gets another's gist: near 0, the decoder ignores it.
    """
    network, batches = model.network.eval(), Validator(model, pairs).batches
    tokens = sum(int((batch.target != PAD).sum()) for batch in batches)
    loss = swapped_loss = 0.0
    cosines = []
    for batch in batches:
        memory = network.encode(batch)
        loss -= network.teacher_force(memory, batch.target).log_probs.sum().item() / tokens
        if model.settings.model.gist != "off":
            others = memory.source.gist.roll(1, 0)
            swapped = replace(memory, source=replace(memory.source, gist=others))
            swapped_loss -= network.teacher_force(swapped, batch.target).log_probs.sum().item() / tokens
            cosines.append(F.cosine_similarity(memory.source.gist, others))
    if not cosines:
        return {"loss": loss}
    return {"loss": loss, "gist_similarity": torch.cat(cosines).mean().item(), "gist_worth": swapped_loss - loss}
