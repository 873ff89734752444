"""Comparing systems on the same texts, beside a lead baseline."""

from gistill.evaluation.comparison import evaluate
from gistill.evaluation.results import Evaluation, System
from gistill.metric import Difference, paired_difference

__all__ = ["Difference", "Evaluation", "System", "evaluate", "paired_difference"]
