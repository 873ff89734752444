"""The table of docs/performance.md: Gistill beside its peers, in one run, on the same real documents.

    benchmarks/peers/install.sh PEERS
    python benchmarks/speed.py DATA PEERS [training decoding summarizing cold rouge]

DATA is the folder of corpora that docs/data.md describes. Every figure comes from a process of its own, so run this on
an idle machine. It exits with 1 if a target is missed.
"""

import argparse
import json
import lzma
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from heapq import nsmallest
from pathlib import Path
from statistics import median
from typing import Any

from gistill import rouge
from gistill.evaluation.lead import lead_baseline
from gistill.files import Pair, open_corpus
from gistill.text.digest import digest
from gistill.text.sentences import split_sentences
from gistill.text.vocabulary import Tokenizer

HERE = Path(__file__).resolve().parent
BATCH, STEPS = 16, 6
# Slow systems get the first few of the 1,000 articles.
ARTICLES = {"en": 1_000, "t5-small": 64, "bart": 8}
COLD_RUNS = 5
GISTILL = Path(sys.executable).with_name("gistill")


@dataclass(frozen=True)
class Ratio:
    name: str
    value: float
    least: float = 0.0
    most: float = float("inf")

    @property
    def met(self) -> bool:
        return self.least <= self.value <= self.most

    def __str__(self) -> str:
        target = f"at least {self.least:g}" if self.least else f"at most {self.most:.3g}"
        return f"=> {self.name}: {self.value:.2f} ({target}: {'met' if self.met else 'MISSED'})"


