"""The flags that say how to summarize, for every command that does. Each is named as its field of `Options`."""

from dataclasses import fields
from typing import Annotated, Any

from typer import Context, Option

from gistill.settings.options import Keywords, Options

_LENGTH, _CONTENT, _MODEL = "How long", "What to give", "Running the model"

Sentences = Annotated[int | None, Option(help="How many sentences a summary has.", rich_help_panel=_LENGTH)]
Ratio = Annotated[float | None, Option(help="Its share of the source's words, such as 0.2.", rich_help_panel=_LENGTH)]
MaxWords = Annotated[int | None, Option(help="The most words it may have.", rich_help_panel=_LENGTH)]
MaxChars = Annotated[int | None, Option(help="The same in characters.", rich_help_panel=_LENGTH)]

Focus = Annotated[str | None, Option(help="A topic or a question to keep to.", rich_help_panel=_CONTENT)]
BySection = Annotated[
    bool, Option("--by-section", help="Summarize each section under its heading.", rich_help_panel=_CONTENT)
]
KeywordCount = Annotated[
    int | None, Option(help="Also give this many key phrases of the source.", rich_help_panel=_CONTENT)
]
Extractive = Annotated[bool, Option("--extractive", help="Choose whole source sentences.", rich_help_panel=_CONTENT)]
Headline = Annotated[bool, Option("--headline", help="Write one line.", rich_help_panel=_CONTENT)]
Abstractive = Annotated[bool, Option("--abstractive", help="Write in the model's own words.", rich_help_panel=_CONTENT)]

Model = Annotated[
    str | None,
    Option(help="en, zh, bart, a folder or a hub name. By default, by the text's script.", rich_help_panel=_MODEL),
]
Plain = Annotated[
    bool | None,
    Option(help="Cut at the window and take the top beam, as paper models do by default.", rich_help_panel=_MODEL),
]
Beam = Annotated[int | None, Option(help="The beam width.", rich_help_panel=_MODEL)]
Device = Annotated[str, Option(help="auto, cpu or cuda.", rich_help_panel=_MODEL)]


def options_of(context: Context) -> Options:
    """Of a command that runs one model."""
    return Options(**{field.name: context.params[field.name] for field in fields(Options)})


def keywords_of(context: Context) -> dict[str, Any]:
    """Of a command that runs several. An option that was not given is left to each model's own default."""
    given = {name: context.params[name] for name in Keywords.__annotations__ if name in context.params}
    return {name: value for name, value in given.items() if value is not getattr(Options, name)}
