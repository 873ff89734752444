"""Where the lines of the remaining-gist chart go, in SVG pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor

from gistill.summarizing.replay import Pass

HEIGHT = 180
_USUAL_WIDTH, _NARROWEST_STEP, _WIDEST_STEP = 960, 16, 32
_MOST_TICKS = 8


@dataclass(frozen=True)
class GistChart:
    step_width: float
    ticks: list[tuple[float, str]]  # the height and label of each grid line
    sizes: list[str]  # for each pass, the points of a polyline
    likenesses: list[str]
    height: int = HEIGHT


def gist_chart(passes: Sequence[Pass]) -> GistChart | None:
    """None for a model without a remaining gist."""
    sizes = [[step.gist_size for step in each.steps if step.gist_size is not None] for each in passes]
    likenesses = [[step.gist_likeness for step in each.steps if step.gist_likeness is not None] for each in passes]
    values = [value for series in (*sizes, *likenesses) for value in series]
    if not values:
        return None
    width = max(_NARROWEST_STEP, min(_WIDEST_STEP, _USUAL_WIDTH / sum(map(len, sizes))))
    # Rounded, or a first step of 1.0000001 would add a grid line.
    least, most = min(0, *values), round(max(1, *values), 3)
    tick = 0.25
    while (most - least) / tick > _MOST_TICKS:
        tick *= 2
    low, high = floor(least / tick), ceil(most / tick)

    def y(value: float) -> float:
        return round(HEIGHT * (high - value / tick) / (high - low), 1)

    def lines(all_series: list[list[float]]) -> list[str]:
        points = iter(range(len(values)))
        return [" ".join(f"{(next(points) + 0.5) * width:.1f},{y(v)}" for v in series) for series in all_series]

    ticks = [(y(number * tick), f"{number * tick:g}") for number in range(low, high + 1)]
    return GistChart(width, ticks, lines(sizes), lines(likenesses))
