"""HTML as pieces, for pages, books, Markdown and mail alike."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lxml.html
from lxml import etree

from gistill.errors import GistillError
from gistill.files.decoding import decode
from gistill.files.readers.pieces import LINE_BREAK, SIGNS, Piece, piece_of, table_pieces
from gistill.files.readers.raised import CLOSE, OPEN
from gistill.text.blocks import Kind

Element = Any

_DEEPEST = 100
_LEVELS = {f"h{level}": level for level in range(1, 7)}
# With the names that trafilatura gives them: head, item, list, quote, row, cell and lb.
_KINDS: dict[str, Kind] = {
    **dict.fromkeys((*_LEVELS, "head"), "heading"),
    **dict.fromkeys(("li", "item"), "item"),
    **dict.fromkeys(("figcaption", "caption", "aside", "nav"), "aside"),
}
_BLOCKS = {
    *_KINDS,
    *("p", "div", "section", "article", "main", "header", "footer", "blockquote", "quote", "ul", "ol", "list", "dl"),
    *("dt", "dd", "figure", "hr", "address", "details", "summary", "center", "form", "body", "tr", "td", "th"),
}
_UNSEEN = ("head", "script", "style", "template", "svg", "rt", "rp", "del", "s", "strike", "annotation", "select")
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through|mso-hide\s*:\s*all", re.IGNORECASE)
_RAISED = re.compile(r"vertical-align\s*:\s*super|(?<![-\w])top\s*:\s*-0?\.\d+em", re.IGNORECASE)
_RULE = re.compile(r"(?<![^{}])([^{}]*)\{([^{}]*)\}")
_CLASS = re.compile(r"(?:\A|,)\s*(?:span|p)?\.([\w-]+)\s*(?=,|\Z)")
_FOR_SCREEN_READERS = {"sr-only", "visually-hidden", "screen-reader-text"}  # whose style sheets are not at hand
_NOT_FOR_ALL = re.compile(r"@[^{};@]*\{(?:[^{}]*\{[^{}]*\})*+[^{}]*\}|@[^{};@]*;|/\*[^*]*\*/")  # as @media print
_CHARSET = re.compile(rb"""(?i)<(?:meta\s[^<>]*charset|\?xml\s[^<>]*encoding)\s*=\s*["']?(?!utf)([\w-]+)""")
_NOTES = re.compile(r"\b(?:doc-)?(?:foot|end|rear)notes?\b|\btoc\b|\b(?:wp-)?caption(?:-text)?\b")
_REFERENCES = re.compile(r"\b(?:doc-)?biblio(?:graphy|entry)\b|^(?:references|ref-list|reflist)$")
# The parser stops at the page's first end, and takes <title/> for a start.
_MISLEADING = re.compile(r"</(?:html|body)\s*>|<(?:title|script|style|textarea|iframe)\b[^<>]*/>", re.IGNORECASE)


def decode_html(content: bytes, path: Path) -> str:
    declared = _CHARSET.search(content, 0, 4096)
    return decode(content, path, declared[1].decode().lower() if declared else None)


def parse_html(page: str, path: Path, css: str = "") -> Element:
    """The page as a browser would show it: nothing hidden, and raised text between its signs."""
    content = f"<html>{_MISLEADING.sub('', page)}".encode(errors="replace")
    options = {"encoding": "utf-8", "huge_tree": True, "remove_comments": True, "remove_pis": True}
    parser = lxml.html.HTMLParser(**options)
    root = etree.fromstring(content, parser)
    if parser.error_log.filter_from_fatals() or root.xpath(f"boolean({'*/' * _DEEPEST}*)"):
        parser = lxml.html.HTMLParser(target=_Shallow(), **options)
        root = etree.fromstring(content, parser)
        if fatal := parser.error_log.filter_from_fatals():
            raise GistillError(f"{path}: its HTML cannot be read past line {fatal[0].line}. Save it as text or PDF.")
    _show(root, css + " ".join(root.xpath("//style/text()")))
    _flatten_formulas(root)
    _sign_notes(root)
    return root


class _Shallow:
    """Builds a page whose unclosed tags nest without end. Past a depth, they follow each other instead."""

    def __init__(self) -> None:
        self.builder = etree.TreeBuilder(parser=lxml.html.HTMLParser())
        self.opened: list[str | None] = []  # None for a tag that has no element of its own
        self.flat: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        is_deep = len(self.opened) >= _DEEPEST - 10
        if is_deep and (tag in _BLOCKS or len(self.flat) > 5):
            self._close_flat()
        tag = tag if tag.isalnum() else "span"
        self.builder.start(tag, {name: _xml(value) for name, value in attributes.items() if name.isalnum()})
        self.opened.append(None if is_deep else tag)
        self.flat += [tag] * is_deep

    def end(self, _: str) -> None:
        if tag := self.opened.pop():
            self._close_flat()
            self.builder.end(tag)
        elif self.flat:
            self.builder.end(self.flat.pop())

    def data(self, text: str) -> None:
        self.builder.data(_xml(text))

    def close(self) -> Element:
        return self.builder.close()

    def _close_flat(self) -> None:
        while self.flat:
            self.builder.end(self.flat.pop())


