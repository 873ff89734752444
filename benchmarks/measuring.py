"""What the benchmarks of speed share: their texts, and timing a command in a process of its own. They need Linux."""

import argparse
import json
import lzma
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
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


def new_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of corpora that docs/measurements.md describes")
    parser.add_argument("--quick", action="store_true", help="a small share of the work, to see that it runs")
    return parser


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
