"""Starting a run from a trained model (`--init`), which may gain coverage, a gist or a salience head."""

import torch

from gistill.errors import GistillError
from gistill.runtime.live import Model
from gistill.settings import Settings, as_dict, change, flatten, preset_on_base, preset_settings

_ADDABLE = ("decoder.attention.coverage", "decoder.written.", "gist.", "salience.")
# Their inputs are the decoder's state, then the gist, then the rest.
_READ_THE_GIST = (
    "decoder.attention.query.weight",
    "decoder.attention.trail.bonus.weight",
    "output.narrow.weight",
    "output.gate.weight",
)


def base_settings(start: Model | None, preset: str | None, size: str | None, pretrained: str | None = None) -> Settings:
    """A preset or, for fine-tuning, the model's own settings at a gentler rate."""
    if pretrained:
        if start or size:
            raise GistillError(f"give only one of --base and {'--init' if start else '--size'}.")
        return preset_on_base(preset or "gign", pretrained)
    if start and start.settings.base.name and (preset or size):
        raise GistillError("a model on a base keeps its preset and size. Give --init without them.")
    base = start.settings if start and not (preset or size) else preset_settings(preset or "gign", size or "small")
    gentler = {"training.learning_rate": min(base.training.learning_rate, 1e-3), "training.vectors": None}
    return change(base, gentler) if start else base


def take_weights(model: Model, start: Model) -> None:
    """A gist that `start` lacks gets no say at first, so the model begins by writing what `start` writes."""
    before, now = start.settings.model, model.settings.model
    own, given = model.network.state_dict(), start.network.state_dict()
    if before.gist == "off" != now.gist and not model.settings.base.name:
        for name in given.keys() & _READ_THE_GIST:
            state, rest = given[name].tensor_split([before.decoder_hidden], dim=1)
            given[name] = torch.cat([state, state.new_zeros(len(state), now.gist_size), rest], dim=1)
    given = {name: tensor for name, tensor in own.items() if name.startswith(_ADDABLE)} | given
    misfits = [name for name in own if name not in given or given[name].shape != own[name].shape]
    if misfits or before.copying != now.copying or model.settings.base.revision != start.settings.base.revision:
        old, new = (flatten(as_dict(each.settings)) for each in (start, model))
        changed = ", ".join(key for key in new if key.startswith(("model.", "base.")) and new[key] != old[key])
        raise GistillError(
            f"the weights of --init do not fit a model with another {changed}. Leave those settings as they were."
        )
    model.network.load_state_dict({name: given[name] for name in own})
