"""An evaluation's figures as tables of text. The report page shows the same cells."""

from collections.abc import Sequence
from dataclasses import asdict

from rich.cells import cell_len

from gistill.evaluation.findings import SIZES
from gistill.evaluation.results import Results
from gistill.metric import MEASURES, Difference, Interval
from gistill.text.terminal import printable_line

HEADINGS = dict(zip(MEASURES, ("ROUGE-1", "ROUGE-2", "ROUGE-L", "ROUGE-Lsum"), strict=True))
# Each group's columns: the heading, the field of `Diagnostics`, and its decimals.
DIAGNOSTICS = {
    "Novel n-grams, %": [(str(size), f"novel_{size}grams", 1) for size in SIZES],
    "Repeated n-grams, %": [(str(size), f"repeated_{size}grams", 1) for size in SIZES],
    "Unknown words, % of": [("words", "unknown_words", 2), ("summaries", "with_unknown", 1)],
    "Unsupported names, numbers": [("a summary", "unsupported", 2), ("% of summaries", "with_unsupported", 1)],
}
_LEVEL = 0.05
_FEW_TEXTS = 50
# Beyond four systems, a row for each pair would bury the scores.
_LISTED_PAIRS = 6


def as_text(result: Results, precision_recall: bool) -> str:
    title = f"{printable_line(result.data)}: {result.count:,} text{'s' * (result.count != 1)}. F1, with 95% intervals."
    listed = len(result.comparisons) <= _LISTED_PAIRS
    parts = [
        [title],
        _scores(result, precision_recall, listed),
        *([] if listed else (_triangle(result, measure) for measure in MEASURES)),
        notes_on_tests(result),
        _diagnostics(result),
        list(map(printable_line, signatures(result))),
    ]
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def stars(difference: Difference) -> str:
    return "*" * (difference.p_value < _LEVEL) + "*" * (difference.adjusted_p_value < _LEVEL)


def notes_on_tests(result: Results) -> list[str]:
    pairs = len(result.comparisons)
    if not pairs:
        return []
    marks = f"* p < {_LEVEL}; ** also after adjusting for all {pairs} pairs" if pairs > 1 else f"** p < {_LEVEL}"
    caution = f"With fewer than {_FEW_TEXTS} texts, intervals are too narrow and p-values too small."
    return [f"Paired bootstrap tests, two-sided: {marks}.", *[caution] * (result.count < _FEW_TEXTS)]


def diagnostic_rows(result: Results) -> list[tuple[str, list[list[str]]]]:
    """Each system's name and cells, by group of columns; then the references'."""
    named = [(system.name, asdict(system.diagnostics)) for system in result]
    return [
        (name, [[_figure(values[field], places) for _, field, places in group] for group in DIAGNOSTICS.values()])
        for name, values in [*named, ("references", asdict(result.reference_diagnostics))]
    ]


def signatures(result: Results) -> list[str]:
    names: dict[str, list[str]] = {}
    for system in result:
        names.setdefault(system.rouge.signature, []).append(system.name)
    return [f"{', '.join(group)}: {signature}" for signature, group in names.items()]


def _scores(result: Results, precision_recall: bool, every_pair: bool) -> list[str]:
    rows = [["", *(f" {heading}" for heading in HEADINGS.values()), "Length"]]
    for system in result:
        scores, intervals = system.rouge, system.rouge.intervals or {}
        f1 = (_with_interval(getattr(scores, measure), intervals[measure]) for measure in MEASURES)
        rows.append([system.name, *f1, f"{system.length:.1f}"])
        if precision_recall:
            rows.append(["  precision", *(f"{value:6.2f}" for value in scores.precision), ""])
            rows.append(["  recall", *(f"{value:6.2f}" for value in scores.recall), ""])
        for test in result.comparisons:
            if test.system == system.name and (every_pair or (result.lead and test.other == result.lead.name)):
                gains = test.differences.values()
                rows.append(
                    [f"  vs {test.other}", *(_with_interval(gain.mean, gain.interval, "+") for gain in gains), ""]
                )
                rows.append(["", *(f"       p={gain.p_value:.3f}{stars(gain)}" for gain in gains), ""])
    rows.append(["references", *[""] * len(MEASURES), f"{result.reference_length:.1f}"])
    return aligned(rows)


def _triangle(result: Results, measure: str) -> list[str]:
    """Systems are numbered, so that a column is no wider than a difference."""
    names = [system.name for system in result]
    cells = {}
    for test in result.comparisons:
        gain = test.differences[measure]
        cells[test.system, test.other] = f"{gain.mean:+6.2f}{stars(gain)}"
    rows = [[f"{HEADINGS[measure]}, row minus column", *(f"{number:6}" for number in range(1, len(names)))]]
    for number, name in enumerate(names, 1):
        rows.append([f"{number:2} {name}", *(cells.get((name, other), "") for other in names[:-1])])
    return aligned(rows)


def _diagnostics(result: Results) -> list[str]:
    headings = [[heading for heading, _, _ in group] for group in DIAGNOSTICS.values()]

    def joined(cells: list[str], above: list[str]) -> str:
        return " ".join(cell.rjust(max(len(heading), 5)) for cell, heading in zip(cells, above, strict=True))

    rows = [[name, *map(joined, groups, headings)] for name, groups in [("", headings), *diagnostic_rows(result)]]
    titles = [title.rjust(len(below)) for title, below in zip(DIAGNOSTICS, rows[0][1:], strict=True)]
    return aligned([["", *titles], *rows])


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """A Chinese character takes two columns of a terminal."""
    shown = [list(map(printable_line, row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*shown, strict=True)]
    return [
        "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in shown
    ]


def _figure(value: float | None, places: int) -> str:
    return "-" if value is None else f"{value:.{places}f}"


def _with_interval(value: float, interval: Interval, sign: str = "") -> str:
    return f"{value:{sign}6.2f} [{interval.low:{sign}.2f}, {interval.high:{sign}.2f}]"
