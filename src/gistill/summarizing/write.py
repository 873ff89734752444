"""The stage that writes: what a writer is given to read, and its drafts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gistill.runtime.batching import packed
from gistill.runtime.protocols import Draft, Writer
from gistill.summarizing.limits import Limit
from gistill.summarizing.salience import Salience
from gistill.summarizing.source import Sentence
from gistill.summarizing.task import Task
from gistill.text.closing import is_closed
from gistill.text.quotes import balanced
from gistill.text.tokens import tokenize, words_of

_MOST_MISFITS = 5  # sentences too long for the room left, before the window counts as full


@dataclass(frozen=True)
class Prompt:
    writer: Writer
    sentences: list[Sentence]
    max_words: int | None  # to aim for
    share: float = 1.0  # of the source, that had a say in it


def opening(task: Task, writer: Writer) -> Prompt:
    """As the papers do: the source, cut at the window."""
    sizes, window = writer.count(task.source.texts), writer.traits.window
    sentences = task.source.sentences[: len(next(packed(sizes, int, window))) + 1]
    return Prompt(writer, sentences, task.asked_words, min(1.0, window / max(sum(sizes), 1)))


def excerpt(task: Task, writer: Writer, salience: Salience, unused: list[Sentence], said: str) -> Prompt:
    """The unused sentences, if they fit the window. Otherwise those that add most to what is said, in their order."""
    traits = writer.traits
    goal = task.asked_words and min(task.asked_words, 3 * traits.usual_words // 2)
    if traits.headline_up_to and goal and goal > traits.usual_words:
        goal = None  # A headline is not padded to fill a limit.
    sizes, room = writer.count([sentence.text for sentence in unused]), traits.window
    if sum(sizes) <= room:
        return Prompt(writer, unused, goal)
    offers = salience.offers([*(sentence.words for sentence in unused), words_of(said)])
    chosen: list[int] = []
    misfits = 0
    for number in offers.by_new_salience(range(len(unused)), offers.after(len(unused), salience.nothing_said)):
        if sizes[number] <= room or not chosen:
            chosen.append(number)
            room -= sizes[number]
        elif (misfits := misfits + 1) > _MOST_MISFITS:
            break
    return Prompt(writer, [unused[number] for number in sorted(chosen)], goal)


def write(prompts: Sequence[Prompt], beam: int | None) -> list[list[Draft]]:
    """Each prompt's drafts, best first. Those with the same writer and goal are written together."""
    groups: dict[tuple[int, int | None], list[int]] = {}
    for number, prompt in enumerate(prompts):
        groups.setdefault((id(prompt.writer), prompt.max_words), []).append(number)
    drafts: dict[int, list[Draft]] = {}
    for numbers in groups.values():
        like = prompts[numbers[0]]
        texts = ["\n".join(sentence.text for sentence in prompts[number].sentences) for number in numbers]
        drafts.update(zip(numbers, like.writer.write(texts, beam=beam, max_words=like.max_words), strict=True))
    return [[tidy for draft in drafts[number] if (tidy := _tidy(draft)).text] for number in range(len(prompts))]


def _tidy(draft: Draft) -> Draft:
    """Balanced quotes, and no sentence that the search's length limit broke off, unless it says so."""
    lines = [line for line in draft.text.split("\n") if words_of(line)]
    if lines and not draft.complete and not is_closed(lines[-1]):
        lines = lines[:-1] or [Limit(chars=len(lines[0])).cut(lines[0])]
    return replace(draft, text="\n".join(balanced(tokenize(line)) for line in lines))
