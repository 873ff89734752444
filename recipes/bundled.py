"""Train a bundled model and put it into the package.

    python recipes/bundled.py en --data data
    python recipes/bundled.py zh --data data
    python recipes/bundled.py zh-mls --data data

`zh-mls` is an MLS to compare with `zh`. It is not bundled, and goes into the folder `models`.
`--data` is the folder of corpora that docs/measurements.md describes. A GPU is used where there is one.
The same command goes on with a stopped run.
"""

import argparse
import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")  # as the command does

import torch
from headline_pairs import headline_pairs
from salience_refit import refit_salience

import gistill
from gistill.files import Pairs, open_corpus
from gistill.models.devices import choose_device
from gistill.runtime.live import Model
from gistill.runtime.locating import Models, open_writer
from gistill.settings import change
from gistill.training.calibration import calibrate
from gistill.training.checkpoint import CHECKPOINT, Checkpoint
from gistill.training.data import sample
from gistill.training.export import export

PACKAGE = Path(__file__).parent.parent / "src" / "gistill" / "bundled"
CALIBRATION_PAIRS = 500


@dataclass(frozen=True)
class Recipe:
    training: tuple[str, ...]
    validation: tuple[str, ...]
    calibration: tuple[str, ...]
    preset: str
    budget: dict[str, Any]
    terms: tuple[str, ...]
    settings: dict[str, Any] = field(default_factory=dict)
    headlines: bool = False  # Chinese ones, which are prepared as headline_pairs.py says
    bundled: bool = True


CHINESE_TERMS = (
    "Baidu news blurbs and their topic headlines. No terms are stated.",
    "CCTV and China News Service openings and headlines, their publishers' copyright.",
    "CSL (Li et al., 2022), Apache-2.0; for part of its training split no terms are stated.",
    "The starting embeddings are Apache-2.0.",
)
RECIPES = {
    "en": Recipe(
        training=("cnndm", "cnndm-cased", "scitldr"),
        validation=("cnndm-cased",),
        calibration=("cnndm-cased",),
        preset="gign",
        budget={"minutes": 66},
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
        preset="gign",
        budget={"minutes": 36},
        settings={
            "model.generated_words": 3000,
            "model.source_tokens": 256,
            "model.target_tokens": 40,
            "search.beam": 10,
            "training.batch_size": 32,
            "training.patience": 0,
            "training.vectors": "google-bert/bert-base-chinese",
        },
        terms=(
            *CHINESE_TERMS,
            "No weight learned from LCSTS or Weibo. Their validation splits helped choose the checkpoint "
            "and the search settings.",
        ),
    ),
    "zh-mls": Recipe(
        bundled=False,
        training=("zh-baidu", "zh-cctv", "zh-chinanews", "csl"),
        validation=("zh-baidu", "zh-cctv", "zh-chinanews"),
        # Users' texts are more like these posts than like the short blurbs that the model mostly learns from.
        calibration=("zh-weibo", "lcsts"),
        preset="mls",
        budget={"steps": 2600},
        headlines=True,
        settings={
            "model.vocabulary": 7000,
            "model.generated_words": 3000,
            "model.embedding": 192,
            "model.attention": 128,
            "model.dropout": 0.2,
            "model.word_dropout": 0.1,
            "model.source_tokens": 256,
            "model.target_tokens": 40,
            "search.beam": 5,
            "training.batch_size": 128,
            "training.learning_rate": 3e-3,
            "training.validation_pairs": 128,
            "training.patience": 0,
            "training.vectors": "google-bert/bert-base-chinese",
        },
        terms=(
            *CHINESE_TERMS,
            "Of these corpora's 109,799 pairs, the decoder learned the 61,358 headlines that their text supports and "
            "that mostly follow its order. For 19,200 others it learned the closest stretch of the text instead. "
            "Those with a hedge or a denial count twice. The salience head was then fitted to all the headlines.",
            "No weight learned from LCSTS or Weibo. Their validation splits chose the recipe and the search settings. "
            "The scores below are on those, as the package runs `zh`: choosing among headlines built from clauses.",
        ),
    ),
}


def pairs_of(data: Path, corpora: tuple[str, ...], split: str) -> Pairs:
    return Pairs.chain(*(open_corpus(data / corpus)[split] for corpus in corpora), name=" + ".join(corpora))


def trained(recipe: Recipe, data: Path, run: Path, vectors: str | None) -> Model:
    """Train in the folder `run`, or go on there. `vectors` is a copy of the recipe's starting vectors."""
    given = {
        "train": pairs_of(data, recipe.training, "train"),
        "validation": pairs_of(data, recipe.validation, "validation"),
    }
    splits = {name: headline_pairs(pairs) for name, pairs in given.items()} if recipe.headlines else given
    settings = recipe.settings | ({"training.vectors": vectors} if vectors else {})
    begun = (run / CHECKPOINT).exists()
    if not (begun and Checkpoint.load(run).position.finished):
        gistill.train(splits, run, preset=recipe.preset, settings=settings, resume=begun, **recipe.budget)
    model = Model.load(run)
    model.settings = change(model.settings, recipe.settings)
    model.network.to(choose_device())
    if recipe.headlines:
        # What matters in a text is better told by all the editors' headlines than by those that the decoder learned.
        refit_salience(model, given["train"], steps=model.record["step"] // 4 + 1)
    return model


def publish(model: Model, recipe: Recipe, data: Path, folder: Path) -> None:
    """A run calibrates within its budget. A bundled model is worth doing it without a clock."""
    pairs = sample(pairs_of(data, recipe.calibration, "validation"), CALIBRATION_PAIRS)
    model.save(folder, torch.float16)
    export(folder)
    writer = open_writer(folder)
    model = calibrate(model, pairs, writer=writer)
    if recipe.headlines:
        # The card scores it as the package runs it: choosing among headlines that are built from the text's clauses.
        as_bundled = replace(writer, headline_up_to=Models().writer("Chinese").traits.headline_up_to)
        settled = replace(model, settings=change(model.settings, {"search.calibrate": False}))
        model.record = calibrate(settled, pairs, writer=as_bundled).record
    del model.record["scores"]["the bundled model"]  # which this one is to be
    model.record |= {"terms": recipe.terms}
    model.save(folder, torch.float16)
    print(model.settings.search, model.record["scores"], sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", choices=RECIPES)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="where checkpoints and logs go")
    parser.add_argument("--out", type=Path, help="where the model's folder goes instead")
    parser.add_argument("--steps", type=int, help="in place of the recipe's budget")
    parser.add_argument("--vectors", help="a copy of the starting vectors, for a machine without the hub")
    arguments = parser.parse_args()
    recipe = RECIPES[arguments.model]
    if arguments.steps:
        recipe = replace(recipe, budget={"steps": arguments.steps})
    model = trained(recipe, arguments.data, arguments.runs / arguments.model, arguments.vectors)
    out = arguments.out or (PACKAGE if recipe.bundled else Path("models"))
    publish(model, recipe, arguments.data, out / arguments.model)


if __name__ == "__main__":
    main()
