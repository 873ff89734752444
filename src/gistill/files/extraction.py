"""The running text of Markdown, saved HTML and Word files, a blank line between paragraphs."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from gistill.files.decoding import read_text
from gistill.files.disk import read_bytes
from gistill.files.limits import check_archive_size

FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\r?\n(?=[\w-]+ ?[:=]).*?\n\1[ \t]*\r?\n", re.DOTALL)
# A line end between Chinese characters is not a space.
CHINESE_LINE_END = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef])\n(?=[\u3000-\u9fff\uff00-\uffef])")


def join_paragraphs(paragraphs: Iterable[str]) -> str:
    unwrapped = (" ".join(CHINESE_LINE_END.sub("", text).replace("\xad", "").split()) for text in paragraphs)
    return "\n\n".join(filter(None, unwrapped))


def html_text(path: Path) -> str:
    with warnings.catch_warnings():  # about proxies for its downloader, which we do not use
        warnings.filterwarnings("ignore", "SOCKS support")
        import trafilatura
    page = read_text(path)
    if not re.search("<html", page, re.IGNORECASE):  # the tag is optional, but not to the library
        page = f"<html>{page}</html>"
    return join_paragraphs((trafilatura.extract(page, include_comments=False) or "").splitlines())


def markdown_text(path: Path) -> str:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark")
    tokens = parser.enable(["table", "strikethrough"]).parse(FRONT_MATTER.sub("", read_text(path)))
    return join_paragraphs(_markdown_paragraphs(tokens))


def _markdown_paragraphs(tokens: Iterable[Any]) -> Iterator[str]:
    """Code blocks and images are left out: they are not prose."""
    for token in tokens:
        if token.type == "inline":
            yield "".join(
                "\n" if part.type.endswith("break") or part.content.startswith("<br") else part.content
                for part in token.children
                if part.type != "image" and (part.type != "html_inline" or part.content.startswith("<br"))
            )
        elif token.type == "html_block":
            import lxml.html

            block = lxml.html.fromstring(f"<div>{token.content}</div>")
            yield " ".join(block.xpath("//text()[not(ancestor::script or ancestor::style)]"))


def word_text(path: Path) -> str:
    import docx

    check_archive_size(path)
    body = docx.Document(io.BytesIO(read_bytes(path))).element.body
    # The library's list of paragraphs leaves out tables, content controls and tracked insertions.
    in_flow = "[not(ancestor::w:txbxContent or ancestor::w:moveFrom or ancestor::w:del)]"
    paragraphs = ("".join(run.text for run in p.xpath(f".//w:r{in_flow}")) for p in body.xpath(f".//w:p{in_flow}"))
    return join_paragraphs(paragraphs)
