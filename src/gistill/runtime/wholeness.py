"""The bundled judge of whether a run of Chinese clauses can stand alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gistill.files.disk import read_bytes
from gistill.models.inputs import padded
from gistill.runtime.folder import BUNDLED_FOLDER, SCORER, WEIGHTS, load_arrays
from gistill.runtime.graphs import Session
from gistill.text import chinese

UNKNOWN_CUE = 1  # after the padding


class Wholeness(NamedTuple):
    """The chances that a writer who used these clauses would have done so with them."""

    opens_text: float
    opens_sentence: float
    ends_sentence: float


def cues_of(run: str) -> list[tuple[str, str, str, str]]:
    """Of each word: itself, its part of speech, and its first and last characters."""
    return [(f"={word}", f"/{tag}", f"<{word[0]}", f">{word[-1]}") for word, tag in chinese.tagged(run)]


def numbered(run: str, numbers: Mapping[str, int]) -> np.ndarray:
    """[words, 4]"""
    return np.array([[numbers.get(cue, UNKNOWN_CUE) for cue in word] for word in cues_of(run)], np.int64)


def numbers_of(cues: Sequence[str]) -> dict[str, int]:
    return {cue: number for number, cue in enumerate(cues, UNKNOWN_CUE + 1)}


@dataclass(frozen=True)
class WholenessJudge:
    numbers: dict[str, int]
    session: Session

    def __call__(self, runs: Sequence[str]) -> list[Wholeness]:
        """Of runs in Simplified characters, none empty."""
        chances = self.session({"cues": padded([numbered(run, self.numbers) for run in runs])})["chances"]
        return list(map(Wholeness._make, chances.tolist()))


@cache
def wholeness_judge(folder: Path = BUNDLED_FOLDER / "zh-wholeness") -> WholenessJudge:
    weights, notes = load_arrays(folder / WEIGHTS)
    return WholenessJudge(numbers_of(notes["cues"].split("\n")), Session(read_bytes(folder / SCORER), weights))
