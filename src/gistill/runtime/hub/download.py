"""Fetching from the hub only the files that a model needs."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from gistill.errors import GistillError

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


def download_config(name: str) -> Path:
    """Fetch config.json alone, so that a wrong model is refused before its weights are fetched."""
    return _download(name, lambda hub, repository, at: hub.hf_hub_download(repository, "config.json", revision=at))


def download_files(name: str, patterns: list[str]) -> Path:
    return _download(
        name, lambda hub, repository, at: hub.snapshot_download(repository, revision=at, allow_patterns=patterns)
    )


def download_pretrained(name: str) -> Path:
    """Fetch a transformers model with one copy of its weights, and never its code."""
    folder = download_files(name, ["config.json", *TOKENIZER_AND_SETTINGS, *SAFETENSORS])
    if any(folder.glob("model*.safetensors")):
        return folder
    return download_files(name, TORCH_WEIGHTS)


def download_once(name: str, file: str, all_files: Sequence[str]) -> Path:
    """One of a base's files, from the hub's cache if it is there. A download shows its progress."""

    def fetch(hub: Any, repository: str, revision: str | None) -> str:
        found = hub.try_to_load_from_cache(repository, file, revision=revision)
        return found if isinstance(found, str) else hub.hf_hub_download(repository, file, revision=revision)

    command = " ".join(["hf download", name.replace("@", " --revision "), *all_files])
    return _download(name, fetch, file, f"Where there is a network, fetch this base beforehand with: {command}")


def _download(
    name: str,
    fetch: Callable[[Any, str, str | None], str],
    file: str = "config.json",
    way_out: str = "Check the name and the connection; a model needs the network only for its first use.",
) -> Path:
    """`fetch` gets the hub's library, and the repository and revision of `name`, as in owner/model@v2."""
    import huggingface_hub as hub
    from huggingface_hub import errors

    repository, _, revision = name.partition("@")
    try:
        return Path(fetch(hub, repository, revision or None))
    except errors.HFValidationError as error:
        raise GistillError(f'"{name}" is neither a model folder nor a hub name like owner/model.') from error
    except errors.LocalEntryNotFoundError as error:
        raise GistillError(f"cannot download {name}: the hub is out of reach or refuses it. {way_out}") from error
    except errors.RevisionNotFoundError as error:
        raise GistillError(f"{name}: the hub has no such revision. Check what follows the @.") from error
    except errors.RepositoryNotFoundError as error:
        raise GistillError(
            f'"{name}" is neither a folder nor a model open to you on the hub. '
            "Check the name, or set HF_TOKEN for a private or gated model."
        ) from error
    except errors.EntryNotFoundError as error:
        raise GistillError(
            f"{name} has no {file}, so it is not a model that Gistill can use. Check the name."
        ) from error
    except Exception as error:  # the hub's HTTP library, and so its errors, differ between releases
        raise GistillError(f"cannot download {name}: {' '.join(str(error).split()).rstrip('.')}. {way_out}") from error
