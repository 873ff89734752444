"""Train the judge of whether a run of Chinese clauses can stand alone, and put it into the package.

    python recipes/wholeness.py --data data

It needs no labels: writers' own punctuation shows where a text or a sentence can open, and where a sentence can end.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from gistill.files import open_corpus
from gistill.files.atomic import write_atomically
from gistill.models.encoders import RecurrentEncoder
from gistill.models.inputs import padded
from gistill.runtime.folder import BUNDLED_FOLDER, SCORER, WEIGHTS, save_arrays
from gistill.runtime.live import as_arrays
from gistill.runtime.wholeness import UNKNOWN_CUE, Wholeness, cues_of, numbered, numbers_of
from gistill.settings import ModelSettings
from gistill.summarizing.headlines.clauses import run_of, sentences_of
from gistill.text.sentences import split_sentences
from gistill.training.batches import BatchOrder
from gistill.training.export import graph_of

NEWS, OTHERS = ("zh-baidu", "zh-cctv", "zh-chinanews"), ("zh-wikipedia", "csl")
SIZES = ModelSettings(embedding=48, encoder_hidden=96)
KNOWN_CUES, HIDDEN_CUES = 5_000, 0.1
BATCH, LEARNING_RATE = 256, 6e-3
LONGEST_RUN, MOST_CLAUSES, LONGEST_TEXT = 60, 4, 2_500
HEADLINES = 0.4  # the share that is used. They show that one short clause can be whole, though news seldom stops there.
UNSURE = -1

Example = tuple[str, tuple[int, int, int]]  # a run, and the truth for each of `Wholeness`


class WholenessNetwork(nn.Module):
    def __init__(self, cues: int) -> None:
        super().__init__()
        size = 2 * SIZES.encoder_hidden
        self.embedding = nn.Embedding(cues, SIZES.embedding)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.encoder = RecurrentEncoder(SIZES)
        self.output = nn.Sequential(nn.Linear(2 * size, 64), nn.ReLU(), nn.Linear(64, len(Wholeness._fields)))

    def forward(self, cues: Tensor) -> Tensor:
        """Logits [batch, 3] for cues [batch, words, 4]."""
        mask = cues[..., 0] > 0
        if self.training:
            cues = cues.masked_fill(torch.rand(cues.shape) < HIDDEN_CUES, UNKNOWN_CUE)
        read = self.encoder(self.embedding(cues).sum(2), mask)
        strongest = read.states.masked_fill(~mask[..., None], -1).amax(1)
        return self.output(torch.cat([read.final, strongest], dim=1)).float()


def runs_of(text: str, is_news: bool, draw: random.Random) -> Iterator[Example]:
    """One that ends at each clause. An article's body and an abstract do not open as a text that stands alone does."""
    for number, sentence in enumerate(sentences_of(dict(enumerate(split_sentences(text[:LONGEST_TEXT]))))):
        clauses = sentence.clauses
        for last, clause in enumerate(clauses):
            first = draw.randint(max(last - MOST_CLAUSES + 1, 0), last)
            run = run_of(clauses[first : last + 1])
            if clause.end and clause.text and clauses[first].text and len(run) <= LONGEST_RUN:
                earlier = [other.role for other in clauses[:first] if other.role != "scene"]
                opens = UNSURE if earlier[-1:] in (["speech"], ["evidence"]) else int(not earlier)
                ends = int(clause.is_last or clause.end[0] in "；;")
                yield run, (0 if number else opens if is_news else UNSURE, opens, ends)


def examples_of(data: Path, split: str) -> Iterator[Example]:
    draw = random.Random(0)
    for name in (*NEWS, *OTHERS):
        for pair in open_corpus(data / name)[split]:
            yield from runs_of(pair.document, name in NEWS, draw)
            if name in NEWS and draw.random() < HEADLINES:
                yield "，".join(pair.summary.rstrip("？！").split()), (1, 1, 1)


def losses_of(network: WholenessNetwork, rows: list[np.ndarray], truths: np.ndarray) -> Tensor:
    """For each of `Wholeness`."""
    wanted, logits = torch.from_numpy(truths).float(), network(torch.from_numpy(padded(rows)).long())
    each = F.binary_cross_entropy_with_logits(logits, wanted.clamp(min=0), reduction="none")
    return (each * (wanted != UNSURE)).sum(0) / (wanted != UNSURE).sum(0).clamp(min=1)


def as_rows(examples: list[Example], numbers: dict[str, int]) -> tuple[list[np.ndarray], np.ndarray]:
    return [numbered(run, numbers).astype(np.int16) for run, _ in examples], np.array([truth for _, truth in examples])


def train(examples: list[Example], numbers: dict[str, int], epochs: int) -> WholenessNetwork:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    network, (rows, truths) = WholenessNetwork(len(numbers) + UNKNOWN_CUE + 1), as_rows(examples, numbers)
    order = BatchOrder(np.arange(len(rows)), np.array(list(map(len, rows))), BATCH, seed=0)
    steps = epochs * order.per_epoch
    optimizer = torch.optim.AdamW(network.parameters(), LEARNING_RATE, betas=(0.9, 0.99), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 100, 1 - step / steps))
    for step in range(steps):
        optimizer.zero_grad()
        chosen = order[step]
        (losses := losses_of(network, [rows[row] for row in chosen], truths[chosen])).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        if step % 1000 == 0:
            print(f"step {step:,} of {steps:,}: loss {losses.sum().item():.3f}", flush=True)
    return network.eval()


@torch.no_grad()
def save(network: WholenessNetwork, cues: list[str], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    weights = as_arrays({name: weight.half() for name, weight in network.state_dict().items()})
    save_arrays(folder / WEIGHTS, weights, {"cues": "\n".join(cues)})
    unlike = [{"cues": torch.ones(runs, words, 4, dtype=torch.long)} for runs, words in ((2, 7), (3, 11))]
    graph = graph_of(network, lambda given: {"chances": network(given["cues"]).sigmoid()}, unlike)
    write_atomically(folder / SCORER, graph.SerializeToString())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--out", type=Path, default=BUNDLED_FOLDER / "zh-wholeness")
    parser.add_argument("--epochs", type=int, default=2)
    arguments = parser.parse_args()
    examples = list(examples_of(arguments.data, "train"))
    counts = Counter(cue for run, _ in examples[::8] for word in cues_of(run) for cue in word)
    cues = [cue for cue, _ in counts.most_common(KNOWN_CUES)]
    print(f"{len(examples):,} runs", flush=True)
    network = train(examples, numbers_of(cues), arguments.epochs)
    save(network, cues, arguments.out)

    rows, truths = as_rows(list(examples_of(arguments.data, "validation"))[::4], numbers_of(cues))
    with torch.no_grad():
        for name, loss, truth in zip(Wholeness._fields, losses_of(network, rows, truths), truths.T, strict=True):
            share = truth[truth != UNSURE].mean()
            blind = -share * np.log(share) - (1 - share) * np.log(1 - share)
            print(f"{name}: validation loss {loss:.3f}; {blind:.3f} for a judge that knows only the share")


if __name__ == "__main__":
    main()