def timed(command: Sequence[object], **environment: str) -> tuple[str, float, float]:
    """A command's output, seconds and peak gigabytes. This process imports no torch, as a child inherits its peak."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (HERE, HERE.parent / "tests")))} | environment
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    began = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, env=environment, text=True) as child:
        output = child.stdout.read() if child.stdout else ""
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return output, time.perf_counter() - began, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


@cache
def sample(corpus: Path, split: str, size: int) -> list[Pair]:
    return nsmallest(size, open_corpus(corpus)[split], key=lambda pair: digest(pair.document))


@dataclass(frozen=True)
class Suite:
    data: Path
    peers: Path
    threads: int
    scratch: Path

    def save(self, rows: Iterable[dict[str, str]]) -> Path:
        (path := self.scratch / "pairs.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    def run(self, label: str, script: str, rows: Iterable[dict[str, str]], *options: object) -> dict[str, Any]:
        """The figures that a script of own/ or peers/ prints, with its `rate` and `gigabytes`."""
        python = self.peers / "venv" / "bin" / "python" if script.startswith("peers") else sys.executable
        output, _, gigabytes = timed([python, HERE / script, self.save(rows), "--threads", self.threads, *options])
        found = json.loads(output.splitlines()[-1])
        found |= {"rate": found["count"] / found["seconds"], "gigabytes": gigabytes}
        print(
            f"{label:32} {found['rate']:9.3f} a second  {gigabytes:5.2f} GB  {found['count']:6} in "
            f"{found['seconds']:6.1f} s, after {found['load_seconds']:4.1f} s of loading  ({found['version']})",
            flush=True,
        )
        return found

    def tokenized(self, split: str, size: int) -> list[dict[str, str]]:
        keys = Tokenizer("Latin", placeholders=False).keys
        return [
            {"document": " ".join(keys(pair.document)[:400]), "summary": " ".join(keys(pair.summary)[:99])}
            for pair in sample(self.data / "cnndm", split, size)
        ]

    def training(self) -> Iterator[Ratio]:
        pairs = self.tokenized("validation", BATCH * (1 + STEPS))
        ours = self.run("Gistill", "own/train.py", pairs)
        literal = self.run("the step-by-step loop", "own/train.py", pairs, "--literal")
        print(f"first loss: {ours['first_loss']:.4f} and {literal['first_loss']:.4f}")
        peer = self.run("OpenNMT-py", "peers/opennmt_train.py", pairs, "--steps", STEPS)
        self.run(
            "OpenNMT-py, bilinear attention", "peers/opennmt_train.py", pairs, "--steps", STEPS, "--attention=general"
        )
        reached, limit = ours["operations"] / ours["seconds"], ours["machine_rate"]
        print(f"products: {reached / 1e9:.0f} GFLOP/s over the whole step, {limit / 1e9:.0f} in one large product")
        yield Ratio("share of the machine's limit", reached / limit, least=0.75)
        yield Ratio("speed over OpenNMT-py", ours["rate"] / peer["rate"], least=4)
        yield Ratio("memory over OpenNMT-py", ours["gigabytes"] / peer["gigabytes"], most=1 / 3)

    def decoding(self) -> Iterator[Ratio]:
        pairs = self.tokenized("test", 78)
        ours = self.run("Gistill", "own/decode.py", pairs)
        literal = self.run("the step-by-step model", "own/decode.py", pairs, "--literal", 16)
        same = sum(one == other for one, other in zip(ours["outputs"], literal["outputs"], strict=False))
        print(f"the same 60 tokens for {same} of {literal['count']} documents")
        yield Ratio("speed over the step-by-step model", ours["rate"] / literal["rate"], least=5)

    def summarizing(self) -> Iterator[Ratio]:
        pairs, out = sample(self.data / "cnndm-cased", "test", ARTICLES["en"]), self.scratch / "summaries.jsonl"
        written = {"lead": lead_baseline(pairs, None)[1]}

        def note(label: str) -> None:
            summaries = (json.loads(line)["summary"] for line in out.read_text(encoding="utf-8").splitlines())
            written[label] = ["\n".join(split_sentences(summary)) for summary in summaries]

        def summarize(label: str, script: str, model: object, count: int, *options: object) -> float:
            found = self.run(label, script, articles[:count], "--model", model, "--out", out, *options)
            note(label)
            return found["rate"]

        # `en` is the whole command, with its imports. The others' loading does not count.
        articles, threads = [{"document": pair.document} for pair in pairs], str(self.threads)
        command = [GISTILL, "summarize", self.save(articles), "--model", "en", "--device", "cpu", "--output", out]
        _, seconds, gigabytes = timed(command, OMP_NUM_THREADS=threads, MKL_NUM_THREADS=threads)
        print(f"{'Gistill en':32} {(en := len(pairs) / seconds):9.3f} a second  {gigabytes:5.2f} GB", flush=True)
        note("Gistill en")
        converted, ctranslate2, few = self.peers / "models", "peers/ctranslate2_summarize.py", ARTICLES["bart"]
        t5 = summarize("t5-small, CTranslate2", ctranslate2, converted / "t5-small", ARTICLES["t5-small"])
        int8 = summarize("BART, CTranslate2", ctranslate2, converted / "bart-large-cnn", few)
        ours = summarize("Gistill bart", "own/summarize.py", "bart", few)
        generate = "peers/transformers_summarize.py", "facebook/bart-large-cnn", few
        full = max(summarize(f"BART, transformers, batch {size}", *generate, "--batch", size) for size in (1, 4))
        for count in ARTICLES.values():
            references = [pair.summary for pair in pairs[:count]]
            scores = {name: rouge(texts[:count], references) for name, texts in written.items() if len(texts) >= count}
            print(f"ROUGE-1 on {count}:", "; ".join(f"{name} {score.rouge1:.1f}" for name, score in scores.items()))
        yield Ratio("en over BART on CTranslate2", en / int8, least=100)
        yield Ratio("en over t5-small on CTranslate2", en / t5, least=10)
        yield Ratio("bart over transformers", ours / full, least=6)

    def cold(self) -> Iterator[Ratio]:
        examples = HERE.parent / "examples"
        commands = {
            "import torch": [sys.executable, "-c", "import torch"],
            "English": [GISTILL, "summarize", examples / "article.txt"],
            "Chinese": [GISTILL, "summarize", examples / "article-zh.txt"],
        }
        # With a new cache each time, a compiled kernel would show.
        rounds = [
            {name: timed(line, NUMBA_CACHE_DIR=str(self.scratch / f"{at}"))[1:] for name, line in commands.items()}
            for at in range(COLD_RUNS)
        ]
        seconds = {name: median(times[name][0] for times in rounds) for name in commands}
        for name in commands:
            print(f"{name:32} {seconds[name]:9.2f} s  {rounds[-1][name][1]:5.2f} GB")
        for name in ("English", "Chinese"):
            yield Ratio(f"{name} over import torch", seconds[name] / seconds["import torch"], most=1.5)

    def rouge(self) -> Iterator[Ratio]:
        with lzma.open(self.data / "see2017" / "outputs.jsonl.xz") as file:
            rows = [
                {"prediction": row["pointer-gen-cov"], "summary": row["reference"]} for row in map(json.loads, file)
            ]
        ours, peer = self.run("Gistill", "own/rouge.py", rows), self.run("rouge-score", "peers/rouge_peer.py", rows)
        yield Ratio("speed over rouge-score", ours["rate"] / peer["rate"], least=10)


def main() -> None:
    parts = ["training", "decoding", "summarizing", "cold", "rouge"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("peers", type=Path)
    parser.add_argument("parts", nargs="*", help="all by default")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {', '.join(unknown)}. Choose from {', '.join(parts)}.")
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        suite = Suite(arguments.data, arguments.peers, arguments.threads, Path(scratch))
        for part in arguments.parts or parts:
            print(f"\n## {part}", flush=True)
            ratios += (found := list(getattr(suite, part)()))
            print(*found, sep="\n", flush=True)
    sys.exit(not all(ratio.met for ratio in ratios))


if __name__ == "__main__":
    main()
