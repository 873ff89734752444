"""From a preset, a TOML file and KEY=VALUE changes to checked settings."""

import difflib
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from gistill.errors import GistillError
from gistill.settings.presets import PRESETS
from gistill.settings.schema import Settings


def flatten(nested: Mapping[str, Any]) -> dict[str, Any]:
    """Turn {"model": {"gist": "off"}} into {"model.gist": "off"}."""
    flat = {}
    for key, value in nested.items():
        if isinstance(value, Mapping):
            flat.update({f"{key}.{inner}": leaf for inner, leaf in flatten(value).items()})
        else:
            flat[key] = value
    return flat


def change(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """Apply changes, nested or dotted. Strings are converted to each setting's type."""
    values = settings.model_dump()
    known = list(flatten(values))
    for key, value in flatten(changes).items():
        if key not in known:
            same_name = [name for name in known if name.endswith(f".{key}")]
            nearest = same_name or difflib.get_close_matches(key, known, n=1, cutoff=0)
            raise GistillError(f'there is no setting "{key}". Did you mean {" or ".join(nearest)}?')
        section, name = key.split(".")
        values[section][name] = None if value == "none" else value
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "settings"
        raise GistillError(f"{place}: {first['msg'].removeprefix('Value error, ')}.") from error


def preset_settings(preset: str = "gign", size: str = "small") -> Settings:
    if preset not in PRESETS:
        raise GistillError(f'there is no preset "{preset}". Choose from: {", ".join(PRESETS)}.')
    if size not in PRESETS[preset]:
        raise GistillError(f'there is no size "{size}". Choose small or paper.')
    layers = PRESETS[preset][size]
    return change(Settings(), {key: value for layer in layers for key, value in flatten(layer).items()})


def read_config(path: Path) -> dict[str, Any]:
    try:
        return flatten(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (OSError, ValueError) as error:
        raise GistillError(f"cannot read the settings in {path}: {error}.") from error
