"""What a user asks of a summary. A mistake in it is found without loading a model."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from gistill.errors import GistillError

WIDEST_BEAM = 64
_HUB_NAME = re.compile(r"\w[\w.-]*(?:/\w[\w.-]*)?(?:@[\w./-]+)?")


def check_device(name: str) -> None:
    if not re.fullmatch(r"auto|(cpu|cuda)(:\d+)?", name):
        raise GistillError(f'there is no device "{name}". Choose auto, cpu, cuda or cuda:N.')


def check_model(name: str | Path) -> None:
    """A mistyped folder must not become a request to the hub."""
    path = Path(name).expanduser()
    is_local = isinstance(name, Path) or path.is_file() or (len(path.parts) > 1 and Path(path.parts[0]).exists())
    if not path.is_dir() and (is_local or not _HUB_NAME.fullmatch(str(name))):
        raise GistillError(f"there is no model folder {name}. Give en, zh, bart, a model's folder or its hub name.")


class Keywords(TypedDict, total=False):
    """The options that each call may set anew."""

    max_words: int | None
    max_chars: int | None
    plain: bool | None
    extractive: bool
    beam: int | None


@dataclass(frozen=True)
class Options:
    model: str | None = None
    max_words: int | None = None
    max_chars: int | None = None
    plain: bool | None = None  # None leaves it to the model
    extractive: bool = False
    beam: int | None = None
    device: str = "auto"

    def __post_init__(self) -> None:
        if self.max_words is not None and self.max_chars is not None:
            raise GistillError("give only one of --max-words and --max-chars.")
        for flag, value in (("--max-words", self.max_words), ("--max-chars", self.max_chars)):
            if value is not None and (not isinstance(value, int) or value < 1):
                raise GistillError(f"{flag} must be a whole number of at least 1, not {value}.")
        if self.plain and self.extractive:
            raise GistillError("give only one of --plain and --extractive.")
        if self.beam is not None and not 1 <= self.beam <= WIDEST_BEAM:
            raise GistillError(f"--beam must be between 1 and {WIDEST_BEAM}, not {self.beam}.")
        check_device(self.device)
        if self.model:
            check_model(self.model)

    @property
    def model_folder(self) -> Path | None:
        """The model's folder, if it was named by one."""
        path = Path(self.model or "").expanduser()
        return path if self.model and path.is_dir() else None
