"""Check that a device trains every preset, resumes, cleans and summarizes.

python recipes/check_device.py data --device cuda --jobs 16
"""

import argparse
import multiprocessing
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

import gistill
from gistill.files import open_corpus
from gistill.settings import PRESETS
from gistill.training.checkpoint import CHECKPOINT, Checkpoint

EXAMPLES = Path(__file__).parent.parent / "examples"
BRIEF = {
    "training.batch_size": 8,
    "training.validation_pairs": 2,
    "training.patience": 0,
    "search.calibrate": False,
    "model.target_tokens": 16,
}
Check = Callable[[Path, Path, str], None]  # of the corpora's folder, a new folder and the device


def _pairs(corpus: Path, count: int) -> list[tuple[str, str]]:
    return [(pair.document, pair.summary) for pair in islice(open_corpus(corpus)["train"], count)]


def trains(preset: str, size: str, data: Path, out: Path, device: str) -> None:
    """Through every phase of the loss, to a model that also runs on a CPU."""
    pairs = _pairs(data / ("dialogsum" if preset in ("gign", "pgn") else "csl"), 200)
    settings = BRIEF | ({"loss.rl": 0.9, "loss.rl_from": 0.6} if preset == "gign" else {})
    gistill.train(pairs, out, preset=preset, size=size, settings=settings, steps=5, device=device, quiet=True)
    for place in (device, "cpu"):
        assert gistill.Summarizer.load(out, place).summarize(pairs[0][0], beam=2).text


def resumes(data: Path, out: Path, device: str) -> None:
    train = partial(gistill.train, _pairs(data / "dialogsum", 200), out, settings=BRIEF, steps=60, device=device)

    def interrupt() -> None:
        while not (out / CHECKPOINT).exists() or not Checkpoint.load(out).position.step:
            time.sleep(0.02)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with suppress(KeyboardInterrupt):
        train(quiet=True)
    assert 0 < Checkpoint.load(out).position.step < 60
    train(quiet=True, resume=True)
    assert Checkpoint.load(out).position.finished


def cleans(data: Path, out: Path, device: str) -> None:
    gistill.clean(_pairs(data / "csl", 1500), out, filter="matcher", steps=20, device=device, quiet=True)
    assert any(True for pairs in open_corpus(out).values() for _ in pairs)


def summarizes_as_a_cpu_does(data: Path, out: Path, device: str) -> None:
    command = [sys.executable, "-m", "gistill", "summarize", *map(str, sorted(EXAMPLES.glob("*.txt"))), "--device"]
    found, wanted = (subprocess.check_output([*command, place], text=True) for place in (device, "cpu"))
    assert found.strip() and found == wanted, (found, wanted)


CHECKS: dict[str, Check] = {
    "summarize": summarizes_as_a_cpu_does,
    "resume": resumes,
    "clean": cleans,
    **{f"train-{preset}-{size}": partial(trains, preset, size) for preset in PRESETS for size in PRESETS[preset]},
}


def passes(data: Path, device: str, name: str) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        try:
            CHECKS[name](data, Path(scratch) / "out", device)
        except Exception:
            print(f"FAILED {name}\n{traceback.format_exc()}", flush=True)
            return False
    print(f"ok     {name}", flush=True)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of corpora, with csl and dialogsum")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--jobs", type=int, default=1, help="checks at a time")
    parser.add_argument("--only", nargs="+", choices=CHECKS, default=CHECKS, metavar="CHECK")
    arguments = parser.parse_args()
    with ProcessPoolExecutor(arguments.jobs, multiprocessing.get_context("fork")) as pool:
        results = list(pool.map(partial(passes, arguments.data, arguments.device), arguments.only))
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
