"""Filling a template into a page whose own policy lets it load nothing."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from gistill.files import MAX_DOCUMENT_CHARS
from gistill.settings.options import LONGEST_FOCUS, WIDEST_BEAM

EXPLANATION_SCRIPTS = ("dom.js", "heatmap.js", "replay.js", "explanation.js")
EXPLANATION_STYLES = ("explanation.css", "charts.css")
_FORM_SCRIPTS = ("calls.js", "options.js", "sources.js", "form.js")
LANGUAGES = {"Chinese": "zh", "Japanese": "ja", "Hangul": "ko"}  # by script, for the `lang` attribute

_TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
_TEMPLATES.filters["percent"] = "{:.0%}".format
_TEMPLATES.filters["thousands"] = "{:,}".format


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


_TEMPLATES.filters["counted"] = counted


@cache
def _inlined(*names: str) -> tuple[str, str]:
    """The files' text, and the policy source that allows exactly that text."""
    text = "\n".join((files(__package__) / "templates" / name).read_text("utf-8") for name in names)
    return text, f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def render(
    template: str,
    scripts: Sequence[str],
    *,
    styles: Sequence[str],
    calls_server: bool = False,
    **values: Any,
) -> bytes:
    (style, style_hash), (script, script_hash) = _inlined("page.css", *styles), _inlined(*scripts)
    script_hash = script_hash if scripts else "'none'"
    policy = (
        f"default-src 'none'; style-src {style_hash}; script-src {script_hash}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    ) + "; connect-src 'self'" * calls_server
    page = _TEMPLATES.get_template(template).render(values, style=style, script=script, policy=policy)
    # A file name that is not valid Unicode holds lone surrogates.
    return page.encode(errors="replace")


def form_page(models: Sequence[str], max_bytes: int) -> bytes:
    """The server's front page, which shows an explanation below its form."""
    return render(
        "form.html",
        (*EXPLANATION_SCRIPTS, *_FORM_SCRIPTS),
        styles=(*EXPLANATION_STYLES, "form.css"),
        calls_server=True,
        models=models,
        max_bytes=max_bytes,
        max_chars=MAX_DOCUMENT_CHARS,
        longest_focus=LONGEST_FOCUS,
        widest_beam=WIDEST_BEAM,
    )
