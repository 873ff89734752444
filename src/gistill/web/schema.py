"""What the API takes and gives. The OpenAPI description is made from these."""

import re
from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Discriminator, Field, Tag, model_validator

from gistill.files import MAX_DOCUMENT_CHARS
from gistill.settings.options import WIDEST_BEAM, Keywords, Options
from gistill.summarizing import Span
from gistill.text import blocks as structure

MOST_ROWS = 100_000
KINDS = _STRING, _OTHER = "as a string", "as a structure"  # of a text; they stand in the place of a fault
_SURROGATE = re.compile("[\ud800-\udfff]")


def _whole_characters(text: str) -> str:
    """JSON can spell half a character, and UTF-8 then cannot."""
    if not text.isascii() and _SURROGATE.search(text):
        raise ValueError("holds half of a UTF-16 pair. Cut texts between characters.")
    return text


_Words = Annotated[str, AfterValidator(_whole_characters)]
_Count = Annotated[int, Field(ge=1, le=MAX_DOCUMENT_CHARS)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Block(_Strict):
    kind: structure.Kind
    start: int = Field(ge=0, description="Offsets count Unicode code points.")
    end: int
    level: int = Field(0, ge=0, le=99, description="Of a heading, from 1; 0 if it is unknown.")


class Text(_Strict):
    text: _Words
    blocks: list[Block] = Field([], description="The structure that the text's file marks, as /read gives it.")
    name: _Words = Field("", max_length=500, description="What /explain calls the text.")
    notice: str = Field("", description="From /read: a choice that it made, or what it left out. Ignored in a request.")

    @model_validator(mode="after")
    def _blocks_fit(self) -> Self:
        if self.blocks and not isinstance(self.text, str):
            raise ValueError('"blocks" go with one text. In a list, give each as {"text": ..., "blocks": ...}.')
        edges = [*(edge for block in self.blocks for edge in (block.start, block.end)), len(self.text)]
        if any(left > right for left, right in pairwise(edges)):
            raise ValueError('"blocks" must be in order, apart and inside their text. Send them as /read gave them.')
        return self

    @property
    def part(self) -> structure.Part:
        return structure.Part(self.text, tuple(structure.Block(**vars(block)) for block in self.blocks))


def _either(other: Any, kind: type) -> Any:
    """A string or the other. Told apart by their JSON types, a mistake gets the message of the one that was meant."""
    choice = Discriminator(lambda value: _OTHER if isinstance(value, kind) else _STRING)
    return Annotated[Annotated[_Words, Tag(_STRING)] | Annotated[other, Tag(_OTHER)], choice]


_Item: Any = _either(Text, dict)
_Texts: Any = _either(Annotated[list[_Item], Field(max_length=MOST_ROWS)], list)


class SummaryRequest(Text):
    text: _Texts = Field(description="A text, or a list of texts that get one summary together.")
    model: str | None = Field(None, description="One of the names that /health lists. The first by default.")
    sentences: _Count | None = Field(None, description="How many sentences the summary has.")
    ratio: float | None = Field(None, description="Its length as a share of the source's words, such as 0.2.")
    max_words: _Count | None = Field(None, description="The most words in the summary.")
    max_chars: _Count | None = Field(None, description="The same in characters.")
    focus: _Words | None = Field(None, description="A topic or a question that the summary keeps to.")
    by_section: bool = Field(False, description="Summarize each section under its heading.")
    keywords: _Count | None = Field(None, description="Also give this many key phrases of the source.")
    headline: bool = Field(False, description="Write one line.")
    abstractive: bool = Field(False, description="Write in the model's own words.")
    extractive: bool = Field(False, description="Choose whole source sentences.")
    plain: bool | None = Field(None, description="Cut the text at the model's window and take the top beam.")
    beam: int | None = Field(None, ge=1, le=WIDEST_BEAM, description="The beam width.")

    @property
    def options(self) -> Options:
        return Options(**{name: getattr(self, name) for name in Keywords.__annotations__})

    @property
    def named_parts(self) -> list[tuple[str, structure.Part]]:
        texts = [self] if isinstance(self.text, str) else self.text
        return [("", structure.Part(text)) if isinstance(text, str) else (text.name, text.part) for text in texts]


class Section(BaseModel):
    heading: str
    summary: str


class SummaryResponse(BaseModel):
    summary: str = Field(description="One sentence a line.")
    read: float = Field(description="The share of the input that was weighed.")
    unsupported: list[str] = Field(description="Names and numbers that the source lacks.")
    spans: list[Span] = Field(description="Copied stretches. Offsets count Unicode code points.")
    keywords: list[str] = Field([], description='Present where "keywords" was given.')
    sections: list[Section] = Field([], description='Present where "by_section" was given.')
    origins: list[int | None] = Field([], description="Of several texts, the one that each line came from.")


class Upload(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str = Field("upload", max_length=255, description="The file's name, whose suffix tells its format.")
    column: str | None = Field(None, description="In a table, the column of texts.")
    row: int | None = Field(None, ge=1, le=2**31, description="In a table, the row to read.")


class Health(BaseModel):
    status: str = "ok"
    models: list[str]
    waiting: int = Field(description="Requests now in the queues.")
    requests: int = Field(description="Requests taken from the queues so far.")
    batches: int = Field(description="The batches that they came to.")


class Problem(BaseModel):
    error: str = Field(description="The cause and the way out, on one line.")
