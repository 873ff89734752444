"""The page that shows why a summary says what it says."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from gistill.summarizing.replay import Pass, Step, Token
from gistill.summarizing.trace import Trace
from gistill.text.placeholders import PLACEHOLDERS
from gistill.text.vocabulary import END, LINE, SPECIALS
from gistill.views.gist_chart import gist_chart
from gistill.views.marking import Mark, Piece, marked
from gistill.views.page import EXPLANATION_SCRIPTS, LANGUAGES, render

_UNPRINTED = {SPECIALS[LINE]: "[line]", SPECIALS[END]: "[end]"}


def explanation_page(trace: Trace, names: Sequence[str] = ()) -> bytes:
    """`names` are what to call the trace's documents."""
    # Passes may share their part of the window, so a source token is numbered once for all of them.
    tokens = dict.fromkeys(token for each in trace.passes for token in each.source)
    numbers = {token: number for number, token in enumerate(tokens)}
    steps = [_step(trace, number, step) for number, each in enumerate(trace.passes) for step in each.steps]
    data = {
        "words": [_source_word(trace, token) for token in tokens],
        "passes": [{"tokens": [numbers[token] for token in each.source], "maps": _maps(each)} for each in trace.passes],
        "steps": steps,
    }
    return render(
        "explanation.html",
        EXPLANATION_SCRIPTS,
        trace=trace,
        names=names,
        language=LANGUAGES.get(trace.script or "", ""),
        copied=_copied_share(trace),
        summary=_summary_pieces(trace),
        documents=_source_pieces(trace, numbers),
        chart=gist_chart(trace.passes),
        data=data,
    )


def _copied_share(trace: Trace) -> float:
    text = trace.summary.text
    copied = "".join(text[span.start : span.end] for span in trace.summary.spans)
    return len("".join(copied.split())) / len("".join(text.split()))


def _source_word(trace: Trace, token: Token) -> str:
    return trace.documents[token.document][token.start : token.end]


def _maps(replayed: Pass) -> dict[str, list[list[int]]]:
    """Each attention that the model has, as [step][source token] in thousandths."""
    attentions = {
        "attention": [step.attention for step in replayed.steps if step.attention],
        "high": [step.high_attention for step in replayed.steps if step.high_attention],
    }
    return {name: [[round(1000 * w) for w in row] for row in rows] for name, rows in attentions.items() if rows}


def _step(trace: Trace, number: int, step: Step) -> dict[str, Any]:
    """The step in words and rounded figures, for both the table and the line that follows the pointer."""
    token, facts = step.token, {}
    if step.attention:
        weights = [sum(pair) for pair in zip(step.attention, step.high_attention or (), strict=False)] or step.attention
        facts["Looked most at"] = _source_word(trace, trace.passes[number].source[weights.index(max(weights))])
    if step.generating is not None:
        facts["Copy gate"] = f"{1 - step.generating:.0%} copy"
    facts["Probability"] = "unknown word" if step.probability is None else f"{step.probability:.0%}"
    if step.gist_size is not None:
        facts |= {"Gist size": f"{step.gist_size:.2f}", "Gist likeness": f"{step.gist_likeness:.2f}"}
    return {
        "pass": number,
        "word": trace.summary.text[token.start : token.end] or _UNPRINTED.get(token.key, token.key),
        "placeholder": token.key if token.key in PLACEHOLDERS else "",
        "facts": facts,
    }


def _summary_pieces(trace: Trace) -> list[Piece]:
    summary = trace.summary
    tokens = (step.token for each in trace.passes for step in each.steps)
    marks = [Mark(token.start, token.end, "step", number) for number, token in enumerate(tokens)]
    marks += [Mark(span.start, span.end, "link", number) for number, span in enumerate(summary.spans)]
    for number, name in enumerate(summary.unsupported):
        # "12" must not be found in "412", but Chinese has no spaces around a name.
        found = re.finditer(rf"(?<![A-Za-z\d]){re.escape(name)}(?![A-Za-z\d])", summary.text)
        marks += [Mark(*match.span(), "unsupported", number) for match in found]
    marks += [Mark(*match.span(), "break", 0) for match in re.finditer("\n", summary.text)]
    return marked(summary.text, marks)


def _source_pieces(trace: Trace, numbers: dict[Token, int]) -> list[list[Piece]]:
    marks = defaultdict(list)
    window = trace.summary.window or [(number, 0, len(text)) for number, text in enumerate(trace.documents)]
    for number, (document, start, end) in enumerate(window):
        marks[document].append(Mark(start, end, "read", number))
    for number, span in enumerate(trace.summary.spans):
        marks[span.document].append(Mark(span.source_start, span.source_end, "link", number))
    for token, number in numbers.items():
        marks[token.document].append(Mark(token.start, token.end, "token", number))
    return [marked(text, marks[document]) for document, text in enumerate(trace.documents)]
