"""The edits in docs/architecture.md apply, and give an architecture that keeps the contract and trains."""

import re
from pathlib import Path

import pytest
import tiny
import torch
from models import test_contract
from runtime import test_engines, test_search

import gistill
from gistill.models.network import ENCODERS
from gistill.runtime import folder
from gistill.runtime.live import Model
from gistill.settings import PRESETS, resolve

ROOT = Path(__file__).parent.parent


def edited(module, **imported):
    """The names of a private copy of the module, after the page's edit."""
    page, path = (ROOT / "docs/architecture.md").read_text(encoding="utf-8"), f"src/{module.replace('.', '/')}.py"
    diff = re.search(rf"`{path}`.*?```diff\n(.*?)```", page, re.DOTALL)[1].splitlines(keepends=True)
    before, after = ("".join(line[1:] for line in diff if line[0] != sign) for sign in "+-")
    source, names = (ROOT / path).read_text(encoding="utf-8") if before else "", {"__name__": module, **imported}
    assert source.count(before) == 1
    exec(source.replace(before, after), names)
    return names


@pytest.fixture(scope="module", autouse=True)
def extended():
    settings = edited("gistill.settings.schema")["Settings"]
    encoder = edited("gistill.models.convolutions")["ConvolutionalEncoder"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(
            ENCODERS, "conv", edited("gistill.models.network", ConvolutionalEncoder=encoder)["ENCODERS"]["conv"]
        )
        patch.setitem(PRESETS, "conv", edited("gistill.settings.presets")["PRESETS"]["conv"])
        for validating in (resolve, folder):
            patch.setattr(validating, "Settings", settings)
        yield


@pytest.mark.parametrize("size", ["paper", "small"])
def test_it_keeps_the_contract(size, tmp_path):
    test_engines.test_both_engines_give_the_same_numbers("conv", size, {}, tmp_path)
    test_contract.test_steps_give_distributions_with_the_teacher_forced_scores("conv", size, {})
    test_contract.test_a_batch_equals_its_rows_alone("conv", size, {})
    test_search.test_drafts_have_their_teacher_forced_scores_in_any_batch("conv", size, {})


def test_it_trains_and_is_stored(tmp_path):
    settings = tiny.SIZES | {"training.batch_size": 8, "training.validation_pairs": 2, "search.calibrate": False}
    gistill.train(tiny.orders(30), tmp_path, preset="conv", steps=3, settings=settings, device="cpu", quiet=True)
    model = Model.load(tmp_path)

    assert isinstance(model.network.encoder.layers[2], torch.nn.Conv1d)
    assert model.record["step"] > 0
    assert gistill.Summarizer.load(tmp_path).models.runs_graphs
    assert gistill.summarize(tiny.orders(1, seed=1)[0][0], model=tmp_path, plain=True, device="cpu").text
