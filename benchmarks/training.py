"""Training's targets, each from this one run. It exits with 1 if one is missed.

    python benchmarks/training.py DATA [step time] [--quick]

`step` sets a paper-size step beside the machine's matrix-product rate, on every core. `time` trains with default
settings on one core: this checkout for 7.5 minutes, and release 0.2.0 for 15, which needs: pip install accelerate
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measuring import ROOT, Row, environment, new_parser, old_release, publish, timed, with_parts

from gistill import evaluate

CORPORA = {"csl": "characters", "dialogsum": "words"}
OLD_MINUTES = 15.0


def step(data: Path, quick: bool) -> Iterator[Row]:
    def measured(precision: str) -> dict[str, float] | None:
        script, steps = ROOT / "benchmarks/training_step.py", "2" if quick else "30"
        command = [sys.executable, script, data / "cnndm", precision, steps]
        return json.loads(subprocess.run(command, env=environment(), stdout=subprocess.PIPE, check=True).stdout)

    def rates(found: dict[str, float]) -> tuple[str, str]:
        ours = f"{found['pairs']:.1f} pairs a second, {found['step']:.0f} GFLOP/s"
        return ours, f"one large product, {found['product']:.0f} GFLOP/s"

    if full := measured("float32"):
        yield Row("A paper-size step's share, in float32", *rates(full), full["step"] / full["product"], least=0.75)
    if full and (half := measured("bfloat16")):
        yield Row("In bfloat16, times that step's speed", *rates(half), half["pairs"] / full["pairs"], least=1)


def gain(corpus: Path, old: Path, new: Path, quick: bool) -> Row:
    """Both models are run by this checkout, on the test split."""
    found = evaluate(corpus, [old, new], tokens=CORPORA[corpus.name], limit=50 if quick else None)
    before, now, lead = (
        " / ".join(f"{score:.1f}" for score in (system.rouge.rouge1, system.rouge.rouge2, system.rouge.rougeLsum))
        for system in (*found.systems, found.lead)
    )
    difference = found.comparisons[-1].differences["rouge1"]
    low, high = difference.interval
    return Row(
        f"ROUGE-1 gain on `{corpus.name}` in half the time ({low:+.1f} to {high:+.1f})",
        now,
        f"0.2.0, {before}; {found.lead.name}, {lead}",
        difference.mean,
        least=0,
    )


def time(data: Path, quick: bool) -> Iterator[Row]:
    minutes = OLD_MINUTES / (30 if quick else 1)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        releases = {"old": (old_release(scratch), minutes), "new": (ROOT / "src", minutes / 2)}
        for corpus in CORPORA:
            for name, (source, budget) in releases.items():
                options = "--out", scratch / corpus / name, "--minutes", budget, "--device", "cpu"
                variables = {"PYTHONPATH": str(source), "GISTILL_CORPUS_CACHE": str(scratch / f"{name}-cache")}
                timed(sys.executable, "-m", "gistill", "train", data / corpus, *options, cores=1, **variables)
            yield gain(data / corpus, *(scratch / corpus / name for name in releases), quick)


def main() -> None:
    parts = {"step": step, "time": time}
    arguments = with_parts(new_parser(__doc__), list(parts))
    publish((row for part in arguments.parts for row in parts[part](arguments.data, arguments.quick)), arguments.quick)


if __name__ == "__main__":
    main()
