"""The command, the Python call and the HTTP route on a sentence, an article, a book and 10,000 rows, in both languages.

    python benchmarks/everyday.py DATA [--quick]

The command's time has its start in it. The Python call and the server have loaded their models. They get the first
fifth of the rows, and their time is scaled up. A test split that is too small is repeated. It needs the serve extra.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

from measuring import (
    ROOT,
    environment,
    joined,
    new_parser,
    spread,
    summaries_in,
    test_split,
    timed,
    typical,
    write_table,
)

from gistill import Summarizer
from gistill.text.sentences import split_sentences

GISTILL = [sys.executable, "-m", "gistill"]
CLIENTS = 16
CALLS_SHARE = 5  # Python and HTTP get one part in this many of a table.
# The corpora of each language's articles and rows, and the characters of its book.
LANGUAGES = {
    "English": ("cnndm-cased", ("scitldr", "dialogsum", "email-subjects"), 1_000_000),
    "Chinese": ("zh-legal-news", ("lcsts", "csl"), 500_000),
}


@dataclass(frozen=True)
class Work:
    name: str
    texts: list[str]
    is_table: bool = False  # Otherwise each text is timed alone, and the median counts.


def works(data: Path, quick: bool) -> Iterator[Work]:
    repeats, share = (1, 100) if quick else (5, 1)
    for language, (news, short, characters) in LANGUAGES.items():
        articles = [row["document"] for row in test_split(data, news)]
        rows = spread([row["document"] for corpus in short for row in test_split(data, corpus)], 10_000 // share)
        some = spread(articles[len(articles) // 2 :], 2 * repeats)
        yield Work(f"{language} sentence", [max(split_sentences(text)[:3], key=len) for text in some[::2]])
        yield Work(f"{language} article", some[1::2])
        yield Work(f"{language} book", [joined(articles, characters // share)])
        yield Work(f"{language}, {len(rows):,} rows", rows, is_table=True)


def by_command(work: Work, scratch: Path) -> str:
    output, costs = scratch / "summaries.jsonl", []
    for texts in [work.texts] if work.is_table else zip(work.texts):
        if work.is_table:
            path = write_table(scratch / "rows.jsonl", texts)
        else:
            (path := scratch / "text.txt").write_text(texts[0], encoding="utf-8")
        # One file goes to standard output, as most users have it.
        costs.append(timed(*GISTILL, "summarize", path, *["--output", output, "--overwrite"] * work.is_table))
    if work.is_table:
        summaries_in(output, len(work.texts))
    return f"{spoken(typical(costs).seconds)} | {typical(costs).megabytes:.0f} MB"


def by_calls(work: Work, summarize_all: Callable[[list[str]], list[str]]) -> str:
    seconds = []
    for texts in [work.texts[: len(work.texts) // CALLS_SHARE]] if work.is_table else [[text] for text in work.texts]:
        began = time.perf_counter()
        summaries = summarize_all(texts)
        seconds.append(time.perf_counter() - began)
        if sum(map(bool, summaries)) != len(texts):
            sys.exit(f"{work.name}: a summary is missing")
    return spoken(median(seconds) * (CALLS_SHARE if work.is_table else 1))


def in_python(summarizer: Summarizer, texts: list[str]) -> list[str]:
    return [summary.text for summary in summarizer.summarize_many(texts)]


def over_http(port: int, texts: list[str]) -> list[str]:
    """One request a text, from several clients that each keep their connection."""

    def client(own: list[str]) -> list[str]:
        summaries = []
        with closing(HTTPConnection("127.0.0.1", port)) as connection:
            for text in own:
                body = json.dumps({"text": text}, ensure_ascii=False).encode()
                connection.request("POST", "/summarize", body, {"Content-Type": "application/json"})
                answer = json.load(connection.getresponse())
                summaries.append(answer.get("summary") or sys.exit(f"the server answered {answer}"))
        return summaries

    with ThreadPoolExecutor(CLIENTS) as pool:
        shares = [texts[number::CLIENTS] for number in range(min(CLIENTS, len(texts)))]
        return [summary for summaries in pool.map(client, shares) for summary in summaries]


@contextmanager
def server(log: Path) -> Iterator[int]:
    """Gives its port."""
    command = [*GISTILL, "serve", "--port", "0"]
    with log.open("w") as file, subprocess.Popen(command, env=environment(), stdout=file, stderr=file) as process:
        try:
            while not (address := re.search(r"http://127\.0\.0\.1:(\d+)\D", log.read_text())):
                if process.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.05)
            yield int(address[1])
        finally:
            process.terminate()


def spoken(seconds: float) -> str:
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:.1f} s"


def main() -> None:
    arguments = new_parser(__doc__).parse_args()
    examples = sorted((ROOT / "examples").glob("article*.txt"))
    with tempfile.TemporaryDirectory() as folder, server(Path(folder) / "log") as port:
        ways = partial(in_python, Summarizer.load()), partial(over_http, port)
        timed(*GISTILL, "summarize", *examples)
        for way in ways:
            way([path.read_text(encoding="utf-8") for path in examples])
        print("| Work | Characters a text | Command | Its memory | Python | HTTP |\n|---|---|---|---|---|---|")
        for work in works(arguments.data, arguments.quick):
            cells = [by_command(work, Path(folder)), *(by_calls(work, way) for way in ways)]
            print(f"| {work.name} | {median(map(len, work.texts)):,.0f} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
