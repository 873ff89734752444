"""`gistill export`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

from gistill.errors import require_training


def export(folder: Annotated[Path, Argument(metavar="DIR", help="A model's folder.")]) -> None:
    """Add to a model's folder the graphs with which it runs without PyTorch."""
    require_training("gistill export")
    from gistill.training import export as exporting

    exporting.export(folder.expanduser())
    typer.echo(f"Wrote the graphs into {folder}.", err=True)
