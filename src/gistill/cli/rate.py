"""`gistill rate`."""

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

from gistill.text.terminal import printable

if TYPE_CHECKING:
    from gistill.cli.screen import Screen

_DATA, _MODELS = "Reading the data", "Running the models"

rate = typer.Typer(no_args_is_help=True, help="Have people rate summaries blind, and score their sheets.")


@rate.command()
def sheets(
    data: Annotated[str, Argument(metavar="DATA", help="A file of pairs, or a folder of splits.")],
    out: Annotated[Path, Option(help="A new folder for the sheets and their key.")],
    model: Annotated[
        list[str] | None, Option(help="A model to run; repeatable. With no system named, the bundled one.")
    ] = None,
    predictions: Annotated[
        list[Path] | None, Option(help="What 'summarize --format jsonl' writes, or one summary a line; repeatable.")
    ] = None,
    predictions_column: Annotated[
        list[str] | None, Option(help="A column of DATA that holds a system's summaries; repeatable.")
    ] = None,
    lead: Annotated[
        int | None, Option(help="Add the lead baseline of this many sentences; for Chinese headlines, characters.")
    ] = None,
    raters: Annotated[int, Option(help="How many sheets to write.")] = 3,
    documents: Annotated[int, Option(help="How many documents to draw.")] = 100,
    language: Annotated[
        Literal["en", "zh"] | None, Option(help="Of the instructions; by default, that of the references.")
    ] = None,
    seed: Annotated[int, Option(help="The seed that draws the documents.")] = 0,
    limit: Annotated[int | None, Option(help="Draw only from the first pairs.", rich_help_panel=_DATA)] = None,
    split: Annotated[str | None, Option(help="train, validation or test (the default).", rich_help_panel=_DATA)] = None,
    column: Annotated[str | None, Option(help="The column of documents.", rich_help_panel=_DATA)] = None,
    summary_column: Annotated[str | None, Option(help="The column of references.", rich_help_panel=_DATA)] = None,
    min_score: Annotated[
        float | None, Option(help="Leave out pairs scored below this, as in LCSTS.", rich_help_panel=_DATA)
    ] = None,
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
    """Write a blind, shuffled Excel sheet for each rater, and the key."""
    from gistill.cli.screen import Screen
    from gistill.evaluation.rating import write_sheets

    # An option that was not given is left to the model's own default.
    options: dict[str, Any] = {
        "max_words": max_words,
        "max_chars": max_chars,
        "plain": plain or None,
        "extractive": extractive or None,
        "beam": beam,
    }
    screen = Screen()
    with _progress(screen) as progress:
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
            **{name: value for name, value in options.items() if value is not None},
        )
    for notice in study.notices:
        screen.notice(notice)
    typer.echo(printable(str(study)))


@rate.command()
def results(
    filled: Annotated[list[Path], Argument(metavar="SHEETS...", help="The study's folder, or the filled sheets.")],
    key: Annotated[Path | None, Option(help="The study's key.json, if it is not beside or above the sheets.")] = None,
    output_format: Annotated[Literal["text", "json"], Option("--format", help="How to print.")] = "text",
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


@contextmanager
def _progress(screen: "Screen") -> Iterator[Callable[[str, int, int], None]]:
    """One bar for each model in turn."""
    from rich.markup import escape

    with ExitStack() as bar:
        advance: Callable[[], None]

        def show(model: str, done: int, total: int) -> None:
            nonlocal advance
            if done:
                advance()
            else:
                bar.close()
                advance = bar.enter_context(screen.bar(escape(model), 0, total))

        yield show
