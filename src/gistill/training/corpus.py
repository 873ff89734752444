"""A tokenized corpus, cached on disk and memory-mapped."""

import atexit
import hashlib
import json
import os
import shutil
import tempfile
import time
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

import numpy as np
import platformdirs

from gistill.errors import GistillError
from gistill.files import Pair, Pairs
from gistill.files.atomic import publishing
from gistill.models.inputs import Example
from gistill.runtime.base import base_of
from gistill.settings import ModelSettings, Settings
from gistill.text.digest import digest
from gistill.text.placeholders import PLACEHOLDERS
from gistill.text.scripts import script_of
from gistill.text.subwords import PieceTokenizer
from gistill.text.tokens import SENTENCE_ENDS, Tokens, is_word
from gistill.text.vocabulary import SPECIALS, Tokenizer, Vocabulary

AnyTokenizer = Tokenizer | PieceTokenizer

_CACHE_VERSION = 2  # Raise it with any change to the tokens or the digests.
_UNUSED_SECONDS = 30 * 24 * 3600
_MOST_CHARS_PER_TOKEN = 16
_SPELLING_TOKENS = 3_000_000
_FEWEST_USES = 3
_PAIRS_COUNTED_AT_ONCE = 1024


def corpus_script(pairs: Pairs) -> str:
    scripts = Counter(script for pair in islice(pairs, 200) if (script := script_of(pair.document)))
    return scripts.most_common(1)[0][0] if scripts else "Latin"


def tokenizer_of(settings: Settings, script: str) -> AnyTokenizer:
    base = base_of(settings)
    return base.tokenizer(settings) if base else Tokenizer(script, placeholders=not settings.model.copying)


@dataclass(frozen=True)
class Corpus:
    """Words are numbered by first appearance, so that one cache serves every vocabulary."""

    words: list[str]
    spellings: dict[str, str]
    skipped: str
    file: Path  # of the numbers
    numbers: np.ndarray  # every source and summary, one after the other
    edges: np.ndarray  # [2 * pairs + 1] where each of them starts
    digests: np.ndarray  # [pairs]

    def __len__(self) -> int:
        return len(self.digests)

    @property
    def source_lengths(self) -> np.ndarray:
        return np.diff(self.edges)[0::2]

    @property
    def summary_lengths(self) -> np.ndarray:
        return np.diff(self.edges)[1::2]

    def _pair(self, row: int) -> tuple[np.ndarray, np.ndarray]:
        start, middle, end = self.edges[2 * row : 2 * row + 3]
        return self.numbers[start:middle], self.numbers[middle:end]

    def renumbering(self, vocabulary: Vocabulary) -> np.ndarray:
        return Example.of(vocabulary, self.words).source

    def examples(self, rows: Iterable[int], renumbering: np.ndarray) -> list[Example]:
        return [Example(renumbering[source], renumbering[summary]) for source, summary in map(self._pair, rows)]

    def _uses(self, rows: np.ndarray) -> np.ndarray:
        """[2, words] how many of these pairs have each word in their source, and in their summary."""
        chosen = np.zeros(len(self), bool)
        chosen[rows] = True
        uses = np.zeros((2, len(self.words)), np.int64)
        for first in range(0, len(self), _PAIRS_COUNTED_AT_ONCE):
            edges = self.edges[2 * first : 2 * (first + _PAIRS_COUNTED_AT_ONCE) + 1]
            # Read past the map, through which the whole corpus would become resident.
            numbers = np.fromfile(self.file, np.int32, edges[-1] - edges[0], offset=edges[0] * self.numbers.itemsize)
            keys = np.sort(np.repeat(np.arange(len(edges) - 1) << 32, np.diff(edges)) | numbers)
            keys = keys[np.append(True, keys[1:] != keys[:-1])]  # each text's words, once each
            keys = keys[chosen[first + (keys >> 33)]]
            np.add.at(uses.reshape(-1), (keys >> 32 & 1) * len(self.words) + (keys & 0xFFFF_FFFF), 1)
        return uses

    def vocabulary(self, rows: np.ndarray, settings: ModelSettings, script: str) -> Vocabulary:
        """Count the pairs that use a word, so that a name repeated in one story stays a word to copy."""
        in_sources, in_summaries = self._uses(rows)
        fixed = [*SPECIALS, *([] if settings.copying else sorted(PLACEHOLDERS))]
        fewest = _FEWEST_USES if settings.copying and len(rows) >= 100 else 1

        def commonest(uses: np.ndarray) -> list[str]:
            return [self.words[number] for number in np.argsort(-uses, kind="stable")[: (uses >= fewest).sum()]]

        size = max(settings.vocabulary, len(fixed) + 1)
        written = commonest(in_summaries) if settings.generated_words else []
        generated = list(dict.fromkeys(fixed + written))[: max(settings.generated_words or 0, len(fixed) + 1)]
        words = list(dict.fromkeys(generated + commonest(in_sources + in_summaries)))[:size]
        writable = min(len(generated), len(words)) if settings.generated_words and settings.copying else len(words)
        return Vocabulary(
            words, writable, {word: self.spellings[word] for word in words if word in self.spellings}, script
        )


