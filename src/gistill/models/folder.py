"""A model is a folder of plain data: config.json, model.safetensors, vocabulary.json and a card."""

import json
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import safetensors
import safetensors.torch
import torch
from torch import Tensor

from gistill.errors import GistillError
from gistill.files.atomic import write_atomically
from gistill.models.card import model_card
from gistill.models.network import Network
from gistill.settings import Settings, as_dict
from gistill.text.vocabulary import Tokenizer, Vocabulary

FORMAT = 1
CONFIG, WEIGHTS, VOCABULARY, CARD = "config.json", "model.safetensors", "vocabulary.json", "README.md"


def _checksum(tensors: dict[str, Tensor]) -> str:
    total = 0
    for name in sorted(tensors):
        total = zlib.crc32(tensors[name].numpy().tobytes(), total)
    return f"{total:08x}"


def save_tensors(path: Path, tensors: dict[str, Tensor], notes: dict[str, Any]) -> None:
    tensors = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    notes = {"gistill_format": FORMAT, "checksum": _checksum(tensors), **notes}
    write_atomically(path, safetensors.torch.save(tensors, {"gistill": json.dumps(notes)}))


def load_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    try:
        with safetensors.safe_open(path, "pt") as file:
            notes = json.loads(file.metadata()["gistill"])
            tensors = {name: file.get_tensor(name).clone() for name in list(file.keys())}
    except (OSError, safetensors.SafetensorError, ValueError, LookupError, TypeError) as error:
        raise _damaged(path, error) from error
    _check_format(path, notes)
    if notes.get("checksum") != _checksum(tensors):
        raise _damaged(path, "its checksum does not match")
    return tensors, notes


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
        _, is_unknown, field = cause.partition("Object contains unknown field ")
        if not (is_unknown or cause.startswith("Invalid enum value")):
            raise
        name = ".".join(filter(None, (place, field)))
        raise GistillError(f"{path} has a {name} that this Gistill does not know. Upgrade Gistill.") from error


@dataclass
class Model:
    settings: Settings
    vocabulary: Vocabulary
    network: Network
    record: dict[str, Any] = field(default_factory=dict)  # how it was trained, for the card

    @classmethod
    def new(cls, settings: Settings, vocabulary: Vocabulary) -> "Model":
        return cls(settings, vocabulary, Network(settings.model, vocabulary))

    @property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.vocabulary.script, placeholders=not self.settings.model.copying)

    def save(self, folder: Path, dtype: torch.dtype = torch.float32) -> None:
        """Each file is replaced whole. Within one run they all fit each other, so any mix of old and new loads."""
        folder.mkdir(parents=True, exist_ok=True)
        config = {"gistill_format": FORMAT, "settings": as_dict(self.settings), "record": self.record}
        write_atomically(folder / VOCABULARY, json.dumps(asdict(self.vocabulary), ensure_ascii=False).encode())
        save_tensors(folder / WEIGHTS, {name: value.to(dtype) for name, value in self.network.state_dict().items()}, {})
        write_atomically(folder / CONFIG, json.dumps(config, ensure_ascii=False, indent=2).encode() + b"\n")
        parameters = sum(parameter.numel() for parameter in self.network.parameters())
        write_atomically(folder / CARD, model_card(self.settings, self.vocabulary, self.record, parameters).encode())

    @classmethod
    def load(cls, folder: Path) -> "Model":
        if not folder.is_dir():
            raise GistillError(f"there is no model folder {folder}.")
        path = folder / CONFIG
        try:
            config = json.loads(path.read_bytes())
            _check_format(path, config)
            settings, record = _settings(path, config["settings"]), config["record"]
            path = folder / VOCABULARY
            vocabulary = Vocabulary(**json.loads(path.read_bytes()))
            # Loading a model should not disturb the caller's random numbers.
            with torch.random.fork_rng(devices=[]):
                network = Network(settings.model, vocabulary)
        except GistillError:
            raise
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise _damaged(path, error) from error
        try:
            network.load_state_dict(load_tensors(folder / WEIGHTS)[0])
        except RuntimeError as error:
            raise _damaged(folder / WEIGHTS, f"it does not fit {CONFIG} and {VOCABULARY}") from error
        return cls(settings, vocabulary, network.eval(), record)
