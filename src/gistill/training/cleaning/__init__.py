"""Cleaning a corpus: plain rules first, then a filter of unrelated pairs that learns from the corpus itself."""

from gistill.training.cleaning.results import Cleaning
from gistill.training.cleaning.run import clean

__all__ = ["Cleaning", "clean"]
