"""The stage that writes: what a writer is given to read, and its drafts."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING

from gistill.runtime.batching import packed
from gistill.runtime.protocols import Draft, Versatile, Writer
from gistill.summarizing.choose import ON_TOPIC
from gistill.summarizing.lead_ins import is_governed
from gistill.summarizing.limits import Limit
from gistill.summarizing.salience import Salience
from gistill.summarizing.sentence import Sentence, label_of
from gistill.summarizing.source import Source
from gistill.summarizing.talk import retells_talk
from gistill.summarizing.task import Task
from gistill.text.closing import is_closed
from gistill.text.quotes import balanced
from gistill.text.tokens import tokenize, words_of

if TYPE_CHECKING:
    from gistill.summarizing.headlines import Choice

# A writer decides among this many headlines, and only among those about as salient as the best.
_MOST_CHOICES, _CLOSE_CALL = 3, 0.01
_FLUENCY = 0.05  # what a nat per token is worth, in expected ROUGE
_MOST_MISFITS = 5  # sentences too long for the room left, before the window counts as full


@dataclass(frozen=True)
class Prompt:
    writer: Writer
    sentences: list[Sentence]
    max_words: int | None  # to aim for
    share: float = 1.0  # of the source, that had a say in it
    choices: Sequence["Choice"] = ()  # If there are any, the writer rates these and drafts none of its own.

    @property
    def text(self) -> str:
        """A sentence a line. For a writer of whole drafts a turn is one line, which always names its speaker."""
        if self.writer.traits.pools_drafts or self.writer.traits.headline_up_to:
            return "\n".join(sentence.text for sentence in self.sentences)
        turns = groupby(self.sentences, lambda each: (each.speaker, each.block if each.speaker else each.number))
        return "\n".join(label_of(name) + " ".join(each.speech for each in turn) for (name, _), turn in turns)


def opening(task: Task, writer: Writer) -> Prompt:
    """As the papers do: the source, cut at the window."""
    sizes, window = writer.count(task.source.texts), writer.traits.window
    sentences = task.source.sentences[: len(next(packed(sizes, int, window))) + 1]
    return Prompt(writer, sentences, task.asked_words, min(1.0, window / max(sum(sizes), 1)))


def readable(source: Source, salience: Salience, barred: Container[int]) -> list[Sentence]:
    """What a writer may be given. It would make a statement of an item that stands under "You must not:"."""
    on_topic = [source.story[at] for at in (salience.relevance >= ON_TOPIC).nonzero()[0].tolist() if at not in barred]
    governed = filter(is_governed, on_topic)
    withheld = {(each.document, each.start) for item in governed for each in (*item.lead_ins, item)}
    return [each for each in on_topic if (each.document, each.start) not in withheld]


def excerpt(task: Task, writer: Writer, salience: Salience, unused: list[Sentence], said: str) -> Prompt:
    """What to write from next. Gistill's own Chinese writer is also given the headlines that it may choose among."""
    traits = writer.traits
    if task.script == "Latin" and traits.headline_up_to:
        from gistill.summarizing.point import stating_the_point

        sentences = stating_the_point(task, salience, unused)
    else:
        sentences = _window(writer, salience, unused, said)
    if task.script == "Chinese" and traits.headline_up_to:
        found = headline_choices(task, salience, sentences)[:_MOST_CHOICES]
        if close := [choice for choice in found if choice.worth >= found[0].worth - _CLOSE_CALL]:
            return Prompt(writer, sentences, None, choices=close)
    goal = task.asked_words and min(task.asked_words, 3 * traits.usual_words // 2)
    if traits.headline_up_to and goal and goal > traits.usual_words:
        goal = None  # A headline is not padded to fill a limit.
    if retells_talk(writer, task):
        return Prompt(writer.profuse, sentences, goal)
    return Prompt(writer.varied if isinstance(writer, Versatile) else writer, sentences, goal)


def headline_choices(task: Task, salience: Salience, sentences: Sequence[Sentence]) -> list["Choice"]:
    from gistill.summarizing.headlines import choices  # Other summaries need not wait for its patterns.

    return choices(task, salience, sentences)


def _window(writer: Writer, salience: Salience, unused: list[Sentence], said: str) -> list[Sentence]:
    """The unused sentences, if they fit. Otherwise those that add most to what is said, in their order."""
    sizes, room = writer.count([sentence.text for sentence in unused]), writer.traits.window
    if sum(sizes) <= room:
        return unused
    offers = salience.offers([*(sentence.words for sentence in unused), words_of(said)])
    chosen: list[int] = []
    misfits = 0
    for number in offers.by_new_salience(range(len(unused)), offers.after(len(unused), salience.nothing_said)):
        if sizes[number] <= room or not chosen:
            chosen.append(number)
            room -= sizes[number]
        elif (misfits := misfits + 1) > _MOST_MISFITS:
            break
    return [unused[number] for number in sorted(chosen)]


def write(prompts: Sequence[Prompt], beam: int | None) -> list[list[Draft]]:
    """Each prompt's drafts, best first. Those with the same writer and the same kind of work are written together."""
    groups: dict[tuple[int, int | None, int], list[int]] = {}
    for number, prompt in enumerate(prompts):
        groups.setdefault((id(prompt.writer), prompt.max_words, min(len(prompt.choices), 2)), []).append(number)
    drafts: dict[int, list[Draft]] = {}
    for numbers in groups.values():
        alike = [prompts[number] for number in numbers]
        drafts.update(zip(numbers, _rated(alike) if alike[0].choices else _drafted(alike, beam), strict=True))
    return [drafts[number] for number in range(len(prompts))]


def _drafted(prompts: Sequence[Prompt], beam: int | None) -> list[list[Draft]]:
    found = prompts[0].writer.write([prompt.text for prompt in prompts], beam=beam, max_words=prompts[0].max_words)
    return [[tidy for draft in drafts if (tidy := _tidy(draft)).text] for drafts in found]


def _rated(prompts: Sequence[Prompt]) -> list[list[Draft]]:
    """By what each choice covers, and how likely the writer is to write it."""
    lines, network = [[choice.text for choice in prompt.choices] for prompt in prompts], prompts[0].writer.network
    ratings = (
        network.rate([prompt.text for prompt in prompts], lines) if network and lines[0][1:] else [[0.0]] * len(lines)
    )
    found = (
        [Draft(text, worth + _FLUENCY * rating) for (text, worth), rating in zip(prompt.choices, own, strict=False)]
        for prompt, own in zip(prompts, ratings, strict=True)
    )
    return [sorted(drafts, key=lambda draft: -draft.score) for drafts in found]


def _tidy(draft: Draft) -> Draft:
    """Balanced quotes, and no sentence that the search's length limit broke off, unless it says so."""
    lines = [line for line in draft.text.split("\n") if words_of(line)]
    if lines and not draft.complete and not is_closed(lines[-1]):
        lines = lines[:-1] or [Limit(chars=len(lines[0])).cut(lines[0])]
    return replace(draft, text="\n".join(balanced(tokenize(line)) for line in lines))
