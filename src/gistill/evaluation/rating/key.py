"""The key: which systems wrote the summary behind each item of each sheet."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple, Self

from pydantic import BaseModel, Field, ValidationError, model_validator

from gistill.errors import GistillError
from gistill.files.decoding import read_text

KEY_FILE = "key.json"


class KeyedSummary(BaseModel):
    text: str
    systems: list[str]  # several, where they wrote the same
    items: list[str]  # its code on each rater's sheet


class KeyedDocument(BaseModel):
    id: str
    summaries: list[KeyedSummary]


class Item(NamedTuple):
    """What a code stands for. Raters count from 1, as their sheets do; the others are places in the key."""

    rater: int
    document: int
    summary: int


class Key(BaseModel):
    format: Literal[1] = 1
    data: str
    seed: int
    raters: int = Field(ge=1)
    systems: list[str] = Field(min_length=1)
    documents: list[KeyedDocument] = Field(min_length=1)

    @property
    def summaries(self) -> list[KeyedSummary]:
        return [summary for document in self.documents for summary in document.summaries]

    def items(self) -> dict[str, Item]:
        return {
            code: Item(rater, place, position)
            for place, document in enumerate(self.documents)
            for position, summary in enumerate(document.summaries)
            for rater, code in enumerate(summary.items, 1)
        }

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        for document in self.documents:
            if sorted(name for summary in document.summaries for name in summary.systems) != sorted({*self.systems}):
                raise ValueError(f'document "{document.id}" does not have one summary from each system')
        counts = {len(summary.items) for summary in self.summaries}
        if counts != {self.raters} or len(self.items()) != self.raters * len(self.summaries):
            raise ValueError("a summary does not have an item of its own for each rater")
        return self


def find_key(paths: Sequence[Path]) -> Path:
    """The key in a given folder, or up to two folders above what is given."""
    for path in paths:
        for folder in (path, *path.resolve().parents[:2]):
            if (folder / KEY_FILE).is_file():
                return folder / KEY_FILE
    raise GistillError(f"There is no {KEY_FILE} in or above {paths[0]}. Name the study's key with --key.")


def read_key(path: Path) -> Key:
    try:
        return Key.model_validate_json(read_text(path))
    except ValidationError as error:
        fault = error.errors()[0]
        cause = ": ".join(filter(None, [".".join(map(str, fault["loc"])), " ".join(fault["msg"].split())]))
        raise GistillError(
            f"{path} is not a key that this version reads ({cause}). Name the study's own {KEY_FILE} with --key."
        ) from error
