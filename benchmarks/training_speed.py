"""GIGN's training step at paper size, beside the literal step-by-step loop that the tests use as their oracle.

    python benchmarks/training_speed.py

Each runs in a process of its own, on the same random batch: 16 pairs of 400 and 60 tokens.
"""

import os
import resource
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")  # as the command does

PAIRS, SOURCE, TARGET, STEPS = 16, 400, 60, 5
LEAST_SPEED_UP, MOST_GIGABYTES = 2.5, 2.0


def measure(literal: bool) -> tuple[float, float, float]:
    """Pairs a second, peak gigabytes and the first step's loss."""
    import literal_gign
    import numpy as np
    import torch

    from gistill.models.batch import Example, collate
    from gistill.models.folder import Model
    from gistill.settings import preset_settings
    from gistill.text.vocabulary import Vocabulary
    from gistill.training.losses import accumulate_gradient, loss_weights

    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    settings = preset_settings("gign", "paper")
    size = settings.model.vocabulary
    model = Model.new(settings, Vocabulary(list(map(str, range(size))), size, {}, "Latin"))
    sources = np.random.default_rng(0).integers(5, size + 1000, (PAIRS, SOURCE))
    batch = collate([Example(source, source[: TARGET - 1]) for source in sources], model.vocabulary, settings.model)
    optimizer = torch.optim.Adam(model.network.parameters(), fused=True)
    weights = loss_weights(settings.loss, settings.loss.coverage_from)

    seconds, losses = [], []
    for _ in range(1 + STEPS):
        began = time.perf_counter()
        optimizer.zero_grad()
        if literal:
            _, parts = literal_gign.losses(model.network, batch)
            loss = sum(weights[name] * part for name, part in parts.items())
            loss.backward()
            losses.append(loss.item())
        else:
            losses.append(
                sum(weights[name] * part for name, part in accumulate_gradient(model, [batch], weights).items())
            )
        optimizer.step()
        seconds.append(time.perf_counter() - began)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return PAIRS / statistics.median(seconds[1:]), peak / 1e9, losses[0]


def main() -> None:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        plain, ours = pool.map(measure, [True, False])
    for name, (speed, gigabytes, loss) in (("step by step", plain), ("Gistill", ours)):
        print(f"{name:13} {speed:5.1f} pairs/s  {gigabytes:.2f} GB  loss {loss:.4f}")
    print(f"{ours[0] / plain[0]:.2f} times as fast (target: {LEAST_SPEED_UP}, in at most {MOST_GIGABYTES} GB)")
    sys.exit(ours[0] < LEAST_SPEED_UP * plain[0] or ours[1] > MOST_GIGABYTES)


if __name__ == "__main__":
    main()
