"""From what a user calls a model to the model."""

from functools import cache
from pathlib import Path

import regex

from gistill.errors import GistillError
from gistill.models.folder import CONFIG, VOCABULARY, Model
from gistill.summarizing.hub import gistill_folder

BUNDLED = {"Latin": "en", "Chinese": "zh"}
_BUNDLED_FOLDER = Path(__file__).parent.parent / "bundled"
_HUB_NAME = regex.compile(r"bart|\w[\w.-]*(?:/\w[\w.-]*)?(?:@[\w./-]+)?")


def own_folder(name: str | Path) -> Path | None:
    """The folder of one of our models, or None for a pretrained hub model."""
    if name in BUNDLED.values():
        return _BUNDLED_FOLDER / name
    path = Path(name).expanduser()
    if path.is_dir():
        # A damaged folder of ours should get our diagnosis, not be taken for a transformers folder.
        ours = (path / VOCABULARY).exists() or not (path / CONFIG).exists()
        return path if ours else gistill_folder(str(path))
    # A mistyped folder must not become a request to the hub.
    is_local = isinstance(name, Path) or path.exists() or (len(path.parts) > 1 and Path(path.parts[0]).exists())
    if is_local or not _HUB_NAME.fullmatch(str(name)):
        raise GistillError(f"there is no model folder {name}. Give en, zh, bart, a model's folder or its hub name.")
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
