"""Summarize English and Chinese text, offline, or train a summarizer of your own."""

import importlib
from typing import TYPE_CHECKING, Any

from gistill.errors import GistillError, require_training

if TYPE_CHECKING:
    from gistill.evaluation import evaluate
    from gistill.metric import rouge
    from gistill.summarizing import Section, Span, Summarizer, Summary, summarize, summarize_many
    from gistill.training.cleaning import clean
    from gistill.training.run import train

__all__ = [
    "GistillError",
    "Section",
    "Span",
    "Summarizer",
    "Summary",
    "clean",
    "evaluate",
    "rouge",
    "summarize",
    "summarize_many",
    "train",
]

# Loaded on first use, so that each pays only for its own imports.
_HOMES = {
    "Section": "summarizing",
    "Span": "summarizing",
    "Summarizer": "summarizing",
    "Summary": "summarizing",
    "summarize": "summarizing",
    "summarize_many": "summarizing",
    "clean": "training.cleaning",
    "evaluate": "evaluation",
    "rouge": "metric",
    "train": "training.run",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gistill' has no attribute {name!r}")
    if _HOMES[name].startswith("training"):
        require_training(f"gistill.{name}")
    return getattr(importlib.import_module(f"gistill.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
