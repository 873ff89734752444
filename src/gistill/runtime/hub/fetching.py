"""One file of a hub model, without the hub's library, which is too large for the base install.

It goes into the Hugging Face cache, so that what either has fetched serves the other.
"""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, urlsplit

from gistill.errors import GistillError
from gistill.files.atomic import write_atomically
from gistill.files.disk import cause_of

if TYPE_CHECKING:
    from http.client import HTTPResponse

_COMMIT = re.compile("[0-9a-f]{40}")
_SILENT_SECONDS = 30
_SHOWN_FROM_BYTES = 5_000_000


class NoSuchFile(GistillError):
    """The model is there, without this file."""


class NotDownloaded(GistillError):
    """The message lacks its way out, which depends on what the file is for."""


def cached_file(name: str, file: str) -> Path | None:
    """`name` is as in owner/model or owner/model@v2."""
    repository, revision = _parts(name)
    with suppress(OSError):
        commit = revision if _COMMIT.fullmatch(revision) else (_folder(repository) / "refs" / revision).read_text()
        if (path := _folder(repository) / "snapshots" / commit.strip() / file).is_file():
            return path
    return None


def fetch_file(name: str, file: str) -> Path:
    """The file as the hub has it now. Its folder is named after its commit."""
    from http.client import HTTPException

    if os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE"):
        raise NotDownloaded(f"cannot download {name}: HF_HUB_OFFLINE keeps the hub out of reach.")
    try:
        return _fetch(name, file)
    except GistillError:
        raise
    except (OSError, HTTPException, ValueError) as error:
        cause = cause_of(reason if isinstance(reason := getattr(error, "reason", None), Exception) else error)
        raise NotDownloaded(f"cannot download {name}: the hub is out of reach or refuses it ({cause}).") from error


def _parts(name: str) -> tuple[str, str]:
    repository, _, revision = name.partition("@")
    if ".." in name or not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?(@\w[\w./+-]*)?", name, re.ASCII):
        raise GistillError(f'"{name}" is neither a model folder nor a hub name like owner/model.')
    return repository, revision or "main"


def _home() -> Path:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache")
    return Path(os.environ.get("HF_HOME") or caches / "huggingface").expanduser()


def _folder(repository: str) -> Path:
    root = os.environ.get("HF_HUB_CACHE") or os.environ.get("HUGGINGFACE_HUB_CACHE") or _home() / "hub"
    return Path(root).expanduser() / f"models--{repository.replace('/', '--')}"


def _token() -> str:
    token = os.environ.get("HF_TOKEN", "")
    with suppress(OSError):
        token = token or (_home() / "token").read_text()  # from `hf auth login`
    return "".join(token.split())  # The error about a line break in a header would quote it.


def _fetch(name: str, file: str) -> Path:
    from gistill.files.fetching import replies

    repository, revision = _parts(name)
    hub = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")

    def headers(address: str) -> dict[str, str]:
        # Large files are redirected to other hosts, which must not see the token.
        is_hub = urlsplit(address)[:2] == urlsplit(hub)[:2]
        return {"Authorization": f"Bearer {token}"} if is_hub and (token := _token()) else {}

    address = f"{hub}/{repository}/resolve/{quote(revision, safe='')}/{file}"
    seconds = float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT") or _SILENT_SECONDS)
    # Some mirrors describe a file only in answer to HEAD, which is how the hub's library asks.
    with closing(replies(address, headers, seconds, "HEAD")) as chain:
        for reply in chain:
            _check_found(reply, name, file)
            commit = reply.headers.get("X-Repo-Commit", "")
            if reply.status == 200 or (commit and reply.status < 400):
                break
    if not _COMMIT.fullmatch(commit) or (_COMMIT.fullmatch(revision) and commit != revision):
        raise ValueError("the answer is not the revision that was asked for")
    digest = (reply.headers.get("X-Linked-Etag") or reply.headers.get("ETag", "")).removeprefix("W/").strip('"')
    path = _folder(repository) / "snapshots" / commit / file
    if not path.is_file():
        with closing(replies(f"{hub}/{repository}/resolve/{commit}/{file}", headers, seconds)) as chain:
            reply = next(reply for reply in chain if reply.status == 200)
            with _writing(repository):
                _save(reply, path, name, digest)
    if cached_file(name, file) != path:
        with _writing(repository):
            (reference := _folder(repository) / "refs" / revision).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(reference, commit.encode())
    return path


@contextmanager
def _writing(repository: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GistillError(
            f"cannot write {_folder(repository)}: {cause_of(error)}. Set HF_HUB_CACHE to another folder."
        ) from error


def _check_found(reply: "HTTPResponse", name: str, file: str) -> None:
    code = reply.headers.get("X-Error-Code")
    if code == "RevisionNotFound":
        raise GistillError(f"{name}: the hub has no such revision. Check what follows the @.")
    if code in ("RepoNotFound", "GatedRepo") or reply.status == 401:
        raise GistillError(
            f'"{name}" is neither a folder nor a model open to you on the hub. '
            "Check the name, or set HF_TOKEN for a private or gated model."
        )
    if reply.status == 404:
        raise NoSuchFile(f"{name} has no {file}, so it is not a model that Gistill can use. Check the name.")


def _save(reply: "HTTPResponse", path: Path, name: str, digest: str) -> None:
    import filelock

    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.parents[2] / f".{path.name}.partial"
    with filelock.FileLock(partial.with_suffix(".lock")):
        if path.is_file():  # another process fetched it while this one waited
            return
        try:
            with partial.open("wb") as stream:
                stream.writelines(_blocks(reply, name))
                stream.flush()
                os.fsync(stream.fileno())
            if reply.length or not _has_digest(partial, digest):
                raise NotDownloaded(f"cannot download {name}: {path.name} arrived cut short or damaged.")
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def _blocks(reply: "HTTPResponse", name: str) -> Iterator[bytes]:
    from rich.console import Console
    from rich.progress import DownloadColumn, Progress

    console = Console(stderr=True)
    hidden = not console.is_terminal or (reply.length or 0) < _SHOWN_FROM_BYTES
    columns = *Progress.get_default_columns(), DownloadColumn()
    with Progress(*columns, console=console, transient=True, disable=hidden, redirect_stdout=False) as progress:
        task = progress.add_task(f"Downloading {name.partition('@')[0]}", total=reply.length)
        try:
            while block := reply.read(1 << 18):
                progress.advance(task, len(block))
                yield block
        except OSError as error:  # which is not the disk's
            raise NotDownloaded(f"cannot download {name}: the connection broke ({cause_of(error)}).") from error


def _has_digest(path: Path, digest: str) -> bool:
    """The hub gives the SHA-256 of a large file and Git's hash of a small one. A mirror may give neither."""
    if not re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", digest):
        return True
    start = hashlib.sha256() if len(digest) == 64 else hashlib.sha1(b"blob %d\0" % path.stat().st_size)
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, lambda: start).hexdigest() == digest
