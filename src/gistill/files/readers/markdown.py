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
from gistill.files.records import Document

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\r?\n(?=[\w-]+ ?[:=]).*?\n\1[ \t]*\r?\n", re.DOTALL)
_NOTE = re.compile(r"^\[\^([^\]\s]{1,40})\]:[ \t]*", re.MULTILINE)
_NOTE_MARK = re.compile(r"\[\^([^\]\s]{1,40})\]")
_LABEL = re.compile(r"^(> ?)\[![A-Z]+\][ \t]*|^([ \t]*[-*+] )\[[ xX]\] ", re.MULTILINE)  # of an alert, or a task's box
# Any other tag in a sentence is one that it speaks of, or a <placeholder>.
_INLINE_TAG = re.compile(
    r"<!--|</?(?:a|abbr|b|br|cite|code|del|em|font|i|img|ins|kbd|mark|p|picture|q|s|small|source|span|strong|su[bp]|u)"
    r"[\s/>]",
    re.IGNORECASE,
)
_DEEPEST = 200


def read(path: Path) -> Document:
    return document_of(path, _pieces(_FRONT_MATTER.sub("", read_text(path)), path))


def read_notebook(path: Path) -> Document:
    cells = json.loads(read_text(path))["cells"]
    prose = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    return document_of(path, _pieces("\n\n".join(prose), path))


def _pieces(source: str, path: Path) -> list[Piece]:
    notes = set(_NOTE.findall(source))
    source = _NOTE.sub("\n" + SIGNS["aside"], _LABEL.sub(r"\1\2", source))
    source = _NOTE_MARK.sub(lambda mark: "" if mark[1] in notes else mark[0], source)
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable(["table", "strikethrough"])
    parser.add_render_rule("html_inline", _inline_tag)
    tokens = parser.parse(source)
    if any(token.level >= _DEEPEST - 1 for token in tokens):  # the parser has dropped the rest
        raise GistillError(f"{path}: its lists or quotations are nested too deeply to be read. Flatten them.")
    return html_pieces(parse_html(parser.renderer.render(tokens, parser.options, {}), path))


def _inline_tag(_: object, tokens: Sequence[Any], at: int, *__: object) -> str:
    tag = tokens[at].content
    return tag if _INLINE_TAG.match(tag) else html.escape(tag)
