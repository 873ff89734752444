"""The formats in which summarization corpora are distributed: .story, LCSTS and parallel files."""

import re
from collections.abc import Iterator
from pathlib import Path

from gistill.errors import GistillError
from gistill.files.decoding import first_lines, read_lines, read_text
from gistill.files.disk import format_of, uncompressed
from gistill.files.records import Row

HIGHLIGHT = re.compile(r"(?<![^\r\n])[ \t]*@highlight[ \t]*(?![^\r\n])")
LCSTS_START = re.compile(r"""<doc\s+id\s*=\s*["']?([^\s"'>]*)["']?\s*>""")
LCSTS_FIELDS = ("human_label", "summary", "short_text")
# The word in a source file's name, and the words that may stand in its place in the target file's.
PARALLEL = {
    "source": ("target",),
    "src": ("tgt", "trg", "dst"),
    "article": ("title", "summary"),
    "document": ("summary",),
}


def read_story(path: Path) -> tuple[str, str]:
    """A CNN/DailyMail story, and its highlights one a line."""
    story, *highlights = HIGHLIGHT.split(read_text(path))
    return story.rstrip(), "\n".join(" ".join(text.split()) for text in highlights if text.strip())


def story_rows(path: Path) -> Iterator[Row]:
    try:
        story, highlights = read_story(path)
    except GistillError as error:
        yield Row(f"{path}:1", error=str(error))
    else:
        lines = (line.strip() for line in story.splitlines())
        document = "\n".join(lines).strip()
        yield Row(f"{path}:1", {"id": uncompressed(path).stem, "document": document, "summary": highlights})


def is_lcsts(path: Path) -> bool:
    return any(map(LCSTS_START.match, first_lines(path, 1)))


def lcsts_rows(path: Path) -> Iterator[Row]:
    """The records look like XML but are not: they have no root, and hold bare "&" and "<"."""
    start, record = 0, list[str]()
    for number, line in enumerate(read_lines(path), 1):
        if LCSTS_START.match(line.lstrip()):
            if record:
                yield _lcsts_row("".join(record), f"{path}:{start}")
            start, record = number, []
        if start:
            record.append(line)
    if record:
        yield _lcsts_row("".join(record), f"{path}:{start}")


def _lcsts_row(record: str, place: str) -> Row:
    cells = {"id": LCSTS_START.findall(record)[0]}
    for name in LCSTS_FIELDS:
        text, closed, _ = record.partition(f"<{name}>")[2].rpartition(f"</{name}>")
        if closed:
            cells[name] = "\n".join(line.strip() for line in text.strip().splitlines())
        elif name != "human_label":
            return Row(place, error=f"{place}: the record has no whole <{name}>.")
    return Row.of(cells, place)


def parallel_files(path: Path) -> tuple[Path, Path] | None:
    """The source and the target file, if `path` is either of them."""
    words = re.split(r"([._-])", path.name)
    for source, targets in PARALLEL.items():
        for index, word in enumerate(words):
            for target in targets if word == source else {word} & {*targets}:
                first, second = (
                    path.with_name("".join([*words[:index], side, *words[index + 1 :]])) for side in (source, target)
                )
                if first.is_file() and second.is_file():
                    return first, second
    if (kind := format_of(path)) in (".source", ".target", ".src", ".tgt"):
        other = {".source": ".target", ".target": ".source", ".src": ".tgt", ".tgt": ".src"}[kind]
        raise GistillError(f"{path} has no {other} file of the same name. Put the two side by side.")
    return None


def parallel_rows(source: Path, target: Path) -> Iterator[Row]:
    # Counted beforehand: after one missing line every pair is wrong, and a reader may stop early.
    documents, summaries = (
        max((number for number, line in enumerate(read_lines(path), 1) if line.strip()), default=0)
        for path in (source, target)
    )
    if documents != summaries:
        raise GistillError(
            f"{source} has {documents:,} lines but {target} has {summaries:,}. Give each document one summary line."
        )
    for number, document, summary in zip(range(1, documents + 1), read_lines(source), read_lines(target), strict=False):
        yield Row.of({"document": document.strip(), "summary": summary.strip()}, f"{source}:{number}")
