"""The stages of one summary, and running them for many texts at once."""

from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from gistill.errors import UnfitText
from gistill.runtime.locating import Models
from gistill.runtime.protocols import Draft, Writer
from gistill.settings.options import Options
from gistill.summarizing.check import Checker
from gistill.summarizing.choose import choose
from gistill.summarizing.keep import Kept, keep
from gistill.summarizing.results import chosen_summary, unchanged_summary, with_origins, written_summary
from gistill.summarizing.salience import Salience
from gistill.summarizing.seats import seating_of
from gistill.summarizing.sentence import Sentence
from gistill.summarizing.summary import Section, Summary
from gistill.summarizing.task import Task, plan
from gistill.summarizing.weigh import weigh
from gistill.summarizing.write import Prompt, excerpt, opening, readable, write
from gistill.text.blocks import Part

Stages = Generator[Prompt, list[Draft], Summary]


def stages(task: Task, models: Models, weighed: Callable[[], Salience]) -> Stages:
    """From a planned task to its summary. To write, it yields a prompt and is sent the drafts."""
    if task.way == "unchanged":
        return unchanged_summary(task)
    if task.way == "plain":
        prompt = opening(task, models.writer(task.script))
        drafts = yield prompt
        text = task.limit.fit(drafts[0].text if drafts else task.source.story[0].text)
        return written_summary(text, prompt.sentences, _checker(task, models), read=prompt.share)

    salience = weighed()
    if task.way == "write":
        writer, checker = models.writer(task.script), _checker(task, models)
        kept = Kept(unused=_to_write_from(task, writer, salience))
        while kept.unused:
            prompt = excerpt(task, writer, salience, kept.unused, kept.text)
            drafts = yield prompt
            kept = keep(task, salience, kept, prompt, drafts, checker)
        if kept.text:
            return written_summary(kept.text, kept.read.values(), checker)

    # The source's own sentences: by default, or because no draft passed the check.
    return chosen_summary(task, choose(task, salience))


def _all_that_is_asked(documents: Sequence[str | Part], models: Models, options: Options) -> Stages:
    """The stages for the whole or for each section, and then the keywords."""
    task = plan(documents, models, options)
    weighed = cache(partial(weigh, task, models))
    if not task.wanted_words:  # It has no words.
        summary = unchanged_summary(task)
        return replace(summary, sections=[Section("", summary.text)] * (options.by_section and bool(summary.text)))
    summary = yield from (_by_section if options.by_section else stages)(task, models, weighed)
    if options.keywords:
        from gistill.summarizing.keywords import keywords_of

        summary = replace(summary, keywords=keywords_of(task.source, weighed(), options.keywords))
    return summary


def _by_section(task: Task, models: Models, weighed: Callable[[], Salience]) -> Stages:
    from gistill.summarizing.sections import Sections

    sections = Sections(task, models, weighed)
    for section in sections:
        with suppress(UnfitText):  # It has nothing on the focus.
            sections.add((yield from stages(section, models, partial(weigh, section, models))))
    return sections.summary()


def _to_write_from(task: Task, writer: Writer, salience: Salience) -> list[Sentence]:
    seating = seating_of(task, salience)
    is_talk = seating.seats or task.source.story[-1].speaker
    if is_talk and writer.traits.headline_up_to and not (task.options.headline or task.options.abstractive):
        return []  # A short meeting or thread is no post to headline.
    return readable(task.source, salience, seating.barred)


def _checker(task: Task, models: Models) -> Checker:
    return Checker(task.source, models.is_common(task.script), task.script)


def run(texts: Sequence[Sequence[str | Part]], models: Models, options: Options) -> list[Summary]:
    """Each text goes through the stages on its own, but those that wait for a writer are written in one batch."""
    models = models.asked_for(options)
    running = [_all_that_is_asked(documents, models, options) for documents in texts]
    summaries: dict[int, Summary] = {}
    answers: dict[int, list[Draft] | None] = dict.fromkeys(range(len(texts)))
    while answers:
        prompts: dict[int, Prompt] = {}
        for number, drafts in answers.items():
            if isinstance(result := _advance(running[number], drafts), Prompt):
                prompts[number] = result
            else:
                summaries[number] = result
        answers = dict(zip(prompts, write(list(prompts.values()), options.beam), strict=True))
    return [with_origins(summaries[number], len(documents), options) for number, documents in enumerate(texts)]


def _advance(running: Stages, drafts: list[Draft] | None) -> Prompt | Summary:
    try:
        return next(running) if drafts is None else running.send(drafts)
    except StopIteration as end:
        return end.value
    except UnfitText as error:
        return Summary("", read=0.0, error=str(error))
