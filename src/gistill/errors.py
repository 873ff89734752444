"""The one error that users are meant to see."""

import importlib
from types import ModuleType


class GistillError(ValueError):
    """A mistake the user can mend. The message is one line: the place, the cause and the way out."""


class UnfitText(GistillError):
    """A fault of one text, which need not stop the others."""


def check_at_least(least: int, **options: int | None) -> None:
    """Options go by their flags, and None is one that was not given."""
    for flag, value in options.items():
        if value is not None and value < least:
            raise GistillError(f"--{flag} is {value}. Choose {least} or more.")


def require(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or name the extra that brings it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise GistillError(
            f"{purpose} needs the {extra} extra. In Gistill's folder, run: pip install '.[{extra}]'"
        ) from error


def require_training(purpose: str) -> None:
    """A user may have torch for other reasons, so all that the extra brings is looked for."""
    from importlib.util import find_spec

    for module in ("torch", "numba", "onnx", "tensorboard"):
        if not find_spec(module):
            require(module, "train", purpose)
