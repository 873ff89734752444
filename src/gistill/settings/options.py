"""What a user asks of a summary. A mistake in it is found without loading a model."""

import re
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path
from typing import TypedDict

from gistill.errors import GistillError

WIDEST_BEAM = 64
LONGEST_FOCUS = 2_000  # characters
# Of each of these, only one may be given.
_RIVALS = (
    ("sentences", "ratio", "max_words", "max_chars"),
    ("plain", "extractive"),
    ("extractive", "headline", "abstractive"),
    ("headline", "sentences", "ratio"),
    ("plain", "focus"),
)
_HUB_NAME = re.compile(r"\w[\w.-]*(?:/\w[\w.-]*)?(?:@[\w./-]+)?")


def flag_of(name: str) -> str:
    return f"--{name.replace('_', '-')}"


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
    sentences: int | None
    ratio: float | None
    focus: str | None
    by_section: bool
    keywords: int | None
    headline: bool
    abstractive: bool


@dataclass(frozen=True)
class Options:
    model: str | None = None
    max_words: int | None = None
    max_chars: int | None = None
    plain: bool | None = None  # None leaves it to the model
    extractive: bool = False
    beam: int | None = None
    device: str = "auto"
    sentences: int | None = None
    ratio: float | None = None  # of the source's words
    focus: str | None = None
    by_section: bool = False
    keywords: int | None = None
    headline: bool = False
    abstractive: bool = False

    def __post_init__(self) -> None:
        for rivals in _RIVALS:
            if len(given := [flag_of(name) for name in rivals if self._is_given(name)]) > 1:
                raise GistillError(f"give only one of {given[0]} and {given[1]}.")
        for name in ("max_words", "max_chars", "sentences", "keywords"):
            if (value := getattr(self, name)) is not None and (not isinstance(value, Integral) or value < 1):
                raise GistillError(f"{flag_of(name)} must be a whole number of at least 1, not {value}.")
        if self.ratio is not None and not (isinstance(self.ratio, Real) and 0 < self.ratio <= 1):
            raise GistillError(f"--ratio must be above 0 and at most 1, such as 0.2 for a fifth, not {self.ratio}.")
        if self.focus is not None and not (isinstance(self.focus, str) and any(map(str.isalnum, self.focus))):
            raise GistillError('--focus has no words. Name a topic, as in --focus "the budget".')
        if self.focus and len(self.focus) > LONGEST_FOCUS:
            raise GistillError(f"--focus is over the limit of {LONGEST_FOCUS:,} characters. Name the topic briefly.")
        if self.beam is not None and not 1 <= self.beam <= WIDEST_BEAM:
            raise GistillError(f"--beam must be between 1 and {WIDEST_BEAM}, not {self.beam}.")
        check_device(self.device)
        if self.model:
            check_model(self.model)

    def _is_given(self, name: str) -> bool:
        return getattr(self, name) is not None and getattr(self, name) is not False

    @property
    def model_folder(self) -> Path | None:
        """The model's folder, if it was named by one."""
        path = Path(self.model or "").expanduser()
        return path if self.model and path.is_dir() else None
