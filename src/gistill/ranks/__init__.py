"""The processes that torchrun starts. Rank 0 leads: it alone writes and prints."""

from gistill.ranks.conversation import Ranks
from gistill.ranks.joining import joined
from gistill.ranks.link import STALLED, LostRank

__all__ = ["STALLED", "LostRank", "Ranks", "joined"]
