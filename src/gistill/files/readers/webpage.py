"""The article of a web page, without what surrounds it."""

import warnings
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
    for element in root.iter("br"):
        if (following := element.getnext()) is not None and following.tag == "br" and not (element.tail or "").strip():
            element.tail = _PARAGRAPH_END
    article = trafilatura.bare_extraction(root, include_comments=False)
    pieces = html_pieces(article.body) if article and not isinstance(article, dict) else []
    pieces = [piece._replace(text=text) for piece in pieces for text in piece.text.split(_PARAGRAPH_END)]
    return [listings.get(piece.text.strip(), piece) for piece in pieces] if listings else pieces


def _is_prose(listing: str) -> bool:
    """Old pages, standards and archives of mail set their whole text as a listing."""
    paragraphs = [paragraph.strip() for paragraph in listing.split("\n\n")]
    finished = sum(len(text) for text in paragraphs if is_finished(text) and text.count(" ") > 8)
    return finished > len(listing) / 2 and sum(map(listing.count, "{}=")) < len(listing) / 200
