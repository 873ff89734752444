"""`gistill rate`."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from gistill.cli import comparing, options
from gistill.text.terminal import printable

rate = typer.Typer(no_args_is_help=True, help="Have people rate summaries blind, and score their sheets.")


@rate.command()
def sheets(
    context: typer.Context,
    data: comparing.Data,
    out: Annotated[Path, Option(help="A new folder for the sheets and their key.")],
    model: comparing.Models = None,
    predictions: comparing.Predictions = None,
    predictions_column: comparing.PredictionColumns = None,
    lead: Annotated[
        int | None, Option(help="Add the lead baseline of this many sentences; for Chinese headlines, characters.")
    ] = None,
    raters: Annotated[int, Option(help="How many sheets to write.")] = 3,
    documents: Annotated[int, Option(help="How many documents to draw.")] = 100,
    language: Annotated[
        Literal["en", "zh"] | None, Option(help="Of the instructions; by default, that of the references.")
    ] = None,
    seed: Annotated[int, Option(help="The seed that draws the documents.")] = 0,
    limit: Annotated[
        int | None, Option(help="Draw only from the first pairs.", rich_help_panel=comparing.DATA_PANEL)
    ] = None,
    split: comparing.Split = None,
    column: comparing.Column = None,
    summary_column: comparing.SummaryColumn = None,
    min_score: comparing.MinScore = None,
    sentences: options.Sentences = None,
    ratio: options.Ratio = None,
    max_words: options.MaxWords = None,
    max_chars: options.MaxChars = None,
    focus: options.Focus = None,
    extractive: options.Extractive = False,
    headline: options.Headline = False,
    abstractive: options.Abstractive = False,
    plain: options.Plain = None,
    beam: options.Beam = None,
    device: options.Device = "auto",
) -> None:
    """Write a blind, shuffled Excel sheet for each rater, and the key."""
    from gistill.cli.screen import Screen
    from gistill.evaluation.rating import write_sheets

    screen = Screen()
    with comparing.model_progress(screen) as progress:
        study = write_sheets(
            data,
            out,
            model or (),
            predictions or (),
            prediction_columns=predictions_column or (),
            lead=lead,
            raters=raters,
            documents=documents,
            language=language,
            limit=limit,
            column=column,
            summary_column=summary_column,
            min_score=min_score,
            split=split,
            seed=seed,
            device=device,
            progress=progress,
            **options.keywords_of(context),
        )
    for notice in study.notices:
        screen.notice(notice)
    typer.echo(printable(str(study)))


@rate.command()
def results(
    filled: Annotated[list[Path], Argument(metavar="SHEETS...", help="The study's folder, or the filled sheets.")],
    key: Annotated[Path | None, Option(help="The study's key.json, if it is not beside or above the sheets.")] = None,
    output_format: comparing.Format = "text",
    seed: Annotated[int, Option(help="The seed of the intervals.")] = 0,
) -> None:
    """Read filled sheets into means, differences and agreement, with 95% intervals."""
    from gistill.cli.screen import Screen
    from gistill.evaluation.rating import read_ratings

    ratings = read_ratings(filled, key, seed=seed)
    screen = Screen()
    for notice in ratings.notices:
        screen.notice(notice)
    as_json = output_format == "json"
    typer.echo(printable(json.dumps(ratings.to_dict(), ensure_ascii=False, indent=2)) if as_json else ratings)
