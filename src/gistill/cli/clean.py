"""`gistill clean`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from gistill.errors import require_training

_FILTER, _DATA = "Finding unrelated pairs", "Reading the data"


def clean(
    data: Annotated[str, Argument(metavar="DATA", help="A file of pairs, or a folder of splits.")],
    out: Annotated[Path, Option(help="A new folder for the kept and the dropped pairs.")],
    allow: Annotated[
        list[str] | None,
        Option(metavar="RULE", help="Switch off too-short, wrong-script, leak or duplicate; repeatable."),
    ] = None,
    filter_name: Annotated[
        Literal["both", "overlap", "matcher", "none"] | None,
        Option("--filter", help="Word overlap (the default), the Dual-LSTM matcher or both.", rich_help_panel=_FILTER),
    ] = None,
    threshold: Annotated[
        float | None, Option(help="The least relatedness to keep, 0 to 1; 0.3 by default.", rich_help_panel=_FILTER)
    ] = None,
    steps: Annotated[
        int | None,
        Option(help="The most updates of each of the matcher's networks; 600 by default.", rich_help_panel=_FILTER),
    ] = None,
    seed: Annotated[int, Option(help="The seed of weights and samples.", rich_help_panel=_FILTER)] = 0,
    device: Annotated[str, Option(help="auto, cpu or cuda.", rich_help_panel=_FILTER)] = "auto",
    column: Annotated[str | None, Option(help="The column of documents.", rich_help_panel=_DATA)] = None,
    summary_column: Annotated[str | None, Option(help="The column of summaries.", rich_help_panel=_DATA)] = None,
    min_score: Annotated[
        float | None, Option(help="Drop pairs scored below this, as in LCSTS.", rich_help_panel=_DATA)
    ] = None,
) -> None:
    """Remove duplicates, leaks and bad summaries from a corpus, into a new folder."""
    require_training("gistill clean")
    from gistill.training import cleaning

    # An option that was not given is left to the library's default.
    options: dict[str, Any] = {"filter": filter_name, "threshold": threshold, "steps": steps, "allow": allow}
    result = cleaning.clean(
        data,
        out,
        column=column,
        summary_column=summary_column,
        min_score=min_score,
        seed=seed,
        device=device,
        **{name: value for name, value in options.items() if value is not None},
    )
    typer.echo(result)
    typer.echo(f"Wrote {result.out}. Its dropped.jsonl and unreadable.log say what was left out and why.", err=True)
