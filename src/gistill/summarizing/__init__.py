"""From a text to its `Summary`. `pipeline.py` shows the stages."""

from gistill.summarizing.summarizer import Summarizer, summarize
from gistill.summarizing.summary import Span, Summary

__all__ = ["Span", "Summarizer", "Summary", "summarize"]
