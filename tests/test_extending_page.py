"""The edits of docs/extending.md apply to the source, and give an architecture that keeps the contract and trains."""

import re
from pathlib import Path

import pytest
import tiny
import torch
from models import test_contract
from search import test_search

import gistill
from gistill.models.network import ENCODERS
from gistill.runtime.live import Model
from gistill.settings import PRESETS, ModelSettings, Settings

ROOT = Path(__file__).parent.parent


def edited(module, **imported):
    """The names of a private copy of the module, after the page's edit."""
    page, path = (ROOT / "docs/extending.md").read_text(encoding="utf-8"), f"src/{module.replace('.', '/')}.py"
    diff = re.search(rf"`{path}`.*?```diff\n(.*?)```", page, re.DOTALL)[1].splitlines(keepends=True)
    before, after = ("".join(line[1:] for line in diff if line[0] != sign) for sign in "+-")
    source, names = (ROOT / path).read_text(encoding="utf-8") if before else "", {"__name__": module, **imported}
    assert source.count(before) == 1
    exec(source.replace(before, after), names)
    return names


def rebuild_validators():
    for section in (ModelSettings, Settings):
        section.model_rebuild(force=True)


@pytest.fixture(scope="module", autouse=True)
def extended():
    choices = edited("gistill.settings.schema")["ModelSettings"].model_fields["encoder"].annotation
    encoder = edited("gistill.models.convolutions")["ConvolutionalEncoder"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(
            ENCODERS, "conv", edited("gistill.models.network", ConvolutionalEncoder=encoder)["ENCODERS"]["conv"]
        )
        patch.setitem(PRESETS, "conv", edited("gistill.settings.presets")["PRESETS"]["conv"])
        patch.setattr(ModelSettings.model_fields["encoder"], "annotation", choices)
        rebuild_validators()
        yield
    rebuild_validators()


@pytest.mark.parametrize("size", ["paper", "small"])
def test_it_keeps_the_contract(size):
    test_contract.test_steps_give_distributions_with_the_teacher_forced_scores("conv", size, {})
    test_contract.test_a_batch_equals_its_rows_alone("conv", size, {})
    test_search.test_drafts_have_their_teacher_forced_scores_in_any_batch("conv", size, {})


def test_it_trains_and_is_stored(tmp_path):
    settings = tiny.SIZES | {"training.batch_size": 8, "training.validation_pairs": 2, "search.calibrate": False}
    gistill.train(tiny.orders(30), tmp_path, preset="conv", steps=3, settings=settings, device="cpu", quiet=True)
    model = Model.load(tmp_path)

    assert isinstance(model.network.encoder.layers[2], torch.nn.Conv1d)
    assert model.record["step"] > 0
    assert gistill.summarize(tiny.orders(1, seed=1)[0][0], model=tmp_path, plain=True, device="cpu").text