def _xml(text: str | None) -> str:
    """The parser lets control characters in, but a tree takes none that is written to it."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text or "")


def _show(root: Element, css: str) -> None:
    rules = [(name, rule) for names, rule in _RULE.findall(_NOT_FOR_ALL.sub("", css)) for name in _CLASS.findall(names)]
    raised_classes = {name for name, rule in rules if _RAISED.search(rule)}
    hidden_classes = {name for name, rule in rules if _HIDDEN.search(rule)} | _FOR_SCREEN_READERS
    for element in root.xpath("//*[@hidden or @style or (@class and (self::span or self::p))]"):
        is_hidden = (
            element.get("hidden") not in (None, "until-found")
            or _HIDDEN.search(element.get("style", ""))
            or (element.tag in ("span", "p") and hidden_classes.intersection(element.get("class", "").split()))
        )
        # Some pages hide everything until a script has run.
        if is_hidden and element.tag not in ("html", "body") and not element.xpath(".//article|.//main|.//h1"):
            element.tag = "template"
    for element in root.xpath("//*[contains(@class, 'katex-html') or contains(@class, 'mw-editsection')]"):
        element.tag = "template"
    for element in root.xpath("//a[starts-with(@href, '#')][. = '#' or . = '¶']"):  # a heading's link to itself
        element.tag = "template"
    for element in root.xpath("//head//*[self::p or self::div]/ancestor::head"):  # its end tag is missing
        element.tag = "div"
    etree.strip_elements(root, *_UNSEEN, "title", with_tail=False)
    for element in list(root.iter("sup", "span", "a", "msup")):
        if element.tag == "msup":
            _raise(element[-1] if len(element) else element)
        elif (
            element.tag == "sup"
            or "noteref" in element.get("epub:type", "") + element.get("role", "")
            or _RAISED.search(element.get("style", ""))
            or (raised_classes and raised_classes.intersection(element.get("class", "").split()))
        ):
            _raise(element)


def _flatten_formulas(root: Element) -> None:
    for formula in list(root.iter("math")):
        for fraction in formula.iter("mfrac"):
            if len(fraction) == 2:
                fraction.text, fraction[0].tail, fraction[1].tail = "(", ")/(", ")"
        for radical in formula.iter("msqrt"):
            radical.text, radical.tail = "√(", ")"
        _flatten(formula, "".join(map(str.strip, formula.itertext())))


def _sign_notes(root: Element) -> None:
    for element in root.xpath("//*[@class or @role or @*[name() = 'epub:type']][not(self::a or self::span)]"):
        names = " ".join(filter(None, map(element.get, ("class", "role", "epub:type"))))
        if element.tag != "body" and not element.xpath("self::article|self::main|self::html"):
            if _REFERENCES.search(names):
                _sign(element, "reference")
            elif any(map(_NOTES.fullmatch, names.split())):
                _sign(element, "aside")


def _raise(element: Element) -> None:
    text = "".join(element.itertext()).replace(OPEN, "").replace(CLOSE, "")
    _flatten(element, OPEN + text + CLOSE)


def _flatten(element: Element, text: str) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = "span", _xml(text)


def _sign(element: Element, kind: Kind) -> None:
    for block in element.iter("p", "li", "div", "dd", "section"):
        sign(block, kind)


def sign(element: Element, kind: Kind) -> None:
    element.text = SIGNS[kind] + _xml(element.text)


def html_pieces(root: Element, kind: Kind = "paragraph") -> list[Piece]:
    walk = _Walk()
    walk.through(root, kind, 0)
    walk.end_piece(kind, 0)
    return walk.pieces


class _Walk:
    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self.texts: list[str] = []
        self.after_break = False

    def through(self, parent: Element, kind: Kind, level: int) -> None:
        self.add(parent.text)
        for element in parent:
            tag = element.tag
            if tag in ("br", "lb"):
                if self.after_break:  # two of them make a paragraph
                    self.end_piece(kind, level)
                self.texts.append(LINE_BREAK)
                self.after_break = True
            elif tag == "pre":
                self.end_piece(kind, level)
                self.pieces.append(Piece("aside", "".join(element.itertext()), verbatim=True))
            elif tag == "table":
                self.end_piece(kind, level)
                self.pieces += _table(element, kind)
            elif tag in _BLOCKS:
                self.end_piece(kind, level)
                inner = kind if kind == "aside" else _KINDS.get(tag, kind)
                depth = _LEVELS.get(element.get("rend") or tag, level)
                self.through(element, inner, depth)
                self.end_piece(inner, depth)
            elif isinstance(tag, str):
                self.through(element, kind, level)
            self.add(element.tail)

    def add(self, text: str | None) -> None:
        if text:
            self.texts.append(text)
            self.after_break = self.after_break and text.isspace()

    def end_piece(self, kind: Kind, level: int) -> None:
        if (text := "".join(self.texts)).strip():
            self.pieces.append(piece_of(kind, text, level))
        self.texts, self.after_break = [], False


def _table(table: Element, kind: Kind) -> Iterator[Piece]:
    rows = []
    for element in table.xpath("*[not(self::thead or self::tbody or self::tfoot)]|thead/*|tbody/*|tfoot/*"):
        if element.tag in ("tr", "row"):
            rows.append([html_pieces(cell, kind) for cell in element])
        else:
            yield from html_pieces(element, _KINDS.get(element.tag, kind))
    yield from table_pieces(rows)
