"""`gistill train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gistill.errors import GistillError, require_training

_MODEL, _BUDGET, _DATA = "The model", "The budget (choose one; 10 minutes by default)", "Reading the data"


def train(
    data: Annotated[str, Argument(metavar="DATA", help="A file of pairs, or a folder of splits.")],
    out: Annotated[Path, Option(help="The new model's folder.")],
    preset: Annotated[
        str | None,
        Option(help="gign (the default), pgn, mls, seq2seq, seq2seq-attention or transformer.", rich_help_panel=_MODEL),
    ] = None,
    size: Annotated[str | None, Option(help="small (the default) or paper.", rich_help_panel=_MODEL)] = None,
    init: Annotated[str | None, Option(help="A model to fine-tune, such as en.", rich_help_panel=_MODEL)] = None,
    base: Annotated[
        str | None,
        Option(help="A pretrained T5 to build on, such as google/flan-t5-small.", rich_help_panel=_MODEL),
    ] = None,
    config: Annotated[Path | None, Option(help="A TOML file of settings.", rich_help_panel=_MODEL)] = None,
    changes: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="One setting; repeatable.", rich_help_panel=_MODEL)
    ] = None,
    minutes: Annotated[float | None, Option(help="Wall-clock time.", rich_help_panel=_BUDGET)] = None,
    epochs: Annotated[float | None, Option(help="Passes over the data.", rich_help_panel=_BUDGET)] = None,
    steps: Annotated[int | None, Option(help="Updates.", rich_help_panel=_BUDGET)] = None,
    column: Annotated[str | None, Option(help="The column of documents.", rich_help_panel=_DATA)] = None,
    summary_column: Annotated[str | None, Option(help="The column of summaries.", rich_help_panel=_DATA)] = None,
    min_score: Annotated[
        float | None, Option(help="Leave out pairs scored below this, as in LCSTS.", rich_help_panel=_DATA)
    ] = None,
    seed: Annotated[int, Option(help="The seed of weights, batches and dropout.")] = 0,
    device: Annotated[str, Option(help="auto, cpu or cuda.")] = "auto",
    resume: Annotated[bool, Option("--resume", help="Go on with the stopped run in --out.")] = False,
) -> None:
    """Train a summarizer on pairs of documents and summaries."""
    settings = {}
    for change in changes or ():
        key, equals, value = change.partition("=")
        if not equals:
            raise GistillError(f'--set takes KEY=VALUE, such as loss.rl=0, not "{change}".')
        settings[key.strip()] = value.strip().strip("\"'")

    require_training("gistill train")
    from gistill.training import run

    run.train(
        data,
        out,
        preset=preset,
        size=size,
        init=init,
        base=base,
        minutes=minutes,
        epochs=epochs,
        steps=steps,
        column=column,
        summary_column=summary_column,
        min_score=min_score,
        config=config,
        settings=settings,
        seed=seed,
        device=device,
        resume=resume,
    )
