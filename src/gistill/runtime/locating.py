"""From what a user calls a model to the scorer and the writer for each script."""

import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from gistill.errors import GistillError, UnfitText, require
from gistill.runtime.cores import usable_cores
from gistill.runtime.folder import BUNDLED_FOLDER, CONFIG, VOCABULARY, Stored, read_vocabulary
from gistill.runtime.graphs import GraphEngine, graph_names
from gistill.runtime.protocols import Scorer, Traits, Writer
from gistill.runtime.writer import NetworkWriter
from gistill.settings.options import Options, check_device, check_model
from gistill.text.languages import language_of
from gistill.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from gistill.runtime.tuned_writer import TunedWriter

BUNDLED = {"Latin": "en", "Chinese": "zh"}
_HEADLINE, _ABSTRACTIVE = "en-headline", "en-abstractive"
_HEADLINE_UP_TO = {"zh": 200, _HEADLINE: sys.maxsize}  # characters: one line cannot stand for more
# A model can work with a text of which this much is in its script.
_READABLE_SHARE = 0.25


@dataclass(frozen=True)
class Models:
    """A named model, or else the bundled ones. They also stand in for what a named model lacks."""

    named: Writer | None = None
    name: str = "bundled"
    device: str = "cpu"
    threads: int = 1
    english: str = "en"  # the bundled model that writes English

    @classmethod
    def load(cls, model: str | Path | None, device: str, threads: int | None) -> "Models":
        check_device(device)
        threads = threads or usable_cores()
        if model is None:
            if device.startswith("cuda"):  # A missing GPU should show now, not at the first text.
                _bundled("en", device, threads)
            return cls(None, "bundled", device, threads)
        if model in BUNDLED.values():
            return cls(_bundled(str(model), device, threads), str(model), device, threads)
        if folder := own_folder(model):
            return cls(open_writer(folder, device, threads), str(model), device, threads)
        from gistill.runtime.hub import HubWriter

        return cls(HubWriter.load(str(model), device, threads), str(model), "cpu", threads)

    def asked_for(self, options: Options) -> "Models":
        """--headline and --abstractive each have an English writer, which is loaded when an English text needs it."""
        english = _HEADLINE if options.headline else _ABSTRACTIVE if options.abstractive else None
        if english and (self.named is None or self.name == "en"):
            return replace(self, named=None, english=english)
        return replace(self, english=english) if english and self.name == "zh" else self

    def check_language(self, script: str, text: str) -> None:
        """The bundled writers know English, and Chinese headlines."""
        if script == "Chinese" and self.english == _ABSTRACTIVE:
            raise UnfitText(
                "--abstractive writes English only. For Chinese, --headline writes one line, "
                "and without either you get the text's own best sentences."
            )
        if script == "Latin" and self.english != "en" and (language := language_of(text)) not in ("en", "und"):
            flag = "--headline" if self.english == _HEADLINE else "--abstractive"
            raise UnfitText(
                f'{flag} cannot write in the language of this text ("{language}"). '
                "Leave it out to get the text's own best sentences, or name a writer with --model."
            )

    @property
    def is_bundled(self) -> bool:
        return self.named is None or self.name in BUNDLED.values()

    @property
    def texts_at_once(self) -> int:
        return (self.named.traits if self.named else Traits).texts_at_once

    @property
    def runs_graphs(self) -> bool:
        if self.named is None:
            return not self.device.startswith("cuda")
        return self.named.network is not None and isinstance(self.named.network.engine, GraphEngine)

    def writer(self, script: str) -> Writer:
        return self.named or _bundled(self.english if script == "Latin" else BUNDLED[script], self.device, self.threads)

    def head(self, script: str) -> Scorer:
        """The salience head of the writer for this script, which has to have one."""
        network = self.writer(script).network
        assert network and network.scorer
        return network.scorer

    @property
    def english_head(self) -> Scorer | None:
        return _bundled("en", self.device, self.threads).scorer

    def is_common(self, script: str) -> Callable[[str], bool]:
        """Tells an ordinary word from a name."""
        network = self.writer(script).network
        return (network.vocabulary if network else english_vocabulary()).is_common

    def script_among(self, counts: Counter[str]) -> str:
        """The script in which a text with these words will be read."""
        for script, count in counts.most_common():
            reads = self.named.reads(script) if self.named else script in BUNDLED
            if reads and count >= _READABLE_SHARE * counts.total():
                return script
        script = counts.most_common(1)[0][0]
        way_out = (
            f"Use --model {BUNDLED[script]}"
            if script in BUNDLED
            else "Train a model on such text with gistill train, and name it with --model"
        )
        raise UnfitText(
            f"the text is in {'an unknown' if script == 'other' else script} script, "
            f"which {self.name if self.named else 'the bundled models'} cannot read. {way_out}."
        )


def own_folder(name: str | Path) -> Path | None:
    """The folder of one of our models, or None for a pretrained hub model."""
    if name in BUNDLED.values():
        return BUNDLED_FOLDER / name
    path = Path(name).expanduser()
    # A damaged folder of ours should get our diagnosis, not be taken for a transformers folder.
    if path.is_dir() and ((path / VOCABULARY).exists() or not (path / CONFIG).exists()):
        return path
    check_model(name)
    from gistill.runtime.hub import gistill_folder

    return gistill_folder(str(name))


def model_folder(name: str | Path) -> Path:
    folder = own_folder(name)
    if folder is None:
        raise GistillError(f"{name} is not a Gistill model. Give en, zh or a folder that gistill train made.")
    return folder


@cache
def english_vocabulary() -> Vocabulary:
    return read_vocabulary(BUNDLED_FOLDER / "en")


@cache
def _bundled(name: str, device: str, threads: int) -> "NetworkWriter | TunedWriter":
    return replace(open_writer(BUNDLED_FOLDER / name, device, threads), headline_up_to=_HEADLINE_UP_TO.get(name))


def open_writer(folder: Path, device: str = "cpu", threads: int = 1) -> "NetworkWriter | TunedWriter":
    """On its graphs, unless it has none or a GPU is asked for."""
    stored, on_gpu = Stored.read(folder), device.startswith("cuda")
    if not on_gpu and all((folder / name).exists() for name in graph_names(stored.settings.model)):
        if stored.settings.base.name:
            from gistill.runtime.prepared import prepared_writer

            return prepared_writer(folder, stored, threads)
        return NetworkWriter(stored.settings, stored.vocabulary, GraphEngine(folder, stored, threads))
    purpose = (
        f"--device {device}" if on_gpu else f"{folder} has no graphs. Running it, or adding them with gistill export,"
    )
    require("torch", "train", purpose)
    from gistill.models.devices import choose_device
    from gistill.runtime.live import Model

    model = Model.load(folder)
    model.network.to(choose_device(device))
    return model.writer
