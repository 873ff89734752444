"""Typed settings and the presets."""

from gistill.settings.presets import PRESETS
from gistill.settings.resolve import change, flatten, preset_settings, read_config
from gistill.settings.schema import LossSettings, ModelSettings, SearchSettings, Settings, TrainingSettings

__all__ = [
    "PRESETS",
    "LossSettings",
    "ModelSettings",
    "SearchSettings",
    "Settings",
    "TrainingSettings",
    "change",
    "flatten",
    "preset_settings",
    "read_config",
]
