"""What a decoder did at each token, as the page's script and tables take it."""

from typing import Any

from gistill.summarizing.replay import Pass, Step, Token
from gistill.summarizing.trace import Trace
from gistill.text.placeholders import PLACEHOLDERS
from gistill.text.vocabulary import END, LINE, SPECIALS

_UNPRINTED = {SPECIALS[LINE]: "[line]", SPECIALS[END]: "[end]"}


def source_tokens(trace: Trace) -> dict[Token, int]:
    """Passes may share their part of the window, so a source token is numbered once for all of them."""
    tokens = dict.fromkeys(token for each in trace.passes for token in each.source)
    return {token: number for number, token in enumerate(tokens)}


def replay_data(trace: Trace, numbers: dict[Token, int]) -> dict[str, Any]:
    return {
        "words": [_source_word(trace, token) for token in numbers],
        "passes": [{"tokens": [numbers[token] for token in each.source], "maps": _maps(each)} for each in trace.passes],
        "steps": [_step(trace, number, step) for number, each in enumerate(trace.passes) for step in each.steps],
    }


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
