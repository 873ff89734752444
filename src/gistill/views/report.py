"""The page that compares systems: the tables, and cases side by side."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from gistill.errors import GistillError, check_at_least
from gistill.evaluation import Evaluation, tables
from gistill.files.atomic import write_atomically
from gistill.files.overwriting import check_page_path
from gistill.views.cases import case_at, choose_cases
from gistill.views.naming import short_names
from gistill.views.page import render


def write_report(result: Evaluation, path: str | os.PathLike[str], *, cases: int = 20, overwrite: bool = False) -> None:
    """Write the page, with `cases` texts drawn at random. An existing file is replaced only with `overwrite`."""
    output = Path(path).expanduser()
    check_report_path(output, result.inputs, overwrite)
    write_atomically(output.resolve(), report_page(result, cases))


def check_report_path(path: Path, inputs: Iterable[str | Path], overwrite: bool) -> None:
    """Raise unless a report can be written there without harm."""
    output = path.expanduser()
    if output.suffix.lower() not in (".html", ".htm"):
        raise GistillError(f"{path} is not the name of a web page. Give --report a name that ends in .html.")
    # No page in a folder is read as pairs, so a report may lie beside the data, unless it is a link into it.
    given = (Path(name).expanduser() for name in inputs)
    check_page_path(output, (name for name in given if name.is_file() or output.is_symlink()), "report", overwrite)


def report_page(result: Evaluation, cases: int = 20) -> bytes:
    check_at_least(0, cases=cases)
    drawn, extremes = ([case_at(result, place) for place in places] for places in choose_cases(result, cases))
    return render(
        "report.html",
        (),
        styles=["report.css"],
        result=result,
        systems=list(result),
        tables=tables,
        short=_shortener(result),
        highest={measure: max(getattr(system.rouge, measure) for system in result) for measure in tables.HEADINGS},
        ranking=sorted(result, key=lambda system: -system.rouge.rouge1),
        drawn=drawn,
        extremes=extremes,
    )


def _shortener(result: Evaluation) -> Callable[[str], str]:
    """Shortens the paths of the systems and the data wherever a text names them."""
    names = short_names([*(system.name for system in result), result.data, *map(str, result.inputs)])
    found = re.compile("|".join(map(re.escape, sorted(names, key=len, reverse=True))))
    return lambda text: found.sub(lambda name: names[name[0]], text)
