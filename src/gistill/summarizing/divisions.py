"""The sections of a source, at the level of headings that a reader would take for its parts."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from gistill.summarizing.sentence import Sentence
from gistill.summarizing.source import Source
from gistill.text.patterns import Lazy
from gistill.text.references import HEADINGS

_BACK_MATTER = Lazy(
    r"(?i)acknowledge?ments?|funding|(?:table of )?contents|see also|external links|(?:foot|end)notes|index"
    r"|(?:authors?'? contributions?|(?:conflicts? of|competing) interests?|(?:data|code) availability)(?: statement)?"
    r"|remerciements|danksagung|agradecimientos|благодарности|致\s*[谢謝]|目\s*[录錄]|外部[链連][接結]|[参參][见見]"
)
_MOST_IN_ONE = 0.85  # of the text; a level whose largest section holds more divides nothing


class Division(NamedTuple):
    heading: list[Sentence]  # none for text under no heading
    body: list[Sentence]  # running text

    @property
    def title(self) -> str:
        return " ".join(sentence.text for sentence in self.heading)

    @property
    def level(self) -> int:
        return self.heading[0].block.level if self.heading else 0

    @property
    def size(self) -> int:
        return sum(len(sentence.keys) for sentence in self.body)


def divisions_of(source: Source) -> list[Division]:
    """Of each document in turn. Each has running text, and none is a list of references, of thanks or the like."""
    in_story = source.in_story.tolist()
    found = []
    for _, sentences in groupby(source.sentences, attrgetter("document")):
        smallest = list(_under_each_heading(list(sentences), in_story))
        found += _at_best_level(list(_without_back_matter(smallest)))
    return found or [Division([], source.story)]


def _under_each_heading(sentences: Sequence[Sentence], in_story: Sequence[bool]) -> Iterator[Division]:
    division = Division([], [])
    for block, group in groupby(sentences, attrgetter("block")):
        if block.kind == "heading":
            yield division
            division = Division(list(group), [])
        else:
            division.body.extend(sentence for sentence in group if in_story[sentence.number])
    yield division


def _without_back_matter(divisions: Sequence[Division]) -> Iterator[Division]:
    inside = 0  # the level of the back matter that is open
    for division in divisions:
        if inside and division.level > inside:
            continue
        name = division.title.strip("*:：. ").lower()
        is_back_matter = name in HEADINGS or bool(_BACK_MATTER.fullmatch(name))
        inside = division.level if is_back_matter else 0
        if not is_back_matter:
            yield division


def _at_best_level(divisions: Sequence[Division]) -> list[Division]:
    """The highest level that really divides the text, which a title alone does not."""
    total = sum(division.size for division in divisions)
    for level in sorted({division.level for division in divisions} - {0}):
        joined = _joined(divisions, level)
        if sum(bool(each.heading) for each in joined) > 1 and max(each.size for each in joined) <= _MOST_IN_ONE * total:
            return joined
    return [division for division in divisions if division.body]


def _joined(divisions: Sequence[Division], level: int) -> list[Division]:
    """A heading of unknown level is a subheading between those of this level, and their equal around them."""
    own = [at for at, division in enumerate(divisions) if division.level == level]
    joined: list[Division] = []
    for at, division in enumerate(divisions):
        is_inner = division.level > level if division.level else own[0] < at < own[-1]
        if is_inner and joined:
            joined[-1].body.extend(division.body)
        else:
            joined.append(Division(division.heading, list(division.body)))
    return [division for division in joined if division.body]
