"""Validation loss and ROUGE."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch.nn import functional as F

from gistill.files import Pair
from gistill.metric import RougeResult, rouge
from gistill.models.batch import collate
from gistill.models.inputs import Example
from gistill.runtime.live import Model
from gistill.text.vocabulary import PAD
from gistill.training.losses import supervised_losses
from gistill.training.steps import gains_from_bfloat16

_BATCH, _BASE_BATCH = 32, 8


def score(summaries: Sequence[str], pairs: Sequence[Pair], script: str) -> RougeResult:
    references = [pair.references or (pair.summary,) for pair in pairs]
    return rouge(summaries, references, tokens="characters" if script == "Chinese" else "words")


def quality(result: RougeResult) -> float:
    """The one figure by which checkpoints and settings are compared."""
    return (result.rouge1 + result.rouge2 + result.rougeLsum) / 3


@dataclass(frozen=True)
class Validation:
    losses: dict[str, float]
    rouge: RougeResult
    gist_similarity: float | None  # mean cosine between the gists of different documents; near 1 they have collapsed
    summaries: list[str]  # of the validator's `written` pairs


class Validator:
    def __init__(self, model: Model, pairs: Sequence[Pair], most_written: int | None = None) -> None:
        """The loss is taken on all `pairs`. Writing costs more, so it may be kept to the first."""
        self.written = sorted(pairs[:most_written], key=lambda pair: len(pair.document))
        size = _BASE_BATCH if model.settings.base.name else _BATCH
        self.pairs = sorted(pairs, key=lambda pair: len(pair.document))
        tokenizer = model.tokenizer
        examples = [
            Example.of(
                model.vocabulary, tokenizer.keys(pair.document), tokenizer.summary_keys(pair.summary, pair.document)
            )
            for pair in self.pairs
        ]
        self.summary_lengths = sorted(len(example.summary) for example in examples)
        self.batches = [
            collate(examples[start : start + size], model.vocabulary, model.settings.model).to(model.network.device)
            for start in range(0, len(examples), size)
        ]

    @torch.no_grad()
    def __call__(self, model: Model) -> Validation:
        """ROUGE is that of plain greedy search, which is cheap and ranks checkpoints well enough."""
        model.network.eval()
        tokens = sum(int((batch.target != PAD).sum()) for batch in self.batches)
        losses: Counter[str] = Counter()
        gists = []
        for batch in self.batches:
            with torch.autocast("cpu", torch.bfloat16, enabled=gains_from_bfloat16(model) and batch.source.is_cpu):
                memory = model.network.encode(batch)
                each = supervised_losses(model, memory, batch, tokens, len(self.pairs))
            losses.update({name: loss.item() for name, loss in each.items()})
            if memory.source.gist is not None:
                gists.append(F.normalize(memory.source.gist.float(), dim=1))
        writer, documents = model.writer, [pair.document for pair in self.written]
        summaries = [drafts[0].text if drafts else "" for drafts in writer.write(documents, beam=1)]
        count = len(self.pairs)
        similarity = None
        if gists and count > 1:
            similarity = (torch.cat(gists).sum(0).square().sum().item() - count) / (count * (count - 1))
        return Validation(dict(losses), score(summaries, self.written, model.vocabulary.script), similarity, summaries)
