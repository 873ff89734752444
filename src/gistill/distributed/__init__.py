"""The processes that torchrun starts. Rank 0 leads: it alone writes and prints."""

from gistill.distributed.joining import joined
from gistill.distributed.ranks import STALLED, LostRank, Ranks

__all__ = ["STALLED", "LostRank", "Ranks", "joined"]
