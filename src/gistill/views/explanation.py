"""The page that shows why a summary says what it says."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, groupby

from gistill.files.results import as_text
from gistill.summarizing import Span, Summary
from gistill.summarizing.limits import count_words
from gistill.summarizing.replay import Token
from gistill.summarizing.trace import Trace
from gistill.views.folding import Stretch, stretches
from gistill.views.gist_chart import gist_chart
from gistill.views.marking import Mark, Piece, marked
from gistill.views.page import EXPLANATION_SCRIPTS, EXPLANATION_STYLES, LANGUAGES, counted, render
from gistill.views.steps import replay_data, source_tokens
from gistill.views.verdicts import Verdicts, score_of, wording


@dataclass(frozen=True)
class Line:
    """One line of the summary."""

    pieces: list[Piece]
    heading: str | None  # of the section that it starts
    origin: str  # what its document is called, where there are several
    sentence: int | None  # among the ratings, where it was chosen


def explanation_page(trace: Trace, names: Sequence[str] = ()) -> bytes:
    """`names` are what to call the trace's documents."""
    tokens, verdicts = source_tokens(trace), Verdicts(trace.reasons) if trace.reasons else None
    is_written = trace.summary.made == "written"
    links = _links(trace, is_written)
    return render(
        "explanation.html",
        EXPLANATION_SCRIPTS,
        styles=EXPLANATION_STYLES,
        trace=trace,
        names=names,
        language=LANGUAGES.get(trace.script or "", ""),
        is_written=is_written,
        called=_called(trace, names),
        text=printed(trace, names),
        lines=_lines(trace, links, _origins(trace, names), verdicts),
        documents=_source(trace, links, tokens, verdicts),
        verdicts=verdicts,
        wording=wording,
        score_of=score_of,
        length_of=partial(_length_of, trace.script),
        copied=_copied_share(trace),
        chart=gist_chart(trace.passes),
        data=replay_data(trace, tokens) | (verdicts.to_data() if verdicts else {}),
    )


def printed(trace: Trace, names: Sequence[str] = ()) -> str:
    """The summary as `gistill summarize` prints it, with any headings, keywords and files."""
    return as_text(trace.summary.to_dict(), _origins(trace, names))


def _called(trace: Trace, names: Sequence[str]) -> list[str]:
    return [name or f"Text {number}" for number, name in enumerate(names or [""] * len(trace.documents), 1)]


def _origins(trace: Trace, names: Sequence[str]) -> list[str]:
    if len(trace.documents) == 1:
        return []
    called = _called(trace, names)
    return ["" if origin is None else called[origin] for origin in trace.summary.origins]


def _length_of(script: str | None, text: str) -> str:
    is_unspaced = script in ("Chinese", "Japanese")
    return counted(len("".join(text.split())), "character") if is_unspaced else counted(count_words(text), "word")


def _copied_share(trace: Trace) -> float:
    text = trace.summary.text
    copied = "".join(text[span.start : span.end] for span in trace.summary.spans)
    return len("".join(copied.split())) / len("".join(text.split()))


def _links(trace: Trace, is_written: bool) -> dict[Span, int]:
    """The number that ties each span to its place in the source. A chosen sentence is one link, however it wraps."""
    spans = trace.summary.spans
    return dict(zip(spans, range(len(spans)) if is_written else _line_numbers(trace.summary), strict=True))


def _line_numbers(summary: Summary) -> list[int]:
    """Of the line on which each span starts."""
    ends = [match.start() for match in re.finditer("\n", summary.text)]
    return [bisect_left(ends, span.start) for span in summary.spans]


def _lines(trace: Trace, links: dict[Span, int], origins: list[str], verdicts: Verdicts | None) -> list[Line]:
    summary = trace.summary
    tokens = (step.token for each in trace.passes for step in each.steps)
    marks = [Mark(token.start, token.end, "step", number) for number, token in enumerate(tokens)]
    marks += [Mark(span.start, span.end, "link", number) for span, number in links.items()]
    for number, name in enumerate(summary.unsupported):
        # "12" must not be found in "412", but Chinese has no spaces around a name.
        found = re.finditer(rf"(?<![A-Za-z\d]){re.escape(name)}(?![A-Za-z\d])", summary.text)
        marks += [Mark(*match.span(), "unsupported", number) for match in found]
    marks += [Mark(*line.span(), "line", at) for at, line in enumerate(re.finditer("^.*$", summary.text, re.M))]
    # A speaker's name comes first and stands apart, so it is the last span that lies in a line's sentence.
    last_spans = dict(zip(_line_numbers(summary), summary.spans, strict=True))
    firsts = accumulate((section.summary.count("\n") + 1 for section in summary.sections), initial=0)
    headings = {first: section.heading for first, section in zip(firsts, summary.sections, strict=False)}
    lines = []
    for at, pieces in groupby(marked(summary.text, marks), lambda piece: piece.attributes.get("data-line")):
        if at is not None:
            span, heading = last_spans.get(int(at)), headings.get(int(at))
            sentence = verdicts.sentence_of(span) if verdicts and span else None
            lines.append(Line(list(pieces), heading, origins[int(at)] if origins else "", sentence))
    return lines


def _source(
    trace: Trace, links: dict[Span, int], tokens: dict[Token, int], verdicts: Verdicts | None
) -> list[list[Stretch]]:
    marks: defaultdict[int, list[Mark]] = defaultdict(list)
    if verdicts:
        for number, (rating, shade) in enumerate(zip(verdicts.reasons.ratings, verdicts.shades(), strict=True)):
            edges = rating.start, rating.end
            marks[rating.document] += [Mark(*edges, "sentence", number), Mark(*edges, "shade", shade)]
    elif trace.summary.made == "written":
        for number, (document, start, end) in enumerate(trace.summary.window):
            marks[document].append(Mark(start, end, "read", number))
    for span, number in links.items():
        marks[span.document].append(Mark(span.source_start, span.source_end, "link", number))
    for token, number in tokens.items():
        marks[token.document].append(Mark(token.start, token.end, "token", number))
    size = sum(map(len, trace.documents))
    return [list(stretches(marked(text, marks[at]), _is_used, size)) for at, text in enumerate(trace.documents)]


def _is_used(piece: Piece) -> bool:
    return "data-link" in piece.attributes or "data-read" in piece.attributes