def _inner_spellings(tokens: Tokens) -> Iterable[tuple[str, str]]:
    """Words with their spelling, where no sentence's start forces a capital."""
    for number in range(1, len(tokens)):
        before, key = tokens.keys[number - 1], tokens.keys[number]
        if key[0].isalpha() and before not in SENTENCE_ENDS and (is_word(before) or before in ",-("):
            yield key, tokens.surface(number)


def _write(pairs: Iterable[Pair], tokenizer: AnyTokenizer, source_tokens: int, folder: Path) -> dict[str, object]:
    numbering: defaultdict[str, int] = defaultdict(count().__next__)
    edges, digests = array("q", [0]), array("q")
    spelled: Counter[tuple[str, str]] = Counter()
    spelled_tokens = 0
    with (folder / "numbers.bin").open("wb") as file:
        for pair in pairs:
            document = pair.document[: source_tokens * _MOST_CHARS_PER_TOKEN]
            source = tokenizer.keys(document)[:source_tokens]
            summary = tokenizer.summary_keys(pair.summary[: source_tokens * _MOST_CHARS_PER_TOKEN], document)
            if not (source and summary):
                continue
            for keys in (source, summary):
                array("i", map(numbering.__getitem__, keys)).tofile(file)
                edges.append(edges[-1] + len(keys))
            digests.append(digest(pair.document))
            if (
                spelled_tokens < _SPELLING_TOKENS
                and not document.islower()
                and isinstance(tokenizer, Tokenizer)
                and tokenizer.script != "Chinese"
            ):
                spelled.update(_inner_spellings(tokenizer(document)))
                spelled_tokens += len(source)
    np.savez(folder / "rows.npz", edges=edges, digests=digests)
    usual = dict(spelling for spelling, _ in reversed(spelled.most_common()))
    spellings = {key: surface for key, surface in usual.items() if surface != key and surface.lower() == key}
    return {"words": list(numbering), "spellings": spellings}


def _usual_cache() -> Path:
    """Under a read-only home, a temporary folder that goes when the process ends."""
    cache = platformdirs.user_cache_path("gistill") / "corpora"
    with suppress(OSError):
        cache.mkdir(parents=True, exist_ok=True)
        if os.access(cache, os.W_OK):
            return cache
    cache = Path(tempfile.mkdtemp(prefix="gistill-corpora-"))
    atexit.register(shutil.rmtree, cache, ignore_errors=True)
    return cache


def load_corpus(pairs: Pairs, tokenizer: AnyTokenizer, source_tokens: int) -> Corpus:
    cache = Path(os.environ.get("GISTILL_CORPUS_CACHE") or _usual_cache())
    identity = repr((_CACHE_VERSION, pairs.fingerprint, tokenizer, source_tokens))
    folder = cache / f"corpus-{hashlib.sha256(identity.encode()).hexdigest()[:24]}"
    try:
        if not folder.exists():
            _forget_unused(cache)
            _publish(pairs, tokenizer, source_tokens, folder)
        folder.touch()
        with np.load(folder / "rows.npz") as rows:
            edges, digests = rows["edges"], rows["digests"]
        if not len(digests):
            raise GistillError(f"{pairs.name} has no usable pair.")
        numbers = np.memmap(folder / "numbers.bin", np.int32, "r", shape=(edges[-1],))
        return Corpus(
            **json.loads((folder / "words.json").read_bytes()),
            file=folder / "numbers.bin",
            numbers=np.asarray(numbers),
            edges=edges,
            digests=digests,
        )
    except OSError as error:
        raise GistillError(
            f"cannot use the corpus cache {folder}: {error.strerror}. Delete it, or set GISTILL_CORPUS_CACHE."
        ) from error


def _publish(pairs: Pairs, tokenizer: AnyTokenizer, source_tokens: int, folder: Path) -> None:
    try:
        with publishing(folder, mode=0o700) as partial:  # it holds the user's text, so only they may open it
            notes = _write(pairs, tokenizer, source_tokens, partial)
            notes["skipped"] = str(pairs.skipped) if pairs.skipped.count else ""
            (partial / "words.json").write_text(json.dumps(notes), encoding="utf-8")
    except OSError:
        if not folder.exists():  # otherwise another process, or another machine on the same disk, was first
            raise


def _forget_unused(cache: Path) -> None:
    for folder in [*cache.glob("corpus-*"), *cache.glob(".corpus-*")]:
        with suppress(FileNotFoundError):  # another process's scratch folder can go at any moment
            if time.time() - folder.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
