"""One beam search, with greedy, sampling and constraints, for every architecture."""

from gistill.search.beam import Draft, search
from gistill.search.rules import Banned, NoRepeats, Rule

__all__ = ["Banned", "Draft", "NoRepeats", "Rule", "search"]
