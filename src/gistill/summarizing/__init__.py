"""Read, write, keep: from a text to its `Summary`."""

from gistill.summarizing.summarizer import Summarizer, summarize
from gistill.summarizing.summary import Span, Summary

__all__ = ["Span", "Summarizer", "Summary", "summarize"]
