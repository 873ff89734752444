"""What the API takes and gives. The OpenAPI description is made from these."""

import re
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, field_validator

from gistill.files import MAX_DOCUMENT_CHARS
from gistill.settings.options import WIDEST_BEAM
from gistill.summarizing import Span

MOST_ROWS = 100_000
_SURROGATE = re.compile("[\ud800-\udfff]")


class SummaryRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    text: str | Annotated[list[str], Field(max_length=MOST_ROWS)] = Field(
        description="A text, or a list of texts that get one summary together."
    )
    model: str | None = Field(None, description="One of the names that /health lists. The first by default.")
    max_words: int | None = Field(None, ge=1, le=MAX_DOCUMENT_CHARS, description="The most words in the summary.")
    max_chars: int | None = Field(None, ge=1, le=MAX_DOCUMENT_CHARS, description="The same in characters.")
    plain: bool | None = Field(None, description="Cut the text at the model's window and take the top beam.")
    extractive: bool = Field(False, description="Choose whole source sentences.")
    beam: int | None = Field(None, ge=1, le=WIDEST_BEAM, description="The beam width.")

    @field_validator("text")
    @classmethod
    def _whole_characters(cls, text: str | list[str]) -> str | list[str]:
        """JSON can spell half a character, and UTF-8 then cannot."""
        if _SURROGATE.search(text if isinstance(text, str) else "".join(text)):
            raise ValueError("holds half of a UTF-16 pair. Cut texts between characters.")
        return text

    @property
    def documents(self) -> list[str]:
        return [self.text] if isinstance(self.text, str) else self.text


class SummaryResponse(BaseModel):
    summary: str = Field(description="One sentence a line.")
    read: float = Field(description="The share of the input that was weighed.")
    unsupported: list[str] = Field(description="Names and numbers that the source lacks.")
    spans: list[Span] = Field(description="Copied stretches. Offsets count Unicode code points.")


class Upload(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str = Field("upload", max_length=255, description="The file's name, whose suffix tells its format.")
    column: str | None = Field(None, description="In a table, the column of texts.")
    row: int | None = Field(None, ge=1, le=MOST_ROWS, description="In a table, the row to read.")


class Text(BaseModel):
    text: str


class Health(BaseModel):
    status: str = "ok"
    models: list[str]
    waiting: int = Field(description="Requests now in the queue.")
    requests: int = Field(description="Texts taken from the queue so far.")
    batches: int = Field(description="The batches that they came to.")


class Problem(BaseModel):
    error: str = Field(description="The cause and the way out, on one line.")
