"""From a user's data to the pairs that a run trains and validates on."""

import heapq
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from gistill.errors import GistillError
from gistill.files import Pair, Pairs
from gistill.text.digest import digest
from gistill.text.tokens import keys_of
from gistill.training.corpus import AnyTokenizer, Corpus, load_corpus


@dataclass(frozen=True)
class TrainingData:
    name: str
    corpus: Corpus
    rows: np.ndarray  # those of the corpus that are trained on
    validation: list[Pair]

    @property
    def outline(self) -> dict[str, int]:
        """The same files come to other tokens under another version of Gistill or of Unicode."""
        counts = {"pairs": len(self.rows), "tokens": len(self.corpus.numbers), "words": len(self.corpus.words)}
        return {f"the number of {name}": count for name, count in counts.items()}


def training_split(splits: dict[str, Pairs]) -> Pairs:
    for name in ("train", "all"):
        if name in splits:
            return splits[name]
    raise GistillError(f"the data has no training split, only: {', '.join(splits)}. Name its files train*.")


def sample(pairs: Iterable[Pair], size: int) -> list[Pair]:
    """A sample that does not depend on the order of the file."""
    usable = (pair for pair in pairs if keys_of(pair.document[:2000]))
    return heapq.nsmallest(size, usable, key=lambda pair: digest(pair.document))


def training_rows(splits: dict[str, Pairs], corpus: Corpus, most_validation: int) -> np.ndarray:
    """Without a validation split, whole documents are set aside, so that a repeated one is never on both sides."""
    if "validation" in splits:
        return np.arange(len(corpus))
    documents = np.unique(corpus.digests)
    if len(documents) < 2:
        raise GistillError(
            f"{training_split(splits).name} has only one document. "
            "Training needs at least two, and does well from a few thousand."
        )
    return np.flatnonzero(corpus.digests >= documents[min(most_validation, max(1, len(documents) // 10))])


def prepare(
    splits: dict[str, Pairs],
    tokenizer: AnyTokenizer,
    source_tokens: int,
    most_validation: int,
    notify: Callable[[str], None],
) -> TrainingData:
    pairs = training_split(splits)
    corpus = load_corpus(pairs, tokenizer, source_tokens)
    if corpus.skipped:
        notify(corpus.skipped)
    rows = training_rows(splits, corpus, most_validation)
    if "validation" in splits:
        validation = sample(splits["validation"], most_validation)
        if not validation:
            raise GistillError(f"{splits['validation'].name} has no usable pair.")
    else:
        held_out = np.unique(np.delete(corpus.digests, rows))
        texts = {number: pair for pair in pairs if (number := digest(pair.document)) <= held_out[-1]}
        validation = sample(texts.values(), len(held_out))
        notify(f"There is no validation split, so {len(corpus) - len(rows):,} pairs are set aside.")
    for name in ("validation", "test"):
        if name in splits:
            digests = [digest(pair.document) for pair in splits[name]]
            if splits[name].skipped.count:
                notify(str(splits[name].skipped))
            if leaked := np.isin(digests, corpus.digests).sum():
                notify(
                    f"{leaked:,} of {len(digests):,} {name} documents also occur in training. "
                    "gistill clean removes them."
                )
    return TrainingData(pairs.name, corpus, rows, validation)
