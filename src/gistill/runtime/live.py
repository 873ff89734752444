"""The torch engine: a model as live modules, for training, for a GPU, and for a folder without graphs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from gistill.models.batch import Sources
from gistill.models.inputs import Inputs
from gistill.models.network import Memory, Network
from gistill.models.rows import Rows
from gistill.models.tuned import TunedNetwork
from gistill.runtime.base import base_of
from gistill.runtime.engine import Encoding, Step
from gistill.runtime.folder import Arrays, Stored, misfit
from gistill.runtime.tuned_writer import TunedWriter
from gistill.runtime.writer import NetworkWriter
from gistill.settings import Settings
from gistill.text.subwords import PieceTokenizer
from gistill.text.vocabulary import Tokenizer, Vocabulary

AnyNetwork = Network | TunedNetwork


def as_arrays(tensors: Mapping[str, Tensor]) -> Arrays:
    return {name: tensor.detach().cpu().contiguous().numpy() for name, tensor in tensors.items()}


def as_tensors(arrays: Arrays) -> dict[str, Tensor]:
    return {name: torch.tensor(array) for name, array in arrays.items()}


class LiveEngine:
    threads = 1  # torch spreads each call over the cores by itself

    def __init__(self, network: AnyNetwork) -> None:
        self.network: Any = network

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self.network.device)

    @torch.no_grad()
    def salience(self, source: np.ndarray, cues: np.ndarray) -> np.ndarray:
        return self.network.chances(self._tensor(source), self._tensor(cues)).cpu().numpy()

    @torch.no_grad()
    def encode(self, inputs: Inputs) -> Encoding:
        return self.encoding_of(self.network.encode(Sources(*map(self._tensor, inputs))))

    @torch.no_grad()
    def encoding_of(self, memory: Memory) -> Encoding:
        memory = memory.map(Tensor.detach)
        return Encoding(len(memory.copies), memory, self.network.start(memory))

    @torch.no_grad()
    def step(self, memory: Rows, state: Rows, tokens: np.ndarray) -> Step:
        step = self.network.step(memory, state, self._tensor(tokens))
        signals = as_arrays({name: signal.float() for name, signal in step.signals.items()})
        return Step(step.log_probs.cpu().numpy(), step.state, signals)


@dataclass
class Model:
    settings: Settings
    vocabulary: Vocabulary
    network: AnyNetwork
    record: dict[str, Any] = field(default_factory=dict)  # how it was trained, for the card

    @classmethod
    def new(cls, settings: Settings, vocabulary: Vocabulary) -> "Model":
        if base := base_of(settings):
            weights = {name: torch.from_numpy(array) for name, array in base.weights().items()}
            return cls(settings, vocabulary, TunedNetwork(settings, weights))
        return cls(settings, vocabulary, Network(settings.model, vocabulary))

    @classmethod
    def load(cls, folder: Path) -> "Model":
        stored = Stored.read(folder)
        # Loading a model should not disturb the caller's random numbers.
        with torch.random.fork_rng(devices=[]):
            network = cls.new(stored.settings, stored.vocabulary).network
        try:
            network.load_state_dict(as_tensors(stored.weights))
        except RuntimeError as error:
            raise misfit(folder) from error
        return cls(stored.settings, stored.vocabulary, network.eval(), stored.record)

    def save(self, folder: Path, dtype: torch.dtype = torch.float32) -> None:
        weights = as_arrays({name: value.to(dtype) for name, value in self.network.state_dict().items()})
        Stored(self.settings, self.vocabulary, weights, self.record).write(folder)

    @property
    def tokenizer(self) -> Tokenizer | PieceTokenizer:
        return self.writer.tokenizer

    @property
    def writer(self) -> NetworkWriter | TunedWriter:
        if base := base_of(self.settings):
            return TunedWriter(self.settings, base, LiveEngine(self.network))
        return NetworkWriter(self.settings, self.vocabulary, LiveEngine(self.network))
