"""Why a summary says what it says: what decided each choice of a sentence, or each step of the decoder that wrote."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal

from gistill.errors import UnfitText
from gistill.runtime.locating import Models
from gistill.settings import ModelSettings
from gistill.settings.options import Options
from gistill.summarizing.choose import choose
from gistill.summarizing.inputs import Text, parts_of
from gistill.summarizing.reasons import Reasons, joined, reasons_for
from gistill.summarizing.replay import Pass, passes_of
from gistill.summarizing.results import chosen_summary
from gistill.summarizing.sections import Sections
from gistill.summarizing.summarizer import Summarizer
from gistill.summarizing.summary import Summary
from gistill.summarizing.task import Task, plan
from gistill.summarizing.weigh import weigh
from gistill.text.blocks import Part

Author = Literal["own", "hub", "extractive", "unchanged"]


@dataclass(frozen=True)
class Trace:
    documents: Sequence[str]
    summary: Summary
    model: str
    author: Author
    script: str | None
    sentences: int  # in the source
    reasons: Reasons | None  # where sentences were chosen
    settings: ModelSettings | None  # of the network that wrote
    passes: list[Pass]  # of that network


def trace(summarizer: Summarizer, documents: Text | Sequence[str | Part], summary: Summary) -> Trace:
    """Explain the summary that `summarizer` made of the documents."""
    options = summary.options or Options()
    models = summarizer.models.asked_for(options)
    task = plan(parts_of(documents), models, options)
    texts = task.source.documents
    author: Author = "unchanged"
    reasons, settings, passes = None, None, []
    if summary.made == "chosen" and summary.sections:
        author, reasons = "extractive", _by_section(task, models)
    elif summary.made == "chosen":
        # The stages are functions of their inputs, so this is the choice that was made.
        salience = weigh(task, models)
        choice = choose(task, salience)
        author, reasons = "extractive", reasons_for(choice, task, salience)
    elif summary.made == "written":
        author = "hub"
        if network := models.writer(task.script).network:
            author, settings, passes = "own", network.settings.model, passes_of(network, texts, summary)
    script, sentences = task.script or None, len(task.source.sentences)
    return Trace(texts, summary, summarizer.name, author, script, sentences, reasons, settings, passes)


def _by_section(task: Task, models: Models) -> Reasons:
    sections, found = Sections(task, models, cache(partial(weigh, task, models))), []
    for section in sections:
        with suppress(UnfitText):
            salience = weigh(section, models)
            choice = choose(section, salience)
            sections.add(chosen_summary(section, choice))
            found.append(reasons_for(choice, section, salience))
    return joined(found, task.source)
