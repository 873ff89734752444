"""What the benchmarks of speed share: their texts, and timing a command in a process of its own. They need Linux."""

import argparse
import json
import lzma
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
OLD_RELEASE = "0c23932"
CORES = sorted(os.sched_getaffinity(0))
_BYTECODE_SETTINGS = ("PYTHONDONTWRITEBYTECODE", "PYTHONPYCACHEPREFIX")
# A child's peak memory starts at that of its parent, so a small process stands between.
_LAUNCHER = """
import os, sys, time
report, cores, *command = sys.argv[1:]
os.sched_setaffinity(0, map(int, cores.split()))
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
os.write(int(report), f"{time.perf_counter() - began} {usage.ru_maxrss * 1024 / 1e6}".encode())
sys.exit(status != 0)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    beside: str
    value: float
    least: float = -float("inf")
    most: float = float("inf")

    @property
    def met(self) -> bool:
        return self.least <= self.value <= self.most

    def __str__(self) -> str:
        target = f"at least {self.least:g}" if self.least > -float("inf") else f"at most {self.most:g}"
        verdict = "met" if self.met else "MISSED"
        return f"| {self.work} | {self.ours} | {self.beside} | {self.value:.2f} | {target}: {verdict} |"


def run(*command: object) -> None:
    ran = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if ran.returncode:
        sys.exit(ran.stderr)


def old_release(scratch: Path) -> Path:
    """Release 0.2.0 from the repository's history, as a folder for PYTHONPATH."""
    archive, source, built = (scratch / name for name in ("old.tar", "old-source", "old"))
    run("git", "-C", ROOT, "archive", "--output", archive, OLD_RELEASE)
    with tarfile.open(archive) as tar:
        tar.extractall(source, filter="data")
    run(sys.executable, "-Im", "pip", "install", "--quiet", "--no-deps", "--target", built, source)
    return built


def publish(rows: Iterable[Row], quick: bool) -> None:
    """Print each row as it ends, and exit with 1 if one missed its target, which is for the full size."""
    print("| Work | Gistill | Beside | Result | Target |\n|---|---|---|---|---|")
    all_met = True
    for row in rows:
        print(row, flush=True)
        all_met &= row.met
    sys.exit(not (all_met or quick))


def new_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of corpora that docs/measurements.md describes")
    parser.add_argument("--quick", action="store_true", help="a small share of the work, to see that it runs")
    return parser


def with_parts(parser: argparse.ArgumentParser, known: Sequence[str]) -> argparse.Namespace:
    parser.add_argument("parts", nargs="*", default=known, metavar="PART", help="all by default")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.parts) - set(known):
        parser.error(f"there is no part {', '.join(unknown)}. Choose from {', '.join(known)}.")
    return arguments


def environment(cores: int = len(CORES)) -> dict[str, str]:
    """A user's: bytecode is kept, and no library is held to fewer threads than it has cores."""
    kept = {name: value for name, value in os.environ.items() if name not in _BYTECODE_SETTINGS}
    return kept | {f"{pool}_NUM_THREADS": str(cores) for pool in ("OMP", "MKL")}


def timed(*command: object, cores: int = len(CORES), **variables: str) -> Cost:
    with tempfile.TemporaryFile() as report:
        launcher = [sys.executable, "-Sc", _LAUNCHER, str(report.fileno()), " ".join(map(str, CORES[:cores]))]
        ran = subprocess.run(
            [*launcher, *map(str, command)],
            env=environment(cores) | variables,
            pass_fds=[report.fileno()],
            capture_output=True,
            text=True,
        )
        if ran.returncode:
            sys.exit(f"failed: {' '.join(map(str, command))}\n{ran.stderr}")
        report.seek(0)
        return Cost(*map(float, report.read().split()))


def typical(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(median, zip(*costs, strict=True)))


def test_split(data: Path, corpus: str) -> list[dict[str, str]]:
    with lzma.open(data / corpus / "test.jsonl.xz") as file:
        return list(map(json.loads, file))


def spread(items: list, count: int) -> list:
    """Evenly over a split, which may be sorted by its sources. One that is too small is repeated."""
    return list(islice(cycle(items[:: max(1, len(items) // count)]), count))


def joined(texts: Iterable[str], characters: int) -> str:
    """One document of this length."""
    parts, size = [], 0
    for text in cycle(texts):
        parts.append(text)
        if (size := size + len(text) + 2) > characters + 2:
            break
    return "\n\n".join(parts)[:characters]


def write_table(path: Path, texts: Iterable[str]) -> Path:
    path.write_text("".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts), encoding="utf-8")
    return path


def summaries_in(path: Path, count: int) -> list[str]:
    """A run that skipped its work must not pass for a fast one."""
    with path.open(encoding="utf-8") as file:
        summaries = [json.loads(line)["summary"] for line in file]
    if len(summaries) != count or not all(summaries):
        sys.exit(f"{path.name} has {sum(map(bool, summaries))} summaries of {count}")
    return summaries
