"""Typed settings and the presets."""

from gistill.settings.presets import PRESETS
from gistill.settings.resolve import as_dict, change, flatten, preset_on_base, preset_settings, read_config
from gistill.settings.schema import LossSettings, ModelSettings, SearchSettings, Settings, TrainingSettings

__all__ = [
    "PRESETS",
    "LossSettings",
    "ModelSettings",
    "SearchSettings",
    "Settings",
    "TrainingSettings",
    "as_dict",
    "change",
    "flatten",
    "preset_on_base",
    "preset_settings",
    "read_config",
]
