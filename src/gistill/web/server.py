"""Starting up: the port, the models, then uvicorn."""

import errno
import ipaddress
import socket
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from gistill.errors import GistillError, require
from gistill.web import Limits

if TYPE_CHECKING:
    from gistill.web.work import ServedModel

_FIRST_TEXT = "The server has started. It waits for a text to summarize."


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


def load_models(given: Sequence[str], device: str) -> list["ServedModel"]:
    """A folder goes by its last part, so that no path is shown."""
    from gistill.web.work import ServedModel

    models: dict[str, ServedModel] = {}
    for source in dict.fromkeys(given) or [None]:
        name = folder.absolute().name if source and (folder := Path(source).expanduser()).is_dir() else source
        model = ServedModel(name or "bundled", source, device)
        if models.setdefault(model.name, model) != model:
            raise GistillError(f'two models would be called "{name}". Rename or link the folder {source}.')
        summarizer = model.load()
        if source is None:  # The bundled models open on first use, which the first request should not wait for.
            summarizer.summarize(_FIRST_TEXT)
    return list(models.values())


def serve(
    models: Sequence[str],
    *,
    host: str,
    port: int,
    device: str,
    allowed_hosts: Sequence[str],
    limits: Limits,
    tell: Callable[[str], None],
) -> None:
    """Run until interrupted. What can fail quickly is tried first."""
    require("fastapi", "serve", "gistill serve")
    uvicorn = require("uvicorn", "serve", "gistill serve")
    with listen(host, port) as listener:
        from gistill.web.app import create_app
        from gistill.web.connections import protocol_with_timeout
        from gistill.web.guard import LOOPBACK_NAMES

        address, port = listener.getsockname()[:2]
        is_local = ipaddress.ip_address(address).is_loopback
        # Other machines may know this one by any name, unless its names are given.
        names = LOOPBACK_NAMES | {address, *map(str.lower, (host, *allowed_hosts))}
        hosts = names if is_local or allowed_hosts else None
        app = create_app(load_models(models, device), hosts=hosts, limits=limits)
        if not is_local:
            tell("Other machines can reach this server, and it asks for no password.")
        tell(f"Serving on http://{f'[{address}]' if ':' in address else address}:{port} (Ctrl-C stops it)")
        protocol = protocol_with_timeout(limits.body_seconds)
        uvicorn.Server(uvicorn.Config(app, http=protocol, log_level="warning", ws="none")).run([listener])
