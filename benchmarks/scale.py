"""Seconds and peak memory from the start of `gistill train` to its first finished step, at the papers' corpus sizes.

The training split that we have is repeated to a tenth of the paper's size and to all of it. Every row starts with a
number of its own, so no two documents are the same and the vocabulary keeps growing. Each run starts with an empty
corpus cache. Time in proportion means a ratio of 10 or less. The temporary folder needs 3 GB.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from gistill.files import Pair, Pairs, open_corpus

CORPORA = {"cnndm": ("gign", 287_000), "lcsts": ("mls", 2_400_000)}  # the preset, and the paper's training pairs
VALIDATION_PAIRS = 1_000


def repeated(pairs: Pairs) -> Iterator[Pair]:
    while True:
        yield from pairs


def write_corpus(source: Path, pairs: int, folder: Path) -> None:
    splits = open_corpus(source)
    rows = {
        "train": islice(repeated(splits["train"]), pairs),
        "validation": islice(splits["validation"], min(pairs, VALIDATION_PAIRS)),
    }
    folder.mkdir()
    for name, split in rows.items():
        with (folder / f"{name}.jsonl").open("w", encoding="utf-8") as file:
            for number, pair in enumerate(split):
                row = {"document": f"{number} {pair.document}", "summary": pair.summary}
                print(json.dumps(row, ensure_ascii=False), file=file)


def to_first_step(preset: str, folder: Path) -> tuple[float, float]:
    """Seconds and peak GB. A run writes its first log entry when its first update is done."""
    out = folder / "run"
    options = ["--preset", preset, "--size", "paper", "--epochs", "10", "--device", "cpu"]
    command = [sys.executable, "-m", "gistill", "train", folder / "corpus", "--out", out, *options]
    began = time.monotonic()
    process = subprocess.Popen(command, env=os.environ | {"GISTILL_CORPUS_CACHE": str(folder / "cache")})
    while not (out / "logs").exists():
        if process.poll() is not None:
            sys.exit(f"training {preset} ended before its first step")
        time.sleep(0.05)
    seconds = time.monotonic() - began
    process.kill()
    _, _, usage = os.wait4(process.pid, 0)
    return seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("GISTILL_DATA", "data"), help="the corpora")
    parser.add_argument("--corpus", choices=CORPORA, action="append", help="repeatable; both by default")
    parser.add_argument("--quick", action="store_true", help="a five-hundredth of the pairs")
    arguments = parser.parse_args()
    for name in arguments.corpus or CORPORA:
        preset, full_size = CORPORA[name]
        results = []
        for share in (0.1, 1.0):
            pairs = max(1, round(full_size * share / (500 if arguments.quick else 1)))
            with tempfile.TemporaryDirectory() as folder:
                write_corpus(arguments.data / name, pairs, Path(folder) / "corpus")
                seconds, peak = to_first_step(preset, Path(folder))
            results.append((seconds, peak))
            print(f"{name}, {preset} paper, {pairs:>9,} pairs: {seconds:7.1f} s, {peak:.2f} GB", flush=True)
        time_ratio, memory_ratio = (large / small for small, large in zip(*results, strict=True))
        print(f"{name}, ratios for ten times the pairs: time {time_ratio:.2f}, memory {memory_ratio:.2f}", flush=True)


if __name__ == "__main__":
    main()
