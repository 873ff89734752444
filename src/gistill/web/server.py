"""Starting up: the port, the models, then uvicorn."""

import errno
import ipaddress
import socket
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from gistill.errors import GistillError, require

if TYPE_CHECKING:
    from gistill.summarizing import Summarizer


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise GistillError(f"port {port} on {host} is taken. Choose another with --port.") from error
        cause = str(error.strerror).partition(" (while")[0]
        raise GistillError(f"cannot listen on {host}, port {port}: {cause}. Check --host and --port.") from error
    # Or each answer's body would wait for the acknowledgement of its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def load_models(given: Sequence[str], device: str) -> dict[str, "Summarizer"]:
    """Each model under the name that requests use. A folder goes by its last part, so that no path is shown."""
    from gistill.summarizing import Summarizer

    models = {}
    for model in dict.fromkeys(given) or [None]:
        summarizer = Summarizer.load(model, device)
        if model and (folder := Path(model).expanduser()).is_dir():
            summarizer.name = folder.absolute().name
        if summarizer.name in models:
            raise GistillError(f'two models would be called "{summarizer.name}". Rename or link the folder {model}.')
        models[summarizer.name] = summarizer
    return models


def serve(
    models: Sequence[str],
    *,
    host: str,
    port: int,
    device: str,
    allowed_hosts: Sequence[str],
    max_bytes: int,
    max_waiting: int,
    tell: Callable[[str], None],
) -> None:
    """Run until interrupted. What can fail quickly is tried first."""
    require("fastapi", "serve", "gistill serve")
    uvicorn = require("uvicorn", "serve", "gistill serve")
    with listen(host, port) as listener:
        from gistill.web.app import create_app
        from gistill.web.guard import LOOPBACK_NAMES

        address, port = listener.getsockname()[:2]
        is_local = ipaddress.ip_address(address).is_loopback
        # Other machines may know this one by any name, unless its names are given.
        names = LOOPBACK_NAMES | {address, *map(str.lower, (host, *allowed_hosts))}
        hosts = names if is_local or allowed_hosts else None
        app = create_app(load_models(models, device), hosts=hosts, max_bytes=max_bytes, max_waiting=max_waiting)
        if not is_local:
            tell("Other machines can reach this server, and it asks for no password.")
        tell(f"Serving on http://{f'[{address}]' if ':' in address else address}:{port} (Ctrl-C stops it)")
        uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none")).run([listener])
