"""From a text to its `Summary`. `pipeline.py` shows the stages."""

from gistill.summarizing.summarizer import Summarizer, summarize, summarize_many
from gistill.summarizing.summary import Section, Span, Summary

__all__ = ["Section", "Span", "Summarizer", "Summary", "summarize", "summarize_many"]
