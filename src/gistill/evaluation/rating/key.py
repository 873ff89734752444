"""The key: which systems wrote the summary behind each item of each sheet."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from gistill.errors import GistillError
from gistill.files.decoding import read_text
from gistill.files.disk import cause_of

KEY_FILE = "key.json"


class KeyedSummary(Struct):
    text: str
    systems: list[str]  # several, where they wrote the same
    items: list[str]  # its code on each rater's sheet


class KeyedDocument(Struct):
    id: str
    summaries: list[KeyedSummary]


class Item(NamedTuple):
    """What a code stands for. Raters count from 1, as their sheets do; the others are places in the key."""

    rater: int
    document: int
    summary: int


class Key(Struct, kw_only=True):
    format: Literal[1] = 1
    data: str
    seed: int
    raters: Annotated[int, Meta(ge=1)]
    systems: Annotated[list[str], Meta(min_length=1)]
    documents: Annotated[list[KeyedDocument], Meta(min_length=1)]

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

    def to_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1)

    def __post_init__(self) -> None:
        for document in self.documents:
            if sorted(name for summary in document.summaries for name in summary.systems) != sorted({*self.systems}):
                raise ValueError(f'document "{document.id}" does not have one summary from each system')
        counts = {len(summary.items) for summary in self.summaries}
        if counts != {self.raters} or len(self.items()) != self.raters * len(self.summaries):
            raise ValueError("a summary does not have an item of its own for each rater")


def find_key(paths: Sequence[Path]) -> Path:
    """The key in a given folder, or up to two folders above what is given."""
    for path in paths:
        for folder in (path, *path.resolve().parents[:2]):
            if (folder / KEY_FILE).is_file():
                return folder / KEY_FILE
    raise GistillError(f"There is no {KEY_FILE} in or above {paths[0]}. Name the study's key with --key.")


def read_key(path: Path) -> Key:
    try:
        return msgspec.json.decode(read_text(path), type=Key)
    except msgspec.DecodeError as error:
        raise GistillError(
            f"{path} is not a key that this version reads ({cause_of(error)}). "
            f"Name the study's own {KEY_FILE} with --key."
        ) from error
