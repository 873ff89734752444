"""Markdown, and the prose of a notebook, as they are rendered."""

import html
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt

from gistill.errors import GistillError
from gistill.files.decoding import read_text
from gistill.files.readers.markup import html_pieces, parse_html
from gistill.files.readers.pieces import SIGNS, Piece, document_of
from gistill.files.readers.raised import CLOSE
from gistill.files.records import Document

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n(?=[\w-]+ ?[:=]).*?\n\1[ \t]*\n", re.DOTALL)
_NOTE = re.compile(r"^\[\^([^\]\s]{1,40})\]:[ \t]*", re.MULTILINE)
_NOTE_MARK = re.compile(r"\[\^([^\]\s]{1,40})\]")
# Of an alert in any dialect, or a task's box.
_LABEL = re.compile(r"^(> ?)\[![A-Z]+\][ \t]*|^([ \t]*[-*+] )\[[ xX]\] |^:::.*|^!!! \w.*\s+", re.MULTILINE)
# Any other tag in a sentence is one that it speaks of, or a <placeholder>.
_INLINE_TAG = re.compile(
    r"<!--|</?(?:a|abbr|b|br|cite|code|del|em|font|i|img|ins|kbd|mark|p|picture|q|s|small|source|span|strong|su[bp]|u)"
    r"[\s/>]",
    re.IGNORECASE,
)
_END = "\u200b\ufeff"  # put after the text, to see that it is reached; no text keeps these
_DEEPEST = 200


def read(path: Path) -> Document:
    source = re.sub(r"\r\n?", "\n", read_text(path)).replace("\0", "")
    return document_of(path, _pieces(_FRONT_MATTER.sub("", source), path))


def read_notebook(path: Path) -> Document:
    notebook = json.loads(read_text(path))
    cells = [cell for sheet in notebook.get("worksheets", [notebook]) for cell in sheet["cells"]]
    prose = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    return document_of(path, _pieces("\n\n".join(prose), path))


def _pieces(source: str, path: Path) -> list[Piece]:
    notes = set(_NOTE.findall(source))
    source = _NOTE.sub("\n" + SIGNS["aside"], _LABEL.sub(r"\1\2", source))
    source = _NOTE_MARK.sub(lambda mark: "" if mark[1] in notes else mark[0], source)
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable(["table", "strikethrough"])
    parser.add_render_rule("html_inline", _inline_tag)
    for name in ("em_open", "em_close", "strong_open", "strong_close"):
        parser.add_render_rule(name, _emphasis)
    tokens = parser.parse(source)
    if any(token.level >= _DEEPEST - 1 for token in tokens):  # the parser has dropped the rest
        raise GistillError(f"{path}: its lists or quotations are nested too deeply to be read. Flatten them.")
    page = parse_html(parser.renderer.render(tokens, parser.options, {}) + _END, path)
    if not page.text_content().rstrip(CLOSE).endswith(_END):
        raise GistillError(f"{path}: an HTML tag or comment is not closed, which hides the rest. Close or remove it.")
    return html_pieces(page)


def _emphasis(_: object, tokens: Sequence[Any], at: int, *__: object) -> str:
    """Between digits the stars multiply: 2*3*4 is not 234."""
    around = tokens[at - 1].content[-1:] * bool(at) + "".join(token.content[:1] for token in tokens[at + 1 : at + 2])
    return tokens[at].markup if len(around) == 2 and around.isdigit() else ""


def _inline_tag(_: object, tokens: Sequence[Any], at: int, *__: object) -> str:
    tag = tokens[at].content
    return tag if _INLINE_TAG.match(tag) else html.escape(tag)
