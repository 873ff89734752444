"""From what a user calls a model to the model."""

from functools import cache
from pathlib import Path

from gistill.errors import GistillError
from gistill.models.folder import CONFIG, VOCABULARY, Model
from gistill.runtime.hub import gistill_folder
from gistill.settings.options import check_model

BUNDLED = {"Latin": "en", "Chinese": "zh"}
_BUNDLED_FOLDER = Path(__file__).parent.parent / "bundled"


def own_folder(name: str | Path) -> Path | None:
    """The folder of one of our models, or None for a pretrained hub model."""
    if name in BUNDLED.values():
        return _BUNDLED_FOLDER / name
    path = Path(name).expanduser()
    if path.is_dir():
        # A damaged folder of ours should get our diagnosis, not be taken for a transformers folder.
        ours = (path / VOCABULARY).exists() or not (path / CONFIG).exists()
        return path if ours else gistill_folder(str(path))
    check_model(name)
    return gistill_folder(str(name))


def load_model(name: str | Path) -> Model:
    folder = own_folder(name)
    if folder is None:
        raise GistillError(f"{name} is not a Gistill model. Give en, zh or a folder that gistill train made.")
    return Model.load(folder)


@cache
def bundled_model(script: str, device: str) -> Model:
    model = load_model(BUNDLED[script])
    model.network.to(device)
    return model
