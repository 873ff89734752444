"""Train the document scorer, and put it into the package. It takes about ten minutes of one core.

    python recipes/scorer.py --data data
    python recipes/scorer.py --data data --without meetings --out runs/no-meetings

The second leaves a kind of document out, to see how the scorer does on a kind that it has never met.
"""

import argparse
import pickle
import random
from pathlib import Path

import numpy as np
import torch
from scorer_examples import Example, commonest_roots, examples_of
from torch import Tensor
from torch.nn import functional as F

from gistill.files.atomic import write_atomically
from gistill.models.document import DocumentNetwork, Opinion
from gistill.runtime.document import Weights
from gistill.runtime.folder import BUNDLED_FOLDER, SCORER, WEIGHTS, save_arrays
from gistill.runtime.live import as_arrays
from gistill.training.export import graph_of

DOCUMENTS_A_STEP = 6
LEARNING_RATE = 4e-3


def tensors_of(example: Example) -> dict[str, Tensor]:
    return {
        name: torch.from_numpy(array.astype(np.int64 if array.dtype == np.int32 else np.float32))
        for name, array in example.inputs._asdict().items()
    }


def loss_of(opinion: Opinion, example: Example, given: dict[str, Tensor]) -> Tensor:
    """Over about as many as the summary has, so that a long document counts no more than a short one."""
    in_source = torch.bincount(given["tokens"]).float()
    uses = torch.from_numpy(example.word_uses).float().minimum(in_source)
    once, again = opinion.words.unbind(1)
    words = F.binary_cross_entropy_with_logits(once, (uses > 0).float(), reduction="sum")
    # Uses past those that the source has cannot be matched, so they are not counted.
    words += (
        (uses - 1).clamp(min=0) * F.softplus(-again) + ((uses > 0) & (uses < in_source)) * F.softplus(again)
    ).sum()
    pairs = F.binary_cross_entropy_with_logits(
        opinion.bigrams, torch.from_numpy(example.pair_uses).float(), reduction="sum"
    )
    best = torch.from_numpy(example.best).float()
    sentences = F.binary_cross_entropy_with_logits(opinion.sentences, best, reduction="sum")
    return (words + pairs) / (uses.sum() + 10) + 0.5 * sentences / (best.sum() + 1)


def train(kinds: list[tuple[str, float, list[Example]]], steps: int, seed: int) -> DocumentNetwork:
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    network, draw = DocumentNetwork(dropout=0.1), random.Random(seed)
    rest = [parameter for name, parameter in network.named_parameters() if name != "embedding.weight"]
    groups = [{"params": rest, "weight_decay": 0.03}, {"params": [network.embedding.weight], "weight_decay": 0.3}]
    optimizer = torch.optim.AdamW(groups, LEARNING_RATE, betas=(0.9, 0.99), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 100, 1 - step / steps))
    total = 0.0
    for step in range(1, steps + 1):
        optimizer.zero_grad()
        for _, _, examples in draw.choices(kinds, [share for _, share, _ in kinds], k=DOCUMENTS_A_STEP):
            given = tensors_of(example := draw.choice(examples))
            (loss := loss_of(network(given), example, given)).backward()
            total += loss.item()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0 * DOCUMENTS_A_STEP)
        optimizer.step()
        schedule.step()
        if step % 500 == 0:
            print(f"step {step:,}: loss {total / 500 / DOCUMENTS_A_STEP:.3f}", flush=True)
            total = 0.0
    return network.eval()


def save(network: DocumentNetwork, roots: list[str], examples: list[Example], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    weights = as_arrays({name: weight.half() for name, weight in network.state_dict().items()})
    save_arrays(folder / WEIGHTS, weights, {"roots": " ".join(roots)})
    with torch.no_grad():
        graph = graph_of(
            network,
            lambda given: {name: logits.sigmoid() for name, logits in network(given)._asdict().items()},
            list(map(tensors_of, examples)),
            Weights._fields.__contains__,
        )
    write_atomically(folder / SCORER, graph.SerializeToString())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument(
        "--cache", type=Path, default=Path("runs/scorer-examples"), help="a file; delete it to start anew"
    )
    parser.add_argument("--out", type=Path, default=BUNDLED_FOLDER / "scorer")
    parser.add_argument("--without", nargs="*", default=[], help="corpora whose names start so are left out")
    parser.add_argument("--steps", type=int, default=13_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if not arguments.cache.exists():
        roots = commonest_roots(arguments.data)
        kinds = list(examples_of(arguments.data, {root: rank for rank, root in enumerate(roots, 1)}))
        arguments.cache.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(arguments.cache, pickle.dumps((roots, kinds)))
    roots, kinds = pickle.loads(arguments.cache.read_bytes())
    # Two that differ in every size that may vary, for the tracer.
    unlike = [
        next(examples[0] for name, _, examples in kinds if name == wanted)
        for wanted in ("cnndm-cased", "meetings-focus")
    ]
    kinds = [kind for kind in kinds if not kind[0].startswith(tuple(arguments.without))]
    save(train(kinds, arguments.steps, arguments.seed), roots, unlike, arguments.out)


if __name__ == "__main__":
    main()
