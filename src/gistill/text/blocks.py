"""A document's structure: the stretches of its text that are headings, paragraphs, and so on."""

from typing import Literal, NamedTuple

# An aside is text that is not the document's own voice or thread: a caption, a footnote, code, a mail's header,
# its greeting and signature, and its quoted copy of an earlier mail.
Kind = Literal["heading", "paragraph", "item", "turn", "table", "reference", "aside"]


class Block(NamedTuple):
    kind: Kind
    start: int
    end: int
    level: int = 0  # of a heading, from 1; 0 if it is unknown


class Part(NamedTuple):
    """One of the documents of a summary."""

    text: str
    blocks: tuple[Block, ...] = ()  # in order, as its file marks them; none for plain text


def text_of(document: str | Part) -> str:
    return document if isinstance(document, str) else document.text
