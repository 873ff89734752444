"""The pretrained T5 under a fine-tuned model: finding it, and reading its pieces and weights without torch."""

import json
import math
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import safetensors

from gistill.errors import GistillError
from gistill.files.disk import cause_of
from gistill.runtime.hub.cache import checksum
from gistill.runtime.hub.download import download_once
from gistill.settings import Settings
from gistill.settings.options import check_model
from gistill.text.subwords import PieceTokenizer
from gistill.text.vocabulary import SPECIALS, Vocabulary

CONFIG, PIECES, WEIGHTS = FILES = "config.json", "spiece.model", "model.safetensors"
# T5's row for each of our special tokens. It starts a summary with its padding, and has no line break.
_SPECIAL_ROWS = [0, 2, 0, 1, 0]
_FIRST_PIECE = 3
_WAY_OUT = "Give a T5 or FLAN-T5, such as google/flan-t5-small."


@dataclass(frozen=True)
class Base:
    name: str  # on the hub, or a folder's whole path
    revision: str  # the commit, or a checksum of a folder's files
    folder: Path

    @contextmanager
    def _reading(self, file: str) -> Iterator[Path]:
        try:
            yield self.folder / file
        except (OSError, RuntimeError, ValueError, LookupError, TypeError, safetensors.SafetensorError) as error:
            raise GistillError(
                f"cannot read {self.folder / file} ({cause_of(error)}). "
                f"If it is damaged, download {self.name} again; a base's weights must be float32 or float16."
            ) from error

    @cached_property
    def _processor(self) -> Any:
        import sentencepiece

        with self._reading(PIECES) as path:
            return sentencepiece.SentencePieceProcessor(model_proto=path.read_bytes())

    @cached_property
    def vocabulary(self) -> Vocabulary:
        words = [*SPECIALS, *self._processor.id_to_piece(list(range(_FIRST_PIECE, len(self._processor))))]
        return Vocabulary(words, len(words), {}, "Latin")

    def tokenizer(self, settings: Settings) -> PieceTokenizer:
        base, window = settings.base, settings.model.source_tokens
        return PieceTokenizer(self._processor, self.revision, base.prompt, window, base.names_speakers)

    def weights(self) -> dict[str, np.ndarray]:
        """Under the names that models/t5.py has for them. Layers that share their input are joined into one."""
        with self._reading(CONFIG) as path:
            config = json.loads(path.read_bytes())
        rows = [*_SPECIAL_ROWS, *range(_FIRST_PIECE, len(self._processor))]
        with self._reading(WEIGHTS) as path, safetensors.safe_open(path, "numpy") as file:
            names = set(file.keys())

            def joined(prefix: str, *parts: str) -> np.ndarray:
                present = [name for part in parts if (name := f"{prefix}{part}.weight") in names]
                return np.concatenate([file.get_tensor(name) for name in present], dtype=np.float32)

            weights = {"embedding": joined("", "shared")[rows]}
            if config.get("tie_word_embeddings", True):
                weights["head.weight"] = weights["embedding"] * np.float32(config["d_model"] ** -0.5)
            else:
                weights["head.weight"] = joined("", "lm_head")[rows]
            for stack in ("encoder", "decoder"):
                weights[f"{stack}.norm"] = joined(f"{stack}.", "final_layer_norm")
                buckets = joined(f"{stack}.block.0.layer.0.SelfAttention.", "relative_attention_bias")
                reach = config.get("relative_attention_max_distance", 128)
                weights[f"{stack}.distances"] = buckets[_bucket_of_each_distance(len(buckets), reach, stack)]
                for number in range(sum(name.startswith(stack) and "SelfAttention.q" in name for name in names)):
                    for ours, (layer, *parts) in _layout(stack).items():
                        prefix = f"{stack}.block.{number}.layer.{layer}"
                        weights[f"{stack}.blocks.{number}.{ours}"] = joined(prefix, *parts)
        return weights


def _layout(stack: str) -> dict[str, tuple[str, ...]]:
    """Each of a block's weights: where the hub's file has it, and its parts there."""
    last = 1 + (stack == "decoder")
    layout = {
        "own_norm": ("0.", "layer_norm"),
        "own_in.weight": ("0.SelfAttention.", "q", "k", "v"),
        "own_out.weight": ("0.SelfAttention.", "o"),
        "feed_norm": (f"{last}.", "layer_norm"),
        "feed_in.weight": (f"{last}.DenseReluDense.", "wi", "wi_0", "wi_1"),
        "feed_out.weight": (f"{last}.DenseReluDense.", "wo"),
    }
    if stack == "decoder":
        layout |= {
            "cross_norm": ("1.", "layer_norm"),
            "cross_query.weight": ("1.EncDecAttention.", "q"),
            "cross_in.weight": ("1.EncDecAttention.", "k", "v"),
            "cross_out.weight": ("1.EncDecAttention.", "o"),
        }
    return layout


def _bucket_of_each_distance(buckets: int, reach: int, stack: str) -> np.ndarray:
    """For a key from `reach` places before its query to as many after. Near distances have a bucket each."""
    ahead = np.arange(-reach, reach + 1)
    if stack == "encoder":
        buckets //= 2
        first, distance = buckets * (ahead > 0), np.abs(ahead)
    else:
        first, distance = 0 * ahead, np.maximum(-ahead, 0)
    exact = buckets // 2
    # The margin keeps a distance that lies on a bucket's edge from being rounded under it.
    far = exact + np.log(np.maximum(distance, 1) / exact) / math.log(reach / exact) * (buckets - exact) + 1e-9
    return first + np.where(distance < exact, distance, np.minimum(far.astype(int), buckets - 1))


def base_of(settings: Settings) -> Base | None:
    return open_base(settings.base.name, settings.base.revision) if settings.base.name else None


@cache
def open_base(name: str, revision: str | None = None) -> Base:
    """A folder, or a hub name with an optional @revision, which is downloaded unless it is in the hub's cache."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        if missing := [file for file in FILES if not (folder / file).is_file()]:
            raise GistillError(f"the base {name} has no {missing[0]}. {_WAY_OUT}")
        _check_architecture(folder / CONFIG, name)
        found = f"{zlib.crc32(repr([checksum(folder / file) for file in FILES]).encode()):08x}"
        if revision not in (None, found):
            raise GistillError(f"the base {name} has changed since the model was trained on it. Restore that folder.")
        return Base(str(folder.resolve()), found, folder)
    try:
        check_model(name)
    except GistillError:
        raise GistillError(f"there is no folder {name}, where the base should be. {_WAY_OUT}") from None
    # The settings come first, so that a wrong model is refused before its weights are fetched.
    config = download_once(f"{name}@{revision}" if revision else name, CONFIG, FILES)
    _check_architecture(config, name)
    base = Base(name.partition("@")[0], config.parent.name, config.parent)
    for file in (PIECES, WEIGHTS):
        download_once(f"{base.name}@{base.revision}", file, FILES)
    return base


def _check_architecture(path: Path, name: str) -> None:
    try:
        config = json.loads(path.read_bytes())
        is_t5 = config["model_type"] == "t5" and config.get("feed_forward_proj", "relu") in ("relu", "gated-gelu")
    except (OSError, ValueError, LookupError, TypeError):
        is_t5 = False
    if not is_t5:
        raise GistillError(f"{name} cannot be a base, since it is not a T5. {_WAY_OUT}")
