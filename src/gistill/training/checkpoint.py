"""Everything a run needs to go on exactly where it stopped, in one file."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from gistill.errors import GistillError
from gistill.runtime.folder import load_arrays, save_arrays
from gistill.runtime.live import as_arrays, as_tensors
from gistill.settings import Settings, as_dict, change, flatten
from gistill.text.vocabulary import Vocabulary

CHECKPOINT = "checkpoint.safetensors"
# These tell every preset and size from the others.
_ARCHITECTURE = ("model.encoder", "model.decoder", "model.gist", "model.copying", "model.vocabulary", "base.name")


@dataclass
class Position:
    """Batch order and random numbers follow from the seed and the step, so they need no saving."""

    step: int = 0
    progress: float = 0.0
    seconds: float = 0.0
    preparing_seconds: float = 0.0
    validated_at: float = 0.0
    validated_step: int = 0
    validation_seconds: list[float] = field(default_factory=list)
    lowest_loss: float | None = None
    kept_quality: float | None = None
    stalls: int = 0
    fruitless: int = 0  # validations since the model was last kept
    finished: bool = False


def state_of(networks: dict[str, torch.nn.Module], optimizer: torch.optim.Optimizer) -> dict[str, Tensor]:
    parts = {name: network.state_dict() for name, network in networks.items()}
    return flatten(parts | {"optimizer": optimizer.state_dict()["state"]})


def restore(tensors: dict[str, Tensor], networks: dict[str, torch.nn.Module], optimizer: torch.optim.Optimizer) -> None:
    """Put back what `state_of` took."""
    parts: dict[str, dict[str, Tensor]] = {name: {} for name in (*networks, "optimizer")}
    for key, tensor in tensors.items():
        part, name = key.split(".", 1)
        parts[part][name] = tensor
    for name, network in networks.items():
        network.load_state_dict(parts[name])
    moments: dict[int, dict[str, Tensor]] = {}
    for key, tensor in parts["optimizer"].items():
        number, name = key.split(".")
        moments.setdefault(int(number), {})[name] = tensor
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})


def shares_of(plan: dict[str, Any]) -> int:
    """How many ranks began the run. A plan names them only if there were several."""
    return plan.get("ranks", 1)


def settings_of(plan: dict[str, Any]) -> Settings:
    return change(Settings(), {key: value for key, value in plan.items() if "." in key})


@dataclass(frozen=True)
class Checkpoint:
    plan: dict[str, Any]  # the data, settings, budget and seed that define the run
    position: Position
    vocabulary: Vocabulary
    tensors: dict[str, Tensor]

    def save(self, folder: Path) -> None:
        notes = {"plan": self.plan, "position": asdict(self.position), "vocabulary": asdict(self.vocabulary)}
        save_arrays(folder / CHECKPOINT, as_arrays(self.tensors), notes)

    @staticmethod
    def require(folder: Path) -> None:
        if not (folder / CHECKPOINT).exists():
            raise GistillError(f"{folder} has no checkpoint to resume. Start the run without --resume.")

    @classmethod
    def load(cls, folder: Path) -> "Checkpoint":
        cls.require(folder)
        arrays, notes = load_arrays(folder / CHECKPOINT)
        return cls(notes["plan"], Position(**notes["position"]), Vocabulary(**notes["vocabulary"]), as_tensors(arrays))

    def resumed_plan(
        self, folder: Path, plan: dict[str, Any], asked: Collection[str], has_init: bool
    ) -> dict[str, Any]:
        """A run keeps the recipe that it began with, as presets change between releases. What is `asked` must agree.

        So must the architecture, unless it comes from a model to start from, which a release may have replaced too.
        """
        compared = asked if has_init else (*asked, *_ARCHITECTURE)
        began = flatten(as_dict(settings_of(self.plan)))
        plan = plan | {key: value for key, value in began.items() if key not in compared}
        way_on = f"start a new run from its model: --init {folder} --out ANOTHER_FOLDER"
        if self.position.finished:
            raise GistillError(f"the run in {folder} is finished. To train further, {way_on}")
        changed = [
            "the data" if key == "data" else f"{key} (was {old}, now {plan.get(key)})"
            for key, old in (began | self.plan).items()
            if plan.get(key) != old
        ]
        if changed:
            raise GistillError(
                f"cannot resume {folder} with changed settings: {', '.join(changed)}. "
                f"Repeat the first command, or {way_on}"
            )
        return plan
