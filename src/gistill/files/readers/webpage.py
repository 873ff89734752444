"""The article of a web page, without what surrounds it."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable
from copy import deepcopy
from itertools import filterfalse
from pathlib import Path

from gistill.files.disk import read_bytes
from gistill.files.limits import check_document_size
from gistill.files.readers.markup import Element, decode_html, html_pieces, parse_html, sign
from gistill.files.readers.pieces import Piece, clean, document_of
from gistill.files.records import Document
from gistill.text.wrapping import is_finished

with warnings.catch_warnings():  # about proxies for its downloader, which we do not use
    warnings.filterwarnings("ignore", "SOCKS support")
    import trafilatura

_PARAGRAPH_END = "⸒"
_INLINE = ("span", "a", "time", "label", "output", "button")
_LONGEST_PHRASE = 60  # characters; a longer element in a sentence may be a box that pops up
_BOXES = ("", "comments", "responses", "related", "newsletter", "subscribe")
_OPENING = 50  # letters, by which a paragraph is known again


def read(path: Path) -> Document:
    root = parse_html(decode_html(read_bytes(path), path), path)
    check_document_size(sum(map(len, root.text_content().split())), path)  # finding the article takes far longer
    return document_of(path, article_pieces(root))


def article_pieces(root: Element) -> list[Piece]:
    # The library flattens these or drops them, so they go through it as signed paragraphs.
    listings = {}
    for element in root.xpath("//pre[not(ancestor::pre)]"):
        listing = Piece("aside", "".join(element.xpath(".//text()[not(ancestor::button)]")), verbatim=True)
        if _is_prose(listing.text):
            listing = listing._replace(kind="paragraph")
        element.clear(keep_tail=True)
        element.tag, element.text = "p", " ".join(clean(listing).split())
        listings[element.text] = listing
    for element in root.xpath("//figcaption|//caption"):
        holder = next(element.iterancestors("figure", "table"), None)
        if holder is not None:
            holder.addprevious(caption := root.makeelement("p"))
            caption.text = " ".join(element.text_content().split())
            sign(caption, "aside")
            element.clear(keep_tail=True)
    for element in root.xpath("//code|//kbd|//samp|//tt"):
        element.tag = "span"
    # It also drops words from the middle of a sentence for their tag or class, such as <time> or "author".
    for sentence in root.xpath("//*[self::p or self::li][text()[string-length(normalize-space()) > 3]]"):
        for element in sentence.iterchildren():
            if len(element.text_content()) <= _LONGEST_PHRASE:
                for inner in list(element.iter(_INLINE)):
                    inner.tag = "a" if inner.tag == "a" else "span"
                    _unname(inner)
    for element in root.iter("br"):
        if (following := element.getnext()) is not None and following.tag == "br" and not (element.tail or "").strip():
            element.tail = _PARAGRAPH_END
    pieces = _extracted(root)
    if (whole := _whole_article(root, pieces)) is not None:
        pieces = max(pieces, _extracted(whole), key=lambda found: len(_squeezed(piece.text for piece in found)))
    pieces = [piece._replace(text=text) for piece in pieces for text in piece.text.split(_PARAGRAPH_END)]
    return [listings.get(piece.text.strip(), piece) for piece in pieces] if listings else pieces


def _extracted(root: Element) -> list[Piece]:
    article = trafilatura.bare_extraction(deepcopy(root), include_comments=False)
    return html_pieces(article.body) if article and not isinstance(article, dict) else []


def _whole_article(root: Element, found: list[Piece]) -> Element | None:
    """A page of the article alone, if the library has left out paragraphs that are set just like those that it took.

    It stops at the first of an article's parts, and takes a section such as "related-work" for a box of links.
    """
    taken = {_squeezed([piece.text])[:_OPENING] for piece in found}
    alike: defaultdict[object, dict[Element, bool]] = defaultdict(dict)
    for paragraph in root.iter("p"):
        if len(text := _squeezed(paragraph.itertext())) >= _OPENING:
            alike[_setting_of(paragraph)][paragraph] = text[:_OPENING] in taken
    paragraphs = max(alike.values(), key=lambda each: sum(each.values()), default={})
    if all(paragraphs.values()) or not any(paragraphs.values()):
        return None
    wanted = {*paragraphs, *(paragraph for each in alike.values() for paragraph in each if each[paragraph])}
    holders = Counter(holder for paragraph in wanted for holder in paragraph.iterancestors())
    article = next(holder for holder, count in holders.items() if count == len(wanted))
    for holder in holders:
        _unname(holder)
        holder.tag = "div" if holder.tag in ("article", "main", "section", "body") else holder.tag
    page = root.makeelement("html")
    page.append(body := root.makeelement("body"))
    body.append(article)
    article.tag = "article"
    return page


def _setting_of(paragraph: Element) -> frozenset[tuple[str, ...]]:
    """The same in any section of a document, at any depth."""
    holders = filterfalse(_is_named_after_its_heading, (paragraph, *paragraph.iterancestors()))
    return frozenset((each.tag, re.sub(r"\d", "", each.get("class", "") + each.get("id", ""))) for each in holders)


def _is_named_after_its_heading(element: Element) -> bool:
    name = _squeezed([element.get("id", "")]).lower()
    headings = (each for each in element[:3] if each.tag in ("h1", "h2", "h3", "h4", "h5", "h6"))
    return name not in _BOXES and any(name in _squeezed(heading.itertext()).lower() for heading in headings)


def _squeezed(texts: Iterable[str]) -> str:
    return re.sub(r"[\W_]", "", "".join(texts))


def _unname(element: Element) -> None:
    for name in {"class", "id", "itemprop", "role"}.intersection(element.keys()):
        del element.attrib[name]


def _is_prose(listing: str) -> bool:
    """Old pages, standards and archives of mail set their whole text as a listing."""
    paragraphs = [paragraph.strip() for paragraph in listing.split("\n\n")]
    finished = sum(len(text) for text in paragraphs if is_finished(text) and text.count(" ") > 8)
    return finished > len(listing) / 2 and sum(map(listing.count, "{}=")) < len(listing) / 200
