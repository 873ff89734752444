"""Train a bundled model and put it into the package.

    python recipes/bundled.py en --data data
    torchrun --standalone --nproc-per-node 2 recipes/bundled.py zh --data data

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
RANKS = int(os.environ.get("WORLD_SIZE", "1"))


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
        validation=("zh-baidu", "zh-cctv", "zh-chinanews"),
        # Users' texts are more like these posts than like the short blurbs that the model mostly learns from.
        calibration=("zh-weibo", "lcsts"),
        preset="mls",
        budget={"steps": 7750},
        headlines=True,
        settings={
            "model.vocabulary": 5500,
            "model.generated_words": 2500,
            "model.embedding": 160,
            "model.layers": 2,
            "model.blocks": 2,
            "model.head_size": 48,
            "model.feed_forward": 512,
            "model.relative": 8,
            "model.attention": 96,
            "model.dropout": 0.1,
            "model.word_dropout": 0.08,
            "model.source_tokens": 256,
            "model.target_tokens": 40,
            "loss.smoothing": 0.0,
            "loss.salience": 12.0,
            "search.beam": 5,
            "training.batch_size": 128 // RANKS,
            "training.muon": True,
            "training.learning_rate": 3e-3,
            "training.weight_decay": 0.15,
            "training.frozen_until": 0.0,
            "training.validation_pairs": 128,
            "training.patience": 0,
            "training.vectors": "google-bert/bert-base-chinese",
        },
        terms=(
            "Baidu news blurbs and their topic headlines. No terms are stated.",
            "CCTV and China News Service openings and headlines, their publishers' copyright.",
            "CSL (Li et al., 2022), Apache-2.0; for part of its training split no terms are stated.",
            "The starting embeddings are Apache-2.0.",
            "The pairs are those of these corpora's 109,799 whose text supports its headline, each also in several "
            "forms: with nouns exchanged, and with sentences moved or left out.",
            "No weight learned from LCSTS or Weibo. LCSTS chose the recipe, and both chose the search settings. "
            "The scores below are on their validation splits, as the package runs `zh`: choosing among headlines "
            "built from clauses.",
        ),
    ),
}


def pairs_of(data: Path, corpora: tuple[str, ...], split: str) -> Pairs:
    return Pairs.chain(*(open_corpus(data / corpus)[split] for corpus in corpora), name=" + ".join(corpora))


def trained(recipe: Recipe, data: Path, run: Path, vectors: str | None) -> Model:
    """Train in the folder `run`, or go on there. `vectors` is a copy of the recipe's starting vectors."""
    splits = {
        "train": pairs_of(data, recipe.training, "train"),
        "validation": pairs_of(data, recipe.validation, "validation"),
    }
    if recipe.headlines:
        splits = {name: headline_pairs(pairs, varied=name == "train") for name, pairs in splits.items()}
    settings = recipe.settings | ({"training.vectors": vectors} if vectors else {})
    begun = (run / CHECKPOINT).exists()
    if not (begun and Checkpoint.load(run).position.finished):
        gistill.train(splits, run, preset=recipe.preset, settings=settings, resume=begun, **recipe.budget)
    model = Model.load(run)
    model.settings = change(model.settings, recipe.settings)
    model.network.to(choose_device())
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
    parser.add_argument("--out", type=Path, default=PACKAGE, help="where the model's folder goes instead")
    parser.add_argument("--steps", type=int, help="in place of the recipe's budget")
    parser.add_argument("--vectors", help="a copy of the starting vectors, for a machine without the hub")
    arguments = parser.parse_args()
    recipe = RECIPES[arguments.model]
    if arguments.steps:
        recipe = replace(recipe, budget={"steps": arguments.steps})
    model = trained(recipe, arguments.data, arguments.runs / arguments.model, arguments.vectors)
    if os.environ.get("RANK", "0") == "0":
        publish(model, recipe, arguments.data, arguments.out / arguments.model)


if __name__ == "__main__":
    main()
