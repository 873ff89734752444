"""A model is a folder of plain data: config.json, model.safetensors, vocabulary.json, its graphs and a card."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import safetensors.numpy

from gistill.errors import GistillError
from gistill.files.atomic import write_atomically
from gistill.runtime.card import model_card
from gistill.settings import Settings, as_dict
from gistill.text.vocabulary import Vocabulary

FORMAT = 1
CONFIG, WEIGHTS, VOCABULARY, CARD = "config.json", "model.safetensors", "vocabulary.json", "README.md"
SCORER, ENCODER, DECODER = GRAPHS = "scorer.onnx", "encoder.onnx", "decoder.onnx"
BUNDLED_FOLDER = Path(__file__).parent.parent / "bundled"

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Stored:
    """What a folder holds, whichever engine is to run it."""

    settings: Settings
    vocabulary: Vocabulary
    weights: Arrays
    record: dict[str, Any] = field(default_factory=dict)  # how it was trained, for the card

    def write(self, folder: Path) -> None:
        """Each file is replaced whole. Within one run they all fit each other, so any mix of old and new loads."""
        folder.mkdir(parents=True, exist_ok=True)
        config = {"gistill_format": FORMAT, "settings": as_dict(self.settings), "record": self.record}
        notes = {}
        if not self.settings.base.name:  # A base brings its own vocabulary.
            write_atomically(folder / VOCABULARY, json.dumps(asdict(self.vocabulary), ensure_ascii=False).encode())
            notes["words"] = _words_checksum(self.vocabulary)
        save_arrays(folder / WEIGHTS, self.weights, notes)
        write_atomically(folder / CONFIG, json.dumps(config, ensure_ascii=False, indent=2).encode() + b"\n")
        parameters = sum(weight.size for weight in self.weights.values())
        write_atomically(folder / CARD, model_card(self.settings, self.vocabulary, self.record, parameters).encode())

    @classmethod
    def read(cls, folder: Path) -> "Stored":
        if not folder.is_dir():
            raise GistillError(f"there is no model folder {folder}.")
        with _opening(path := folder / CONFIG):
            config = json.loads(path.read_bytes())
            _check_format(path, config)
            settings, record = _settings(path, config["settings"]), config["record"]
        weights, notes = load_arrays(folder / WEIGHTS)
        if settings.base.name:
            from gistill.runtime.base import open_base

            return cls(settings, open_base(settings.base.name, settings.base.revision).vocabulary, weights, record)
        vocabulary = read_vocabulary(folder)
        if (len(weights.get("embedding.weight", ())), len(weights.get("output.bias", ()))) != (
            len(vocabulary),
            vocabulary.generated,
        ):
            raise misfit(folder)
        if "words" in notes and notes["words"] != _words_checksum(vocabulary):
            raise _damaged(folder / VOCABULARY, f"its words or their order are not those of {WEIGHTS}")
        return cls(settings, vocabulary, weights, record)


def read_vocabulary(folder: Path) -> Vocabulary:
    with _opening(path := folder / VOCABULARY):
        return Vocabulary(**json.loads(path.read_bytes()))


def misfit(folder: Path) -> GistillError:
    return _damaged(folder / WEIGHTS, f"it does not fit {CONFIG} and {VOCABULARY}")


def save_arrays(path: Path, arrays: Arrays, notes: dict[str, Any]) -> None:
    notes = {"gistill_format": FORMAT, "checksum": _checksum(arrays), **notes}
    write_atomically(path, safetensors.numpy.save(arrays, {"gistill": json.dumps(notes)}))


def load_arrays(path: Path) -> tuple[Arrays, dict[str, Any]]:
    with _opening(path), safetensors.safe_open(path, "numpy") as file:
        notes = json.loads(file.metadata()["gistill"])
        arrays = {name: file.get_tensor(name) for name in list(file.keys())}
    _check_format(path, notes)
    if notes.get("checksum") != _checksum(arrays):
        raise _damaged(path, "its checksum does not match")
    return arrays, notes


def _checksum(arrays: Arrays) -> str:
    total = 0
    for name in sorted(arrays):
        total = zlib.crc32(arrays[name].data, total)
    return f"{total:08x}"


def _words_checksum(vocabulary: Vocabulary) -> str:
    return f"{zlib.crc32(' '.join(vocabulary.words).encode()):08x}"


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    try:
        yield
    except GistillError:
        raise
    except (OSError, safetensors.SafetensorError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise _damaged(path, error) from error


def _damaged(path: Path, cause: object) -> GistillError:
    state = f"damaged ({str(cause).splitlines()[0]})" if path.exists() else "missing"
    return GistillError(f"{path} is {state}. Restore it from a copy, or train the model again.")


def _check_format(path: Path, content: dict[str, Any]) -> None:
    number = content.get("gistill_format")
    if not isinstance(number, int):
        raise GistillError(f"{path} is not a Gistill model's: it has no format number.")
    if number > FORMAT:
        raise GistillError(f"{path} has the newer format {number}; this Gistill reads up to {FORMAT}. Upgrade Gistill.")


def _settings(path: Path, stored: object) -> Settings:
    try:
        return msgspec.convert(stored, Settings)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).replace("`", "").partition(" - at $.")
        _, is_unknown, key = cause.partition("Object contains unknown field ")
        if not (is_unknown or cause.startswith("Invalid enum value")):
            raise
        name = ".".join(filter(None, (place, key)))
        raise GistillError(f"{path} has a {name} that this Gistill does not know. Upgrade Gistill.") from error
