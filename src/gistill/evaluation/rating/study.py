"""Setting up a study: a folder with the sheets to hand out and, apart from them, the key."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from gistill.errors import GistillError, check_at_least
from gistill.evaluation.lead import lead_baseline
from gistill.evaluation.rating.blinding import blind, giveaways
from gistill.evaluation.rating.drawing import draw
from gistill.evaluation.rating.key import KEY_FILE, Key
from gistill.evaluation.rating.wording import WORDINGS, Language
from gistill.evaluation.rating.workbook import workbook
from gistill.evaluation.sample import open_split
from gistill.evaluation.systems import File, GivenPredictions, Model, Progress, Systems, by_name
from gistill.files import Data, Pair
from gistill.files.atomic import write_atomically
from gistill.files.overwriting import claim_folder
from gistill.text.scripts import script_of


@dataclass(frozen=True)
class Study:
    """What `write_sheets` wrote."""

    sheets: list[Path]  # one for each rater
    key: Path
    systems: list[str]
    documents: int
    summaries: int  # on each sheet
    notices: list[str]

    def __str__(self) -> str:
        return (
            f"Hand out {self.sheets[0].parent}, one sheet for each rater "
            f"(raters: {len(self.sheets)}, documents: {self.documents:,}, summaries on a sheet: {self.summaries:,}).\n"
            f"Keep {self.key} to yourself: it says which system wrote what."
        )


def write_sheets(
    data: Data,
    out: File,
    models: "Model | Iterable[Model]" = (),
    predictions: GivenPredictions = (),
    *,
    prediction_columns: str | Iterable[str] = (),
    lead: int | None = None,
    raters: int = 3,
    documents: int = 100,
    language: Language | None = None,
    limit: int | None = None,
    column: str | None = None,
    summary_column: str | None = None,
    min_score: float | None = None,
    split: str | None = None,
    seed: int = 0,
    device: str = "auto",
    progress: Progress | None = None,
    **summarize_options: Any,
) -> Study:
    """Draw `documents` pairs at random, and write each rater a blind sheet of the systems' summaries of them.

    Systems are named as for `evaluate`; `lead` adds the lead baseline of that length. `out` is a new folder.
    """
    check_at_least(1, raters=raters, documents=documents, limit=limit, lead=lead)
    check_at_least(0, seed=seed)
    if language not in (None, *WORDINGS):
        raise GistillError(f'There are no instructions in "{language}". Choose {" or ".join(WORDINGS)}.')
    folder = Path(out).expanduser()
    if isinstance(data, str | os.PathLike) and folder.resolve().is_relative_to(Path(data).expanduser().resolve()):
        raise GistillError(f"{folder} would become part of the data in {data}. Choose another --out.")

    # Whatever can fail comes before the models run.
    chosen = Systems.of(models, predictions, prediction_columns, summarize_options)
    source = open_split(data, split, column, summary_column, chosen.columns, needs_documents=False)
    drawn = draw(source, chosen, count=documents, limit=limit, min_score=min_score, seed=seed)
    claim_folder(folder)
    notices = list(drawn.notices)
    written = chosen.run(drawn.pairs, device, progress, notices) + drawn.predictions
    if lead:
        written.append(lead_baseline(drawn.pairs, lead))
    systems = {_encodable(name): summaries for name, summaries in by_name(written).items()}

    keyed, sheets = blind(drawn.pairs, systems, raters)
    key = Key(data=_encodable(source.pairs.name), seed=seed, raters=raters, systems=list(systems), documents=keyed)
    wording = WORDINGS[language or _language_of(drawn.pairs)]
    books = {
        folder / "sheets" / f"rater-{rater}.xlsx": workbook(blocks, rater, wording)
        for rater, blocks in enumerate(sheets, 1)
    }
    claim_folder(folder)  # again, since the models may have run for hours
    claim_folder(folder / "sheets")
    # The key comes first: a sheet without one is worthless.
    for path, content in {folder / KEY_FILE: key.to_json(), **books}.items():
        write_atomically(path, content)
    notices += [*_oddities(key, drawn.pairs, systems), *giveaways(systems)]
    return Study(list(books), folder / KEY_FILE, key.systems, len(keyed), len(key.summaries), notices)


def _encodable(name: str) -> str:
    """A file's name may hold bytes that are not text."""
    return name.encode(errors="backslashreplace").decode()


def _language_of(pairs: Sequence[Pair]) -> Language:
    return "zh" if fmean(script_of(pair.summary) == "Chinese" for pair in pairs) > 0.5 else "en"


def _oddities(key: Key, pairs: Sequence[Pair], systems: Mapping[str, list[str]]) -> Iterable[str]:
    if shared := sum(len(summary.systems) > 1 for summary in key.summaries):
        yield f"Summaries that several systems wrote alike: {shared:,}. Each is shown once, and counts for them all."
    for name, texts in systems.items():
        if empty := sum(not text.strip() for text in texts):
            yield f"{name}: {empty:,} of {len(texts):,} summaries are empty. Raters are told to give those 1."
        if texts == [pair.summary for pair in pairs]:
            yield f"{name} is a copy of the references, which the sheets show. Check that it names the system's output."
