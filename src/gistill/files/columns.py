"""Which column of a table holds what."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from gistill.errors import GistillError
from gistill.files.limits import check_document_size
from gistill.files.records import Row

# Best first. An abstract summarizes an article but is the document of a title; a source may be a publisher.
DOCUMENT_NAMES = (
    *("document", "documents", "article", "articles", "text", "content", "body", "dialogue", "story"),
    *("report", "transcript", "shorttext", "fulltext", "articletext", "sourcetext", "inputtext"),
    *("正文", "内容", "原文", "文本", "abstract", "摘要", "source", "src", "input"),
)
SUMMARY_NAMES = (
    *("summary", "highlights", "reference", "references", "summaries", "tldr", "abstract", "摘要"),
    *("target", "targettext", "tgt", "headline", "headlines", "title", "标题", "output"),
)
# In these a list holds separate texts; in any other column it holds the sentences of one.
PARTS_NAMES = ("documents", "articles")
REFERENCES_NAMES = ("references", "summaries", "target")
# Where a table of summaries has them, unless it has a "generated_summary_2" or a later one.
PREDICTION_NAMES = ("generated_summary", "prediction", "summary")
ROWS_SAMPLED = 100
LABEL_WORDS, PROSE_WORDS = 4, 6
# What a spreadsheet would run. In the CSV that we write, an apostrophe comes before it.
FORMULA = r"\s*[=+\-@]"


def simplified(name: object) -> str:
    return re.sub(r"[\s_\-\ufeff\u200b]", "", str(name)).casefold()


def find(names: Iterable[str], wanted: Sequence[str]) -> str | None:
    """The column for the first wanted name that has one, whatever its case and spacing."""
    names = list(names)
    known = {simplified(name): name for name in reversed(names)}
    for name in wanted:
        if name in names or simplified(name) in known:
            return name if name in names else known[simplified(name)]
    return None


def prediction_column(names: Sequence[str]) -> str | None:
    """The column of the newest summaries, in a table that may hold references and earlier results too."""
    numbered = [name for name in names if re.fullmatch(r"generated_summary_\d{1,3}", name)]
    later = sorted(numbered, key=lambda name: (len(name), name), reverse=True)
    return find(names, [*later, *PREDICTION_NAMES])


@dataclass(frozen=True)
class Columns:
    """The columns of one table, judged by its first rows, since a JSON record may leave keys out."""

    table: str
    names: list[str]
    unnamed: list[str]  # the columns of a table without a header, from the longest texts to the shortest
    words: dict[str, float]  # how many a filled cell of each column has, on average
    labels: set[str]  # the columns that hold names, kinds, numbers or addresses, and no sentence

    @classmethod
    def of(cls, table: str, rows: Iterator[Row]) -> tuple["Columns", Iterator[Row]]:
        """Also gives back the rows, none of them used up. Without a readable row there are no names."""
        head: list[Row] = []
        try:
            head.extend(islice(rows, ROWS_SAMPLED))
        except GistillError as error:
            rows = _failing(error)  # the rows before the damage come first
        names = list(dict.fromkeys(name for row in head for name in row.cells))
        lengths = {name: sum(len(str(row.cells.get(name) or "")) for row in head) for name in names}
        filled = sorted(filter(lengths.get, names), key=lambda name: -lengths[name])
        unnamed = filled if all(map(str.isdigit, names)) else []
        texts = {name: [text for row in head if (text := _text_of(row.cells.get(name)))] for name in names}
        words = {name: sum(map(_words_in, cells)) / max(len(cells), 1) for name, cells in texts.items()}
        labels = {name for name in names if words[name] < LABEL_WORDS and not _are_sentences(texts[name])}
        return cls(table, names, unnamed, words, labels), chain(head, rows)

    def document(self, chosen: str | None, besides: str | None = None) -> str:
        prose = [name for name in self._long() if not find([name], [*SUMMARY_NAMES, besides or ""])]
        return self._document(chosen, besides, prose)

    def _document(self, chosen: str | None, besides: str | None, prose: list[str]) -> str:
        # A column named "source" may hold publishers, and one named "text" the kinds of the texts beside it.
        usual = [name for name in DOCUMENT_NAMES if not prose or find(self.names, [name]) not in self.labels]
        return self._choose(chosen, [*usual, *self.unnamed], "--column", besides)

    def evident_document(self) -> tuple[str, str | None]:
        """Also where no usual name tells it, and then with a notice."""
        if len(self.names) == 1:
            return self.names[0], None
        long = self._long()
        try:
            return self._document(None, None, long), None
        except GistillError:
            if not long or (len(long) > 1 and self.words[long[0]] < 3 * self.words[long[1]]):
                raise
        return long[0], f'{self.table}: reading the column "{long[0]}". Choose another with --column.'

    def _long(self) -> list[str]:
        """The columns of prose, from the longest texts."""
        long = [name for name in self.names if self.words[name] >= PROSE_WORDS]
        return sorted(long, key=lambda name: -self.words[name])

    def summary(self, chosen: str | None, besides: str) -> str:
        evident = self.unnamed if len(self.unnamed) == 2 else []
        return self._choose(chosen, [*SUMMARY_NAMES, *evident], "--summary-column", besides)

    def _choose(self, chosen: str | None, usual: list[str], flag: str, besides: str | None) -> str:
        taken = find(self.names, [besides]) if besides and not chosen else None
        found = find((name for name in self.names if name != taken), [chosen] if chosen else usual)
        if found is None and self.names:
            listed = ", ".join(" ".join(name.split())[:40] for name in self.names[:20])
            raise GistillError(
                f'{self.table} has no column "{chosen or usual[0]}" (it has: {listed}). Choose one with {flag}.'
            )
        return found or usual[0]


def _text_of(cell: object) -> str:
    items = cell if isinstance(cell, list) else [cell]
    return " ".join(item[:2000] for item in items[:50] if isinstance(item, str)).strip()


def _words_in(text: str) -> float:
    """A word of Chinese or Japanese has about two characters, of three bytes each."""
    return max(len(text.split()), (len(text.encode(errors="replace")) - len(text)) / 4 * (max(text) > "\u3000"))


def _are_sentences(texts: list[str]) -> bool:
    return sum(text.endswith(tuple(".!?。！？")) and _words_in(text) > 1 for text in texts) * 2 > len(texts)


def _failing(error: GistillError) -> Iterator[Row]:
    yield from ()
    raise error


def texts_in(row: Row, column: str) -> tuple[str, ...]:
    """A cell as texts that are not blank: none, one or, for a list, several."""
    if row.error:
        raise GistillError(row.error)
    key = column if column in row.cells else find(row.cells, [column])  # JSON records each spell their own
    if key is None:
        raise GistillError(f'{row.place}: the row has no "{column}".')
    cell = row.cells[key]
    items: list[Any] = cell if isinstance(cell, list) else [cell]
    if any(isinstance(item, dict | list | bool) for item in items):
        raise GistillError(f'{row.place}: "{column}" does not hold text.')
    texts = tuple(str(item) for item in items if item is not None and str(item).strip())
    check_document_size(sum(map(len, texts)), row.place)
    return texts


def document_in(row: Row, column: str) -> tuple[str, tuple[str, ...]]:
    """The row's text, and its parts if it is made of several documents."""
    texts = texts_in(row, column)
    if simplified(column) in PARTS_NAMES:
        return "\n\n".join(texts), texts
    return "\n".join(texts), ()


def id_in(row: Row, column: str | None) -> str:
    cell = row.cells.get(column) if column else None
    return "" if cell is None else re.sub(f"^'(?={FORMULA})", "", str(cell)).strip()
