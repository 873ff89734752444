"""The bundled document scorer, which weighs any kind of document."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gistill.files.disk import read_bytes
from gistill.models.document_inputs import DocumentInputs
from gistill.runtime.folder import BUNDLED_FOLDER, SCORER, WEIGHTS, load_arrays
from gistill.runtime.graphs import Session


class Weights(NamedTuple):
    """Chances."""

    words: np.ndarray  # [words, 2] that a summary uses the word; that after each use it does so again
    bigrams: np.ndarray  # that it uses the bigram


@dataclass(frozen=True)
class DocumentScorer:
    ranks: dict[str, int]  # of the roots that it knows, by frequency, from 1
    session: Session

    def __call__(self, inputs: DocumentInputs) -> Weights:
        return Weights(**self.session(inputs._asdict()))


@cache
def document_scorer(folder: Path = BUNDLED_FOLDER / "scorer") -> DocumentScorer:
    weights, notes = load_arrays(folder / WEIGHTS)
    ranks = {root: rank for rank, root in enumerate(notes["roots"].split(" "), 1)}
    return DocumentScorer(ranks, Session(read_bytes(folder / SCORER), weights, pools_memory=False))
