"""Read, write, keep: from a text to its `Summary`."""

from typing import TYPE_CHECKING, Any

from gistill.summarizing.summary import Span, Summary

if TYPE_CHECKING:
    from gistill.summarizing.summarizer import Summarizer, summarize

__all__ = ["Span", "Summarizer", "Summary", "summarize"]


def __getattr__(name: str) -> Any:
    """The summarizer imports torch, which checking a text against its source does not need."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from gistill.summarizing import summarizer

    return getattr(summarizer, name)
