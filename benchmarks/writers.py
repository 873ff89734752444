"""The writers' figures in docs/measurements.md.

    python benchmarks/writers.py DATA news headlines speed bart
    python benchmarks/writers.py DATA dialogues --models runs/whole runs/no-additions

DATA is the folder of corpora that it describes. `speed` and `bart` need the hub extra. What is written goes into
`--out`, beside its source, to be read: ROUGE does not see a false sentence.
"""

import argparse
import json
import random
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from quality import abstraction, compare, load, report, write

from gistill import Summarizer
from gistill.files import Pair

KINDS = {"cnndm-cased": 30, "wikipedia": 8, "scitldr": 8, "papers-acl": 6, "email-subjects": 4, "judgments": 4}
BASE = "google/flan-t5-small"


def drawn(arguments: argparse.Namespace, corpus: str, count: int) -> list[Pair]:
    return random.Random(arguments.seed).sample(load(arguments.data / corpus, arguments.split), count)


def save(path: Path, pairs: Sequence[Pair], summaries: Sequence[str]) -> None:
    rows = ({"document": pair.document, "written": text} for pair, text in zip(pairs, summaries, strict=True))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def news(arguments: argparse.Namespace) -> None:
    pairs, bundled = drawn(arguments, "cnndm-cased", 300), Summarizer.load()
    written = write(bundled, pairs, abstractive=True)
    save(arguments.out / "news.jsonl", pairs, written)
    result = report("cnndm-cased", pairs, {"--abstractive": written, "the default": write(bundled, pairs)}, lead=3)
    compare(result, "--abstractive", "lead-3")
    abstraction("--abstractive", pairs, written)


def headlines(arguments: argparse.Namespace) -> None:
    """A Wikipedia article gets back its lead, which the corpus holds as its summary."""
    pairs = [
        replace(pair, document=f"{pair.summary}\n\n{pair.document}") if corpus == "wikipedia" else pair
        for corpus, count in KINDS.items()
        for pair in drawn(arguments, corpus, count)
    ]
    save(arguments.out / "headlines.jsonl", pairs, write(Summarizer.load(), pairs, headline=True))


def speed(arguments: argparse.Namespace) -> None:
    """CPU time on one core. `bart --plain` is BART-large in int8 on CTranslate2, with its published settings."""
    first, *pairs = drawn(arguments, "cnndm-cased", 9)
    ours, bart = Summarizer.load(threads=1), Summarizer.load("bart", threads=1)
    seconds = {}
    for name, summarizer, batches, options in (
        ("bart --plain", bart, [pairs], {"plain": True}),
        ("--abstractive, one by one", ours, [[pair] for pair in pairs], {"abstractive": True}),
        ("--abstractive, together", ours, [pairs], {"abstractive": True}),
        ("--headline, one by one", ours, [[pair] for pair in pairs], {"headline": True}),
    ):
        write(summarizer, [first], **options)
        began = time.process_time()
        for batch in batches:
            write(summarizer, batch, **options)
        seconds[name] = (time.process_time() - began) / len(pairs)
        print(f"{name}: {seconds[name]:.2f} s a story, {seconds['bart --plain'] / seconds[name]:.1f} times as fast")


def bart(arguments: argparse.Namespace) -> None:
    """`--model bart` beside `--plain`, on the first `--stories` of those of `news`. The two take turns to go first."""
    pairs, summarizer = drawn(arguments, "cnndm-cased", 300)[: arguments.stories], Summarizer.load("bart", threads=1)
    ways: dict[str, dict[str, bool]] = {"bart": {}, "bart --plain": {"plain": True}}
    systems: dict[str, list[str]] = {name: [] for name in ways}
    seconds = dict.fromkeys(ways, 0.0)
    summarizer.summarize(pairs[0].document[:500])
    for number, pair in enumerate(pairs):
        for name in sorted(ways, reverse=not number % 2):
            began = time.process_time()
            systems[name] += write(summarizer, [pair], **ways[name])
            seconds[name] += time.process_time() - began
    compare(report("cnndm-cased", pairs, systems, lead=3), "bart", "bart --plain")
    print(f"bart takes {seconds['bart'] / seconds['bart --plain']:.2f} times the CPU time of bart --plain")


def untrained(folder: Path) -> Path:
    from gistill.runtime.base import open_base
    from gistill.runtime.live import Model
    from gistill.settings import preset_on_base
    from gistill.training.export import export

    Model.new(preset_on_base("transformer", BASE), open_base(BASE).vocabulary).save(folder)
    export(folder)
    return folder


def dialogues(arguments: argparse.Namespace) -> None:
    """`--models` may name `base`, which is the base alone."""
    pairs, systems = load(arguments.data / "dialogsum", arguments.split)[: arguments.dialogues], {}
    for name in arguments.models:
        with tempfile.TemporaryDirectory() as scratch:
            summarizer = Summarizer.load(untrained(Path(scratch)) if name == "base" else name)
            systems[name] = write(summarizer, pairs, plain=arguments.plain)
        save(arguments.out / f"dialogues-{Path(name).name}.jsonl", pairs, systems[name])
    result = report("dialogsum", pairs, systems)
    for name in arguments.models[1:]:
        compare(result, arguments.models[0], name)


def main() -> None:
    parts = {part.__name__: part for part in (news, headlines, speed, bart, dialogues)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--models", nargs="+", default=["base"])
    parser.add_argument("--plain", action="store_true", help="the top beam, unchecked")
    parser.add_argument("--stories", type=int, default=300, help="for bart, which takes 7 s of CPU time for each")
    parser.add_argument("--dialogues", type=int, help="only the first so many")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--split", default="test")
    parser.add_argument("--out", type=Path, default=Path("runs/written"))
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](arguments)


if __name__ == "__main__":
    main()
