"""What `evaluate` and `rate sheets` share: naming systems, reading the data, running the models."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

if TYPE_CHECKING:
    from gistill.cli.screen import Screen

DATA_PANEL = "Reading the data"

Data = Annotated[str, Argument(metavar="DATA", help="A file of pairs, or a folder of splits.")]
Models = Annotated[list[str] | None, Option(help="A model to run; repeatable. With no system named, the bundled one.")]
Predictions = Annotated[
    list[Path] | None, Option(help="What 'summarize --format jsonl' writes, or one summary a line; repeatable.")
]
PredictionColumns = Annotated[
    list[str] | None, Option(help="A column of DATA that holds a system's summaries; repeatable.")
]
Format = Annotated[Literal["text", "json"], Option("--format", help="How to print.")]

Split = Annotated[str | None, Option(help="train, validation or test (the default).", rich_help_panel=DATA_PANEL)]
Column = Annotated[str | None, Option(help="The column of documents.", rich_help_panel=DATA_PANEL)]
SummaryColumn = Annotated[str | None, Option(help="The column of references.", rich_help_panel=DATA_PANEL)]
MinScore = Annotated[
    float | None, Option(help="Leave out pairs scored below this, as in LCSTS.", rich_help_panel=DATA_PANEL)
]


@contextmanager
def model_progress(screen: "Screen") -> Iterator[Callable[[str, int, int], None]]:
    """One bar for each model in turn."""
    with ExitStack() as bar:
        advance: Callable[[], None]

        def show(model: str, done: int, total: int) -> None:
            nonlocal advance
            if done:
                advance()
            else:
                bar.close()
                advance = bar.enter_context(screen.bar(model, 0, total))

        yield show
