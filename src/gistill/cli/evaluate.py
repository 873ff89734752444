"""`gistill evaluate`."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

_DATA, _SCORING, _MODELS, _REPORT = "Reading the data", "Scoring", "Running the models", "The report"


def evaluate(
    data: Annotated[str, Argument(metavar="DATA", help="A file of pairs, or a folder of splits.")],
    model: Annotated[
        list[str] | None, Option(help="A model to run; repeatable. With no system named, the bundled one.")
    ] = None,
    predictions: Annotated[
        list[Path] | None, Option(help="What 'summarize --format jsonl' writes, or one summary a line; repeatable.")
    ] = None,
    predictions_column: Annotated[
        list[str] | None, Option(help="A column of DATA that holds a system's summaries; repeatable.")
    ] = None,
    limit: Annotated[int | None, Option(help="Score only the first pairs.")] = None,
    output_format: Annotated[Literal["text", "json"], Option("--format", help="How to print.")] = "text",
    report: Annotated[
        Path | None,
        Option(metavar="FILE.html", help="Write a page of the tables and side-by-side cases.", rich_help_panel=_REPORT),
    ] = None,
    cases: Annotated[int, Option(min=0, help="How many cases to draw at random.", rich_help_panel=_REPORT)] = 20,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace --report if it exists.", rich_help_panel=_REPORT)
    ] = False,
    split: Annotated[str | None, Option(help="train, validation or test (the default).", rich_help_panel=_DATA)] = None,
    column: Annotated[str | None, Option(help="The column of documents.", rich_help_panel=_DATA)] = None,
    summary_column: Annotated[str | None, Option(help="The column of references.", rich_help_panel=_DATA)] = None,
    min_score: Annotated[
        float | None, Option(help="Leave out pairs scored below this, as in LCSTS.", rich_help_panel=_DATA)
    ] = None,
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
    max_words: Annotated[int | None, Option(help="The most words a summary may have.", rich_help_panel=_MODELS)] = None,
    max_chars: Annotated[int | None, Option(help="The same in characters.", rich_help_panel=_MODELS)] = None,
    plain: Annotated[
        bool, Option("--plain", help="Cut at the window and take the top beam.", rich_help_panel=_MODELS)
    ] = False,
    extractive: Annotated[
        bool, Option("--extractive", help="Choose whole source sentences.", rich_help_panel=_MODELS)
    ] = False,
    beam: Annotated[int | None, Option(help="The beam width.", rich_help_panel=_MODELS)] = None,
    device: Annotated[str, Option(help="auto, cpu or cuda.", rich_help_panel=_MODELS)] = "auto",
) -> None:
    """Compare models and predictions on the same texts: ROUGE, paired tests and diagnostics."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    from gistill import evaluation
    from gistill.views.report import check_report_path, write_report

    if report:  # before the models run, which may take hours
        check_report_path(report, [data, *(predictions or ())], overwrite)

    # An option that was not given is left to the model's own default.
    options: dict[str, Any] = {
        "max_words": max_words,
        "max_chars": max_chars,
        "plain": plain or None,
        "extractive": extractive or None,
        "beam": beam,
    }
    console = Console(stderr=True)
    label = TextColumn("{task.description}", markup=False)
    columns = label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", visible=False)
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
            progress=lambda name, done, total: (
                bar.update(task, completed=done)
                if done
                else bar.reset(task, description=name, total=total, visible=True)
            ),
            **{name: value for name, value in options.items() if value is not None},
        )
    for notice in result.notices:
        typer.echo(notice, err=True)
    if output_format == "json":
        typer.echo(json.dumps(result.to_dict(), ensure_ascii=False, indent=2))
    else:
        typer.echo(result.table(precision_recall))
    if report:
        write_report(result, report, cases=cases, overwrite=overwrite)
        typer.echo(f"Wrote {report}", err=True)
