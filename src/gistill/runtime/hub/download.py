"""Fetching from the hub only the files that a model needs."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from gistill.errors import GistillError, require
from gistill.files.disk import cause_of
from gistill.runtime.hub.fetching import NoSuchFile, NotDownloaded, cached_file, fetch_file

TOKENIZER_AND_SETTINGS = [
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.json",
    "merges.txt",
    "spiece.model",
]
SAFETENSORS = ["model.safetensors", "model-*-of-*.safetensors", "model.safetensors.index.json"]
TORCH_WEIGHTS = ["pytorch_model.bin", "pytorch_model-*-of-*.bin", "pytorch_model.bin.index.json"]
_WAY_OUT = "Check the name and the connection; a model needs the network only for its first use."


def download_config(name: str) -> Path:
    """Fetch config.json alone, so that a wrong model is refused before its weights are fetched."""
    try:
        return fetch_file(name, "config.json")
    except NotDownloaded as error:
        if found := cached_file(name, "config.json"):
            return found
        raise GistillError(f"{error} {_WAY_OUT}") from error


def download_present(name: str, files: Sequence[str]) -> Path:
    """The folder with those of the files that the model has, all of one commit."""
    folder = download_config(name).parent
    for file in files:
        with suppress(NoSuchFile):
            download_once(f"{name.partition('@')[0]}@{folder.name}", file, files)
    return folder


def download_files(name: str, patterns: list[str]) -> Path:
    """Patterns need a list of the model's files, and gigabytes a download that resumes. The hub's library has both."""
    hub = require("huggingface_hub", "hub", "A hub model")
    repository, _, revision = name.partition("@")
    try:
        return Path(hub.snapshot_download(repository, revision=revision or None, allow_patterns=patterns))
    except Exception as error:  # the hub's HTTP library, and so its errors, differ between releases
        raise GistillError(f"cannot download {name}: {cause_of(error)}. {_WAY_OUT}") from error


def download_pretrained(name: str) -> Path:
    """Fetch a transformers model with one copy of its weights, and never its code."""
    folder = download_files(name, ["config.json", *TOKENIZER_AND_SETTINGS, *SAFETENSORS])
    if any(folder.glob("model*.safetensors")):
        return folder
    return download_files(name, TORCH_WEIGHTS)


def download_once(name: str, file: str, all_files: Sequence[str]) -> Path:
    """One of a model's files, from the Hugging Face cache if it is there."""
    try:
        return cached_file(name, file) or fetch_file(name, file)
    except NotDownloaded as error:
        command = " ".join(["hf download", name.replace("@", " --revision "), *all_files])
        raise GistillError(
            f"{error} Try again, or fetch it beforehand where there is a network, and copy ~/.cache/huggingface here: "
            f"pip install huggingface-hub && {command}"
        ) from error
