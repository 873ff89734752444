"""`gistill serve`."""

from typing import Annotated

import typer
from typer import Option

from gistill.web import Limits

_USUAL = Limits()


def serve(
    model: Annotated[
        list[str] | None, Option(help="A model to load; repeatable. The first is the default. Without, the bundled.")
    ] = None,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="The port; 0 takes a free one.")] = 8000,
    allow_host: Annotated[
        list[str] | None, Option(help="Another name to answer to, such as a proxy's; repeatable.")
    ] = None,
    queue: Annotated[int, Option(min=1, help="How many requests may wait in each queue.")] = _USUAL.waiting,
    max_megabytes: Annotated[int, Option(min=1, help="The largest request.")] = _USUAL.body_bytes // 1_000_000,
    timeout: Annotated[float, Option(min=0.1, help="Seconds to wait for headers or a body.")] = _USUAL.body_seconds,
    device: Annotated[str, Option(help="auto, cpu or cuda.")] = "auto",
) -> None:
    """Serve a JSON API, and a page where one pastes a text or drops a file."""
    from gistill.web import server

    server.serve(
        model or (),
        host=host,
        port=port,
        device=device,
        allowed_hosts=allow_host or (),
        limits=Limits(max_megabytes * 1_000_000, timeout, queue),
        tell=lambda notice: typer.echo(notice, err=True),
    )
