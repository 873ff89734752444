"""Human evaluation, as in section 4.4 of GIGN: blind sheets for raters, and what their scores say."""

from gistill.evaluation.rating.criteria import CRITERIA
from gistill.evaluation.rating.results import Estimate, Rater, Rating, Ratings
from gistill.evaluation.rating.scoring import read_ratings
from gistill.evaluation.rating.study import Study, write_sheets

__all__ = ["CRITERIA", "Estimate", "Rater", "Rating", "Ratings", "Study", "read_ratings", "write_sheets"]
