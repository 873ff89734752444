"""`gistill serve`."""

from typing import Annotated

import typer
from typer import Option

from gistill.web import MAX_REQUEST_MEGABYTES, MAX_WAITING


def serve(
    model: Annotated[
        list[str] | None, Option(help="A model to load; repeatable. The first is the default. Without, the bundled.")
    ] = None,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="The port; 0 takes a free one.")] = 8000,
    allow_host: Annotated[
        list[str] | None, Option(help="Another name to answer to, such as a proxy's; repeatable.")
    ] = None,
    queue: Annotated[int, Option(min=1, help="How many requests may wait.")] = MAX_WAITING,
    max_megabytes: Annotated[int, Option(min=1, help="The largest request.")] = MAX_REQUEST_MEGABYTES,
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
        max_bytes=max_megabytes * 1_000_000,
        max_waiting=queue,
        tell=lambda notice: typer.echo(notice, err=True),
    )
