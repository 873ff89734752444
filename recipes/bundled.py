"""Train a bundled model and put it into the package.

    python recipes/bundled.py en --data data
    python recipes/bundled.py zh --data data

`--data` is the folder of corpora that docs/data.md describes. A GPU is used where there is one.
The same command goes on with a stopped run.
"""

import argparse
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")  # as the command does

import torch

import gistill
from gistill.files import Pairs, open_corpus
from gistill.models.devices import choose_device
from gistill.runtime.live import Model
from gistill.settings import change
from gistill.training.calibration import calibrate
from gistill.training.checkpoint import CHECKPOINT, Checkpoint
from gistill.training.data import sample

PACKAGE = Path(__file__).parent.parent / "src" / "gistill" / "bundled"
CALIBRATION_PAIRS = 500


@dataclass(frozen=True)
class Recipe:
    training: tuple[str, ...]
    validation: tuple[str, ...]
    calibration: tuple[str, ...]
    minutes: float
    terms: tuple[str, ...]
    settings: dict[str, Any] = field(default_factory=dict)


RECIPES = {
    "en": Recipe(
        training=("cnndm", "cnndm-cased", "scitldr"),
        validation=("cnndm-cased",),
        calibration=("cnndm-cased",),
        minutes=66,
        settings={"training.vectors": "sentence-transformers/all-MiniLM-L6-v2"},
        terms=(
            "CNN/DailyMail (Hermann et al., 2015; See et al., 2017), part of the training split. "
            "The stories and their highlights are their publishers' copyright.",
            "SciTLDR (Cachola et al., 2020), training split, Apache-2.0.",
            "The starting embeddings are Apache-2.0.",
        ),
    ),
    "zh": Recipe(
        training=("zh-baidu", "zh-cctv", "zh-chinanews", "csl"),
        validation=("zh-baidu", "zh-weibo", "lcsts"),
        # Users' texts are more like these posts than like the short blurbs that the model mostly learns from.
        calibration=("zh-weibo", "lcsts"),
        minutes=36,
        settings={
            "model.generated_words": 3000,
            "model.source_tokens": 256,
            "model.target_tokens": 40,
            "search.beam": 10,
            "training.batch_size": 32,
            "training.vectors": "google-bert/bert-base-chinese",
        },
        terms=(
            "Baidu news blurbs and their topic headlines. No terms are stated.",
            "CCTV and China News Service openings and headlines, their publishers' copyright.",
            "CSL (Li et al., 2022), Apache-2.0; for part of its training split no terms are stated.",
            "The starting embeddings are Apache-2.0.",
            "No weight learned from LCSTS or Weibo. Their validation splits helped choose the checkpoint "
            "and the search settings.",
        ),
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", choices=RECIPES)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="where checkpoints and logs go")
    parser.add_argument("--minutes", type=float)
    parser.add_argument("--vectors", help="a copy of the starting vectors, for a machine without the hub")
    arguments = parser.parse_args()
    recipe, run = RECIPES[arguments.model], arguments.runs / arguments.model

    def split(name: str, corpora: tuple[str, ...]) -> Pairs:
        return Pairs.chain(
            *(open_corpus(arguments.data / corpus)[name] for corpus in corpora), name=" + ".join(corpora)
        )

    data = {"train": split("train", recipe.training), "validation": split("validation", recipe.validation)}
    settings = recipe.settings | ({"training.vectors": arguments.vectors} if arguments.vectors else {})
    begun = (run / CHECKPOINT).exists()
    if not (begun and Checkpoint.load(run).position.finished):
        gistill.train(data, run, minutes=arguments.minutes or recipe.minutes, settings=settings, resume=begun)

    # A run calibrates within its budget. A bundled model is worth doing it without a clock.
    model = Model.load(run)
    model.settings = change(model.settings, recipe.settings)
    model.network.to(choose_device())
    model = calibrate(model, sample(split("validation", recipe.calibration), CALIBRATION_PAIRS))
    model.record |= {"data": data["train"].name, "terms": recipe.terms}
    model.save(PACKAGE / arguments.model, torch.float16)
    print(model.settings.search, model.record["scores"], sep="\n")


if __name__ == "__main__":
    main()
