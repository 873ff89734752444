"""`gistill evaluate`."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from gistill.cli import comparing, options
from gistill.text.terminal import printable

_SCORING, _REPORT = "Scoring", "The report"


def evaluate(
    context: typer.Context,
    data: comparing.Data,
    model: comparing.Models = None,
    predictions: comparing.Predictions = None,
    predictions_column: comparing.PredictionColumns = None,
    limit: Annotated[int | None, Option(help="Score only the first pairs.")] = None,
    output_format: comparing.Format = "text",
    report: Annotated[
        Path | None,
        Option(metavar="FILE.html", help="Write a page of the tables and side-by-side cases.", rich_help_panel=_REPORT),
    ] = None,
    cases: Annotated[int, Option(min=0, help="How many cases to draw at random.", rich_help_panel=_REPORT)] = 20,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace --report if it exists.", rich_help_panel=_REPORT)
    ] = False,
    split: comparing.Split = None,
    column: comparing.Column = None,
    summary_column: comparing.SummaryColumn = None,
    min_score: comparing.MinScore = None,
    tokens: Annotated[
        Literal["words", "characters"],
        Option(help="Count stemmed words, or every letter and digit.", rich_help_panel=_SCORING),
    ] = "words",
    lead: Annotated[
        int | None,
        Option(help="The baseline's sentences; for Chinese headlines, characters.", rich_help_panel=_SCORING),
    ] = None,
    precision_recall: Annotated[
        bool, Option("--precision-recall", help="Show both under F1.", rich_help_panel=_SCORING)
    ] = False,
    seed: Annotated[int, Option(help="The seed of the intervals, tests and cases.", rich_help_panel=_SCORING)] = 0,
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
    """Compare models and predictions on the same texts: ROUGE, paired tests and diagnostics."""
    from gistill import evaluation
    from gistill.cli.screen import Screen
    from gistill.views.report import check_report_path, write_report

    if report:  # before the models run, which may take hours
        check_report_path(report, [data, *(predictions or ())], overwrite)

    screen = Screen()
    with comparing.model_progress(screen) as progress:
        result = evaluation.evaluate(
            data,
            model or (),
            predictions or (),
            prediction_columns=predictions_column or (),
            limit=limit,
            column=column,
            summary_column=summary_column,
            min_score=min_score,
            split=split,
            lead=lead,
            tokens=tokens,
            seed=seed,
            device=device,
            progress=progress,
            **options.keywords_of(context),
        )
    for notice in result.notices:
        screen.notice(notice)
    if output_format == "json":
        typer.echo(printable(json.dumps(result.to_dict(), ensure_ascii=False, indent=2)))
    else:
        typer.echo(result.table(precision_recall))
    if report:
        write_report(result, report, cases=cases, overwrite=overwrite)
        screen.notice(f"Wrote {report}")
