import numpy as np
import pytest

from gistill import GistillError
from gistill.settings import PRESETS, change, preset_settings, read_config


@pytest.mark.parametrize("preset", PRESETS)
def test_paper_models_have_none_of_our_additions(preset):
    settings = preset_settings(preset, "paper")
    model = settings.model
    assert not any([model.salience, model.trail, model.cues, model.tied, settings.training.average])
    assert settings.search.plain
    assert settings.loss.contrast_group == 1


def test_the_published_sizes():
    gign, mls = preset_settings("gign", "paper"), preset_settings("mls", "paper")
    assert (gign.model.vocabulary, gign.model.embedding, gign.model.decoder_hidden) == (50_000, 128, 256)
    assert (gign.model.gist_heads, gign.training.batch_size, gign.search.beam) == (8, 16, 5)
    assert (mls.model.vocabulary, mls.model.embedding, mls.model.layers, mls.model.encoder_hidden) == (
        4000,
        300,
        4,
        400,
    )
    assert (mls.model.blocks, mls.model.heads, mls.search.beam, mls.model.copying) == (4, 6, 10, False)


def test_strings_and_toml_become_typed_settings(tmp_path):
    (tmp_path / "a.toml").write_text("\ufeff[model]\r\ncoverage = false\r\n", encoding="utf-8")
    changes = read_config(tmp_path / "a.toml") | {"loss.rl": "0.5", "model.generated_words": "none"}
    settings = change(preset_settings(), changes)
    assert (settings.model.coverage, settings.loss.rl, settings.model.generated_words) == (False, 0.5, None)


def test_values_are_taken_as_people_type_them():
    typed = {"model.cues": "Off", "model.tied": "False", "loss.rl": ".5", "model.vocabulary": "50_000"}
    settings = change(preset_settings(), typed | {"search.beam": np.int64(3), "loss.coverage": 1, "model.trail": 0})
    model = settings.model
    assert (model.cues, model.tied, model.trail, model.vocabulary) == (False, False, False, 50_000)
    assert (settings.loss.rl, settings.loss.coverage, settings.search.beam) == (0.5, 1.0, 3)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"training.learning_rat": 1}, "Did you mean training.learning_rate?"),
        ({"beam": 1}, "Did you mean search.beam?"),
        ({"model.dropout": "2"}, "model.dropout: Expected float < 1"),
        ({"training.clip": "inf"}, "training.clip"),
        ({"model.layers": "1.5"}, "model.layers"),
        ({"model.gist": "all"}, "model.gist: Expected one of off, global, remaining"),
        ({"training.learning_rate": "nan"}, "training.learning_rate"),
        ({"model.gist": "off"}, "set loss.consistency=0"),
        ({"model.decoder": "joint"}, "multi-level"),
    ],
)
def test_a_wrong_setting_is_named(changes, message):
    with pytest.raises(GistillError, match=message):
        change(preset_settings(), changes)
