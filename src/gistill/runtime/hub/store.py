"""From a model's name to a local folder that is ready to load."""

import hashlib
import re
import shutil
from pathlib import Path

from gistill.errors import GistillError
from gistill.runtime.folder import CONFIG, GRAPHS, VOCABULARY, WEIGHTS
from gistill.runtime.hub.cache import cache_root, cached
from gistill.runtime.hub.conversion import check_architecture, convert, read_config
from gistill.runtime.hub.download import download_config, download_present, download_pretrained

ALIASES = {"bart": "facebook/bart-large-cnn"}
GISTILL_FILES = [CONFIG, WEIGHTS, VOCABULARY]
CONVERTED = "int8-v2"  # a new number retires the conversions made by earlier releases
COPIED = "gistill"


def converted_folder(name: str) -> Path:
    """The CTranslate2 form of a hub model or a transformers folder, made on first use."""
    if source := _local_folder(name):
        check_architecture(source / "config.json", name)
        entry = _versions(str(source)) / f"{CONVERTED}-{_fingerprint(source)}"
        return cached(entry, lambda target: convert(source, target, name))

    repository = ALIASES.get(name, name)
    entry = _versions(repository) / CONVERTED
    if not entry.is_dir():
        check_architecture(download_config(repository), name)
    return cached(entry, lambda target: convert(download_pretrained(repository), target, name))


def gistill_folder(name: str) -> Path | None:
    """The local folder of a Gistill model on the hub, or None if `name` is another kind of model."""
    if source := _local_folder(name):
        return source if "gistill_format" in read_config(source / "config.json", name) else None
    if name in ALIASES or (_versions(name) / CONVERTED).is_dir():
        return None
    entry = _versions(name) / COPIED
    if not entry.is_dir() and "gistill_format" not in read_config(download_config(name), name):
        return None

    def copy(target: Path) -> None:
        downloaded = download_present(name, files := [*GISTILL_FILES, *GRAPHS])
        for file in files:
            if (downloaded / file).is_file():
                shutil.copyfile(downloaded / file, target / file)
            elif file in (CONFIG, WEIGHTS):  # A model on a base has no vocabulary of its own.
                raise GistillError(f"{name} lacks {file}. Ask its owner to upload the whole model folder.")

    return cached(entry, copy)


def _local_folder(name: str) -> Path | None:
    path = Path(name).expanduser()
    return path.resolve() if name and name not in ALIASES and path.is_dir() else None


def _versions(name: str) -> Path:
    """One model's place in the cache: readable, yet distinct for names that read alike."""
    readable = re.sub(r"[^A-Za-z0-9]+", "-", name)[-60:].strip("-")
    return cache_root() / "hub" / f"{readable}-{_digest(name)}"


def _fingerprint(folder: Path) -> str:
    stats = [(file.name, file.stat()) for file in sorted(folder.iterdir()) if file.is_file()]
    return _digest([(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats])


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]
