"""Fitting a writer's salience head again, to other summaries than those that its decoder learned from."""

import numpy as np
import torch

from gistill.files import Pairs
from gistill.models.batch import collate
from gistill.models.salience import salience_loss
from gistill.runtime.live import Model
from gistill.training.batches import BatchOrder
from gistill.training.corpus import load_corpus

_BATCH, _RATE = 128, 2e-3


def refit_salience(model: Model, pairs: Pairs, steps: int) -> None:
    """Nothing that the decoder reads is changed, which takes a decoder without a gist."""
    network, settings = model.network.eval(), model.settings.model
    corpus = load_corpus(pairs, model.tokenizer, settings.source_tokens)
    renumbering = corpus.renumbering(model.vocabulary)
    order = BatchOrder(np.arange(len(corpus)), corpus.source_lengths, _BATCH, seed=0)
    optimizer = torch.optim.Adam([*network.gist.parameters(), *network.salience.parameters()], _RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)
    for step in range(steps):
        batch = collate(corpus.examples(order[step], renumbering), model.vocabulary, settings).to(network.device)
        with torch.no_grad():
            source = network.encode(batch).source
        logits = network.salience(source.states, network.gist(source.states, source.mask))
        optimizer.zero_grad()
        salience_loss(logits, batch.salient, source.mask).mean().backward()
        optimizer.step()
        schedule.step()
