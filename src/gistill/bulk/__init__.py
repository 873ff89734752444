"""Summarizing files in bulk: in order, past bad rows, and on from where a run stopped. The model loads last."""

from gistill.bulk.request import Request
from gistill.bulk.run import run

__all__ = ["Request", "run"]
