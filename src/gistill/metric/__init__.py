"""ROUGE for any script, with the figures of the original Perl scorer on English."""

from gistill.metric.bootstrap import Difference, Interval, paired_difference, paired_differences
from gistill.metric.overlap import summary_lcs_f1
from gistill.metric.scoring import MEASURES, RougeResult, Scores, rouge
from gistill.metric.tokens import Tokens

__all__ = [
    "MEASURES",
    "Difference",
    "Interval",
    "RougeResult",
    "Scores",
    "Tokens",
    "paired_difference",
    "paired_differences",
    "rouge",
    "summary_lcs_f1",
]
