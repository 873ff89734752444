"""The part of every rank but 0 in a run: gradients. It reads its own copy of the data, and needs no --out."""

import torch

from gistill.distributed import Ranks
from gistill.distributed.interrupts import stop_requests
from gistill.files import Pairs
from gistill.runtime.live import Model
from gistill.text.vocabulary import Vocabulary
from gistill.training.checkpoint import Position, settings_of
from gistill.training.corpus import load_corpus, tokenizer_of
from gistill.training.data import TrainingData, training_rows, training_split
from gistill.training.steps import Stepper


def follow(ranks: Ranks, splits: dict[str, Pairs], device: torch.device) -> None:
    """Each message here answers one of rank 0's, in `run._lead` and `Trainer.run`."""
    plan, script = ranks.share()
    settings = settings_of(plan)
    pairs, tokenizer = training_split(splits), tokenizer_of(settings, script)
    # One rank of each machine fills its cache. The others open it after the next message, which waits for all.
    corpus = load_corpus(pairs, tokenizer, settings.model.source_tokens) if ranks.local_number == 0 else None
    model = Model.new(settings, Vocabulary(**ranks.share()))
    corpus = corpus or load_corpus(pairs, tokenizer, settings.model.source_tokens)
    data = TrainingData(pairs.name, corpus, training_rows(splits, corpus, settings.training.validation_pairs), [])
    ranks.agree(data.outline)

    model.network.to(device)
    stepper = Stepper(model, data, plan, ranks)
    stepper.align()
    position, _ = stepper.agree(Position(), stop=False)
    with stop_requests(second_acts=False) as stop:
        while position.progress < 1:
            stepper(position)
            position, stopping = stepper.agree(position, stop.is_set())
            if stopping:
                raise KeyboardInterrupt
    ranks.exchange()  # rank 0 calibrates and saves the model first
