"""Make the word vectors with which `--focus` finds a topic in other words, and put them into the package.

    python recipes/related_words.py --data data

Each of the commonest words goes alone through a sentence encoder. Its vector keeps the main components, in int8.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path

import numpy as np
import rjieba
import torch
from transformers import AutoModel, AutoTokenizer

from gistill.files import open_corpus
from gistill.runtime.folder import save_arrays
from gistill.text.tokens import is_cjk, words_of

PACKAGE = Path(__file__).parent.parent / "src" / "gistill" / "bundled" / "related"
COMPONENTS = 96
DOCUMENTS = 12_000  # of each corpus


def english_words(text: str) -> Iterable[str]:
    return (word for word in words_of(text) if word.isalpha() and word.isascii() and len(word) > 1)


def chinese_words(text: str) -> Iterable[str]:
    return (word for word in rjieba.cut(text) if all(map(is_cjk, word)))


LANGUAGES = {
    "en": (
        "sentence-transformers/all-MiniLM-L6-v2",
        ("cnndm-cased", "wikipedia", "papers-acl", "papers-pubmed", "scitldr", "judgments", "meetings"),
        english_words,
        28_000,
    ),
    "zh": (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        ("zh-baidu", "zh-cctv", "zh-chinanews", "csl"),
        chinese_words,
        22_000,
    ),
}


def commonest(corpora: Iterable[Path], split: Callable[[str], Iterable[str]], count: int) -> list[str]:
    documents: Counter[str] = Counter()
    for corpus in corpora:
        for pair in islice(open_corpus(corpus)["train"], DOCUMENTS):
            documents.update(set(split(pair.document)))
    return sorted(documents, key=lambda word: (-documents[word], word))[:count]


@torch.no_grad()
def encoded(words: list[str], name: str) -> np.ndarray:
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    pieces = tokenizer(words).input_ids
    vectors = np.zeros((len(words), model.config.hidden_size), np.float32)
    for length in set(map(len, pieces)):  # so that nothing is padded
        rows = [row for row, ids in enumerate(pieces) if len(ids) == length]
        for first in range(0, len(rows), 512):
            batch = rows[first : first + 512]
            vectors[batch] = model(torch.tensor([pieces[row] for row in batch])).last_hidden_state.mean(1).numpy()
    return vectors


def reduced(vectors: np.ndarray) -> np.ndarray:
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(0)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -COMPONENTS:]
    return np.round(127 * vectors / np.abs(vectors).max(1, keepdims=True)).astype(np.int8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path("data"))
    data = parser.parse_args().data
    PACKAGE.mkdir(exist_ok=True)
    for language, (encoder, corpora, split, count) in LANGUAGES.items():
        words = commonest((data / corpus for corpus in corpora), split, count)
        vectors = reduced(encoded(words, encoder))
        save_arrays(PACKAGE / f"{language}.safetensors", {"vectors": vectors}, {"words": " ".join(words)})


if __name__ == "__main__":
    main()
