"""What the scripts of own/ and peers/ share: their arguments, their input and their last line of output.

Each script imports its library only after `parse`, since libraries read the environment as they load.
"""

import argparse
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def new_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pairs", type=Path, help="a JSON Lines file")
    parser.add_argument("--threads", type=positive, default=1, help="how many cores to use")
    return parser


def parse(parser: argparse.ArgumentParser) -> tuple[argparse.Namespace, list[dict[str, str]]]:
    """The arguments and the pairs. Also holds every thread pool to --threads."""
    arguments = parser.parse_args()
    for pool in ("OMP", "MKL", "OPENBLAS", "RAYON"):
        os.environ[f"{pool}_NUM_THREADS"] = str(arguments.threads)
    # Gistill's command gives torch huge pages, so the peers get them too.
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
    with arguments.pairs.open(encoding="utf-8") as file:
        pairs = [json.loads(line) for line in file if line.strip()]
    if not pairs:
        parser.error(f"{arguments.pairs} has no pairs")
    return arguments, pairs


def one_line(text: str) -> str:
    return " ".join(text.split())


def write_summaries(path: Path, summaries: list[str]) -> None:
    path.write_text("".join(json.dumps({"summary": summary.strip()}) + "\n" for summary in summaries))


class Report:
    """One script's figures. Loading counts its imports; `cpu_seconds` shows whether it kept its cores busy."""

    def __init__(self, package: str) -> None:
        self._figures: dict[str, object] = {"version": f"{package} {version(package)}"}
        self._spent = {"seconds": 0.0, "cpu_seconds": 0.0}

    @contextmanager
    def loading(self) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self._figures["load_seconds"] = time.perf_counter() - began

    @contextmanager
    def working(self) -> Iterator[None]:
        began, cpu_began = time.perf_counter(), time.process_time()
        yield
        self._spent["seconds"] += time.perf_counter() - began
        self._spent["cpu_seconds"] += time.process_time() - cpu_began

    def print(self, count: int, **details: object) -> None:
        print(json.dumps({"count": count} | self._figures | self._spent | details))
