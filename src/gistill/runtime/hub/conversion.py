"""Turning a transformers folder into int8 weights, a tokenizer and a recipe. Only this needs transformers."""

import json
import pickle
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from gistill.errors import GistillError, require
from gistill.runtime.hub.recipe import LINE_BREAK, RECIPE_FILE, TOKENIZER_FILE, read_recipe

ARCHITECTURES = {
    "bart": "BartForConditionalGeneration",
    "pegasus": "PegasusForConditionalGeneration",
    "t5": "T5ForConditionalGeneration",
}
TOKENIZER_SOURCES = ["tokenizer.json", "vocab.json", "spiece.model"]
# Checkpoints may leave these out: Pegasus computes its positions, and the bias starts at zero.
OPTIONAL_WEIGHTS = ("embed_positions.weight", "final_logits_bias")


def read_config(path: Path, name: str) -> dict[str, Any]:
    try:
        config = json.loads(path.read_bytes())
    except (OSError, ValueError):
        config = None
    if not isinstance(config, dict):
        raise GistillError(f"{name} has no readable {path.name}. Name a whole model folder or a hub model.")
    return config


def check_architecture(config_path: Path, name: str) -> None:
    config = read_config(config_path, name)
    kind = str(config.get("model_type", "unknown"))
    built_as = (config.get("architectures") or [ARCHITECTURES.get(kind, kind)])[0]
    # Older T5 checkpoints use the second name.
    if kind not in ARCHITECTURES or built_as not in (ARCHITECTURES[kind], "T5WithLMHeadModel"):
        raise GistillError(f"{name} is a {built_as} model. Choose a BART, T5 or Pegasus summarizer, such as bart.")
    if "quantization_config" in config:
        raise GistillError(f"{name} is already quantized. Choose the model that it was made from.")


def convert(source: Path, target: Path, name: str) -> None:
    """Write into `target` all that `HubWriter` needs."""
    logging = require("transformers", "hub", "A hub model").logging
    require("ctranslate2", "hub", "A hub model")
    if not any((source / file).is_file() for file in TOKENIZER_SOURCES):
        raise GistillError(f"{name} has no tokenizer. Save the model's tokenizer into the same folder.")
    print(f"Converting {name} to int8. This happens once.", file=sys.stderr)
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # its warnings are about generating with transformers, which is not done
    try:
        _convert(source, target, name)
    except GistillError:
        raise
    except pickle.UnpicklingError as error:
        raise GistillError(
            f"{name} has weights that are damaged or hold more than tensors. Use a copy in safetensors."
        ) from error
    except Exception as error:  # a broken checkpoint surfaces as almost any type of error
        raise GistillError(f"cannot convert {name}: {' '.join(str(error).split())[:300]}") from error
    finally:
        logging.set_verbosity(verbosity)


def _convert(source: Path, target: Path, name: str) -> None:
    import transformers
    from ctranslate2.converters import TransformersConverter

    config = read_config(source / "config.json", name)
    generation_path = source / "generation_config.json"
    generation = read_config(generation_path, name) if generation_path.is_file() else {}
    tokenizer = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
    model = _load_model(source, config["model_type"], name)

    # The stock converter loads both by itself, and would offer to run a tokenizer's remote code.
    class Converter(TransformersConverter):
        def load_model(self, *args: Any, **kwargs: Any) -> Any:
            return model

        def load_tokenizer(self, *args: Any, **kwargs: Any) -> Any:
            return tokenizer

    Converter(str(source), trust_remote_code=False).convert(str(target), quantization="int8", force=True)
    recipe = read_recipe({"vocab_size": model.config.vocab_size} | config, generation, tokenizer)
    (target / RECIPE_FILE).write_text(json.dumps(asdict(recipe)))
    (target / TOKENIZER_FILE).write_text(_text_only(tokenizer.backend_tokenizer.to_str(), recipe.markers))


def _load_model(source: Path, kind: str, name: str) -> Any:
    import transformers

    model, report = getattr(transformers, ARCHITECTURES[kind]).from_pretrained(
        source,
        dtype="float32",
        weights_only=True,
        attn_implementation="eager",  # a config could otherwise name a kernel to fetch and run
        output_loading_info=True,
    )
    # transformers fills missing weights with random numbers, and only warns.
    if missing := sorted(key for key in report["missing_keys"] if not key.endswith(OPTIONAL_WEIGHTS)):
        raise GistillError(f"{name} lacks weights, such as {missing[0]}. Use a complete checkpoint.")
    # The converter reads two settings that newer configs leave implied by the architecture.
    model.config.normalize_before = kind == "pegasus"
    model.config.normalize_embedding = kind == "bart"
    return model


def _text_only(tokenizer_json: str, markers: list[str]) -> str:
    """The same tokenizer, but one that never finds a marker such as `</s>` in a text."""
    tokenizer = json.loads(tokenizer_json)
    hidden = {*markers, LINE_BREAK}
    tokenizer["added_tokens"] = [t for t in tokenizer["added_tokens"] if t["content"] not in hidden]
    tokenizer.update(truncation=None, padding=None, post_processor=None)
    if tokenizer["model"]["type"] == "Unigram":
        # Here the markers are also ordinary pieces. No piece with a plain space can ever match.
        pieces = tokenizer["model"]["vocab"]
        tokenizer["model"]["vocab"] = [[f" {p}" if p in hidden else p, score] for p, score in pieces]
    return json.dumps(tokenizer)
