"""What summarizing gives back."""

from dataclasses import dataclass, field
from typing import Any, Literal

from gistill.settings.options import Options


@dataclass(frozen=True)
class Span:
    """summary[start:end] equals documents[document][source_start:source_end]."""

    start: int
    end: int
    document: int
    source_start: int
    source_end: int


@dataclass(frozen=True)
class Section:
    heading: str  # empty for text under none
    summary: str  # its lines of the whole summary


@dataclass(frozen=True)
class Summary:
    text: str  # one sentence a line
    spans: list[Span] = field(default_factory=list)
    unsupported: list[str] = field(default_factory=list)  # names and numbers that the source lacks
    read: float = 1.0  # the share of the input that was weighed
    # (document, start, end) of each sentence that the writer read, or that was a candidate for choosing
    window: list[tuple[int, int, int]] = field(default_factory=list, repr=False)
    error: str | None = None  # why there is no text, where errors were asked to be returned
    made: Literal["unchanged", "chosen", "written"] = field(default="unchanged", repr=False)
    options: Options | None = field(default=None, repr=False, compare=False)  # that it was made with
    keywords: list[str] = field(default_factory=list)  # the most telling first
    sections: list[Section] = field(default_factory=list)  # their summaries, in this order, are `text`
    origins: list[int | None] = field(default_factory=list)  # each line's document; None if it draws on no one
    documents: int = field(default=1, repr=False)  # how many were summarized together

    def __str__(self) -> str:
        return self.text

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "summary": self.text,
            "read": self.read,
            "unsupported": self.unsupported,
            "spans": [dict(vars(span)) for span in self.spans],
        }
        if self.options and self.options.keywords:
            fields["keywords"] = self.keywords
        if self.options and self.options.by_section:
            fields["sections"] = [dict(vars(section)) for section in self.sections]
        if self.documents > 1:
            fields["origins"] = self.origins
        return fields | ({"error": self.error} if self.error else {})
