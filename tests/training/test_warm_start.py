import pytest
import tiny
import torch

from gistill.errors import GistillError
from gistill.runtime.live import Model
from gistill.settings import change
from gistill.training.warm_start import take_weights


def grown(start, changes):
    model = Model.new(change(start.settings, changes), start.vocabulary)
    take_weights(model, start)
    model.network.eval()
    return model


def log_probs(model):
    batch = tiny.batch(model, tiny.letter_pairs())
    return model.network.teacher_force(model.network.encode(batch), batch.target).log_probs


@pytest.mark.parametrize("size", ["small", "paper"])
@pytest.mark.parametrize(
    "addition",
    [{"model.coverage": True}, {"model.gist": "global"}, {"model.gist": "remaining", "model.salience": True}],
)
def test_a_grown_model_starts_as_the_model_it_grew_from(size, addition):
    start = tiny.model("pgn", size, {"model.coverage": False})
    torch.testing.assert_close(log_probs(grown(start, addition)), log_probs(start))


def test_an_added_gist_can_learn():
    model = grown(tiny.model("pgn"), {"model.gist": "remaining"})
    hidden, size = model.settings.model.decoder_hidden, model.settings.model.gist_size
    gradient = tiny.gradients(model.network, log_probs(model).sum())["decoder.attention.query.weight"]
    assert gradient[:, hidden : hidden + size].abs().min() > 0


def test_a_gist_cannot_be_taken_away():
    with pytest.raises(GistillError, match=r"another model\.gist\."):
        grown(tiny.model("gign"), {"model.gist": "off", "loss.consistency": 0})
