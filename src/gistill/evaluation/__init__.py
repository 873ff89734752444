"""Comparing systems on the same texts, beside a lead baseline."""

from gistill.evaluation.comparison import Evaluation, evaluate
from gistill.evaluation.diagnostics import Diagnostics
from gistill.evaluation.results import Comparison, System
from gistill.metric import Difference, paired_difference, paired_differences

__all__ = [
    "Comparison",
    "Diagnostics",
    "Difference",
    "Evaluation",
    "System",
    "evaluate",
    "paired_difference",
    "paired_differences",
]
