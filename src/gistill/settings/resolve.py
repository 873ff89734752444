"""From a preset, a TOML file and KEY=VALUE changes to checked settings."""

import difflib
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from numbers import Number
from pathlib import Path
from typing import Any, get_args, get_type_hints

import msgspec

from gistill.errors import GistillError
from gistill.settings.presets import BASE_PRESETS, PRESETS, Layer
from gistill.settings.schema import Section, Settings

_SWITCHES = dict.fromkeys(["yes", "y", "t", "on"], True) | dict.fromkeys(["no", "n", "f", "off"], False)


def as_dict(section: Section) -> dict[str, Any]:
    return msgspec.to_builtins(section)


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
    values = as_dict(settings)
    known = list(flatten(values))
    for key, value in flatten(changes).items():
        if key not in known:
            same_name = [name for name in known if name.endswith(f".{key}")]
            nearest = same_name or difflib.get_close_matches(key, known, n=1, cutoff=0)
            raise GistillError(f'there is no setting "{key}". Did you mean {" or ".join(nearest)}?')
        section, name = key.split(".")
        values[section][name] = _typed(value, type(values[section][name]))
    try:
        return msgspec.convert(values, Settings, strict=False)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).replace("`", "").partition(" - at $.")
        if cause.startswith("Invalid enum value"):
            cause = f"Expected one of {', '.join(_choices(place))}"
        raise GistillError(f"{place or 'settings'}: {cause}.") from error


def _typed(value: Any, kind: type) -> Any:
    """The spellings that people type and the library does not take, such as "off", ".5" and "50_000"."""
    if isinstance(value, Number) and not isinstance(value, bool):
        value = str(value)  # NumPy's numbers too
    if not isinstance(value, str):
        return value
    if kind is bool:
        return _SWITCHES.get(value.lower(), value)
    if kind in (int, float):
        with suppress(ValueError):
            return int(value) if value.isdecimal() else float(value)
    return None if value == "none" else value


def _choices(key: str) -> tuple[str, ...]:
    section, name = key.split(".")
    return get_args(get_type_hints(get_type_hints(Settings)[section])[name])


def preset_settings(preset: str = "gign", size: str = "small") -> Settings:
    if preset not in PRESETS:
        raise GistillError(f'there is no preset "{preset}". Choose from: {", ".join(PRESETS)}.')
    if size not in PRESETS[preset]:
        raise GistillError(f'there is no size "{size}". Choose small or paper.')
    return _layered(PRESETS[preset][size])


def preset_on_base(preset: str, name: str) -> Settings:
    if preset not in BASE_PRESETS:
        raise GistillError(f'there is no preset "{preset}" for a base. Choose from: {", ".join(BASE_PRESETS)}.')
    return _layered([*BASE_PRESETS[preset], {"base": {"name": name}}])


def _layered(layers: list[Layer]) -> Settings:
    return change(Settings(), {key: value for layer in layers for key, value in flatten(layer).items()})


def read_config(path: Path) -> dict[str, Any]:
    try:
        return flatten(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (OSError, ValueError) as error:
        raise GistillError(f"cannot read the settings in {path}: {error}.") from error
