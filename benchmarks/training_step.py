"""A step of GIGN at paper size, beside one large matrix product in the same number format. It prints JSON.

    python benchmarks/training_step.py CORPUS float32|bfloat16 STEPS

The step is the one that `gistill train` takes: batching, every supervised loss, clipping and Adam. Only the products of
real tokens count as its work. The large product is timed after each step, as a shared machine's speed drifts.
"""

import json
import sys
import time
from statistics import median

from gistill.cli import tune_process

tune_process("train")

import torch  # noqa: E402

from gistill.distributed import joined  # noqa: E402
from gistill.files import open_corpus  # noqa: E402
from gistill.runtime.live import Model  # noqa: E402
from gistill.settings import ModelSettings, change, preset_settings  # noqa: E402
from gistill.training.checkpoint import Position  # noqa: E402
from gistill.training.corpus import tokenizer_of  # noqa: E402
from gistill.training.data import prepare  # noqa: E402
from gistill.training.steps import Stepper  # noqa: E402

SQUARE, WARMING_STEPS = 2048, 3


def operations(model: ModelSettings, words: int, source: int, target: int) -> int:
    """In one pair's matrix products: one pass forward, and twice that back."""
    embedding, hidden, width, gist = model.embedding, model.decoder_hidden, model.attention, model.gist_size
    state = 2 * model.encoder_hidden
    lstms, keys, pooling = 4 * state * (embedding + model.encoder_hidden), state * width, 2 * model.gist_heads * state
    lstm, running_gist_and_query = 4 * hidden * (embedding + hidden), (hidden + gist) * (gist + width)
    attention, output = source * (width + state), (hidden + gist + state + words) * hidden
    return 3 * 2 * (source * (lstms + keys + pooling) + target * (lstm + running_gist_and_query + attention + output))


def product_rate(matrix: torch.Tensor, product: torch.Tensor) -> float:
    began = time.perf_counter()
    torch.mm(matrix, matrix, out=product)
    return 2 * SQUARE**3 / (time.perf_counter() - began)


def main(corpus: str, precision: str, steps: str) -> None:
    settings = change(preset_settings("gign", "paper"), {"training.bfloat16": precision == "bfloat16"})
    sizes = settings.model
    data = prepare(
        {"train": open_corpus(corpus)["train"]}, tokenizer_of(settings, "Latin"), sizes.source_tokens, 1, len
    )
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    model = Model.new(settings, data.corpus.vocabulary(data.rows, sizes, "Latin"))
    matrices = torch.randn(2, SQUARE, SQUARE, dtype=getattr(torch, precision))
    seconds, rows, rates = 0.0, [], []
    with joined() as ranks:
        stepper = Stepper(model, data, {"seed": 0}, ranks)
        if stepper.bfloat16 != (precision == "bfloat16"):
            return print("null")
        for step in range(WARMING_STEPS + int(steps)):
            began = time.perf_counter()
            stepper(Position(step=step, progress=settings.loss.coverage_from))
            if step >= WARMING_STEPS:
                seconds += time.perf_counter() - began
                rows += list(stepper.order[step])
                rates.append(product_rate(*matrices))
    sources = data.corpus.source_lengths[rows].clip(max=sizes.source_tokens)
    targets = (data.corpus.summary_lengths[rows] + 1).clip(max=sizes.target_tokens)
    work = sum(
        operations(sizes, model.vocabulary.generated, int(s), int(t)) for s, t in zip(sources, targets, strict=True)
    )
    print(json.dumps({"pairs": len(rows) / seconds, "step": work / seconds / 1e9, "product": median(rates) / 1e9}))


if __name__ == "__main__":
    main(*sys.argv[1:])
