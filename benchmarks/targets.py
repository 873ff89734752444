"""Gistill's targets, each as a ratio from this one run. It exits with 1 if one is missed.

    python benchmarks/targets.py DATA [install cold news headlines document rouge] [--quick]

This checkout is installed, without extras, in a new environment. Release 0.2.0 is built from the repository's history,
and borrows torch from the present environment, which needs the dev extra and: pip install accelerate sumy
"""

import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from measuring import (
    CORES,
    ROOT,
    Cost,
    Row,
    joined,
    new_parser,
    old_release,
    publish,
    run,
    spread,
    summaries_in,
    test_split,
    timed,
    typical,
    with_parts,
    write_table,
)
from sumy_lexrank import has_punkt

from gistill import evaluate

PARTS = ("install", "cold", "news", "headlines", "document", "rouge")


@dataclass
class Suite:
    data: Path
    scratch: Path
    quick: bool

    def scaled(self, size: int) -> int:
        return size // 15 if self.quick else size

    @cached_property
    def base(self) -> Path:
        """As `pip install .` leaves it, pip and bytecode included."""
        run(sys.executable, "-m", "venv", base := self.scratch / "base")
        run(base / "bin/python", "-Im", "pip", "install", "--quiet", "--disable-pip-version-check", ROOT)
        return base

    @cached_property
    def old_release(self) -> Path:
        built = old_release(self.scratch)
        self.old(ROOT / "examples/article-zh.txt", built=built)  # to bring its libraries into the file cache
        return built

    def new(self, *arguments: object, cores: int = len(CORES), **variables: str) -> Cost:
        return timed(self.base / "bin/gistill", "summarize", *arguments, cores=cores, PYTHONPATH="", **variables)

    def old(self, *arguments: object, cores: int = len(CORES), built: Path | None = None) -> Cost:
        command = sys.executable, "-m", "gistill", "summarize", "--device", "cpu"
        return timed(*command, *arguments, cores=cores, PYTHONPATH=str(built or self.old_release))

    def in_bulk(self, release: str, table: Path, cores: int = len(CORES)) -> tuple[Cost, list[str]]:
        output = self.scratch / "summaries.jsonl"
        cost = getattr(self, release)(table, "--output", output, "--overwrite", cores=cores)
        return cost, summaries_in(output, table.read_bytes().count(b"\n") if table.suffix == ".jsonl" else 1)

    @cached_property
    def stories(self) -> list[dict[str, str]]:
        return test_split(self.data, "cnndm-cased")

    def install(self) -> Iterator[Row]:
        files = (path for path in self.base.rglob("*") if not path.is_symlink())
        megabytes = sum(path.stat().st_blocks for path in files) * 512 / 1e6
        yield Row("A base install, in MB on disk", f"{megabytes:.0f} MB", "", megabytes, most=350)

    def cold(self) -> Iterator[Row]:
        """Each run has a new, empty home, so none profits from a cache of an earlier one."""
        (article := self.scratch / "article.txt").write_text(self.stories[-1]["document"], encoding="utf-8")
        torch, ours = [], []
        timed(*(importing := (sys.executable, "-c", "import torch")))
        for _ in range(1 if self.quick else 5):
            home = tempfile.mkdtemp(dir=self.scratch)
            ours.append(self.new(article, HOME=home, XDG_CACHE_HOME=home))
            torch.append(timed(*importing))
        beside = typical(torch).seconds
        for work, cost in {"One article, cold": typical(ours), "The same, the first time": ours[0]}.items():
            yield Row(
                work, f"{cost.seconds:.2f} s", f"`import torch`, {beside:.2f} s", cost.seconds / beside, most=0.25
            )

    def news(self) -> Iterator[Row]:
        count, output = self.scaled(1_000), self.scratch / "sumy.jsonl"
        table = write_table(self.scratch / "news.jsonl", (row["document"] for row in spread(self.stories, count)))
        sumy = count / timed(sys.executable, ROOT / "benchmarks/sumy_lexrank.py", table, output, cores=1).seconds
        summaries_in(output, count)
        one = count / self.in_bulk("new", table, cores=1)[0].seconds
        peer = f"sumy's LexRank{'' if has_punkt() else ' with an untrained Punkt'}, {sumy:.0f} a second"
        yield Row(f"{count:,} news articles on one core", f"{one:.0f} a second", peer, one / sumy, least=2)
        if len(CORES) > 1:
            two = count / self.in_bulk("new", table, cores=2)[0].seconds
            yield Row("The same on two cores", f"{two:.0f} a second", "one core", two / one, least=1.7)

    def headlines(self) -> Iterator[Row]:
        posts = [row["document"] for corpus in ("lcsts", "csl") for row in test_split(self.data, corpus)]
        posts = [post for post in posts if len(post) <= 200][: self.scaled(1_000)]  # a longer one gets sentences
        table = write_table(self.scratch / "posts.jsonl", posts)
        new, old = (self.in_bulk(release, table)[0].seconds for release in ("new", "old"))
        yield Row(f"{len(posts):,} Chinese headlines", f"{new:.1f} s", f"0.2.0, {old:.1f} s", old / new, least=3)

    def document(self) -> Iterator[Row]:
        text = joined((row["document"] for row in self.stories), self.scaled(2_000_000))
        (book := self.scratch / "book.txt").write_text(text, encoding="utf-8")
        new, old = (self.in_bulk(release, book)[0] for release in ("new", "old"))
        for field, work, unit, most in (
            (0, f"One document of {len(text):,} characters", "{:.1f} s", 0.25),
            (1, "Its peak memory", "{:.0f} MB", 0.5),
        ):
            yield Row(
                work, unit.format(new[field]), f"0.2.0, {unit.format(old[field])}", new[field] / old[field], most=most
            )

    def rouge(self) -> Iterator[Row]:
        stories = spread(self.stories, self.scaled(len(self.stories)))
        _, summaries = self.in_bulk(
            "new", write_table(self.scratch / "test.jsonl", (row["document"] for row in stories))
        )
        result = evaluate(
            [(row["document"], row["summary"]) for row in stories], predictions={"new": summaries}, lead=3
        )
        ours, lead = (system.rouge.rouge1 for system in (result["new"], result.lead))
        yield Row(
            f"ROUGE-1 on {len(stories):,} `cnndm-cased` test stories",
            f"{ours:.1f}",
            f"lead-3, {lead:.1f}",
            ours,
            least=43.2,
        )


def main() -> None:
    arguments = with_parts(new_parser(__doc__), PARTS)
    with tempfile.TemporaryDirectory() as scratch:
        suite = Suite(arguments.data, Path(scratch), arguments.quick)
        publish((row for part in arguments.parts for row in getattr(suite, part)()), arguments.quick)


if __name__ == "__main__":
    main()
