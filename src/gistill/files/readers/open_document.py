"""Restyling an OpenDocument text or presentation for the library."""

import re
from typing import Any

from lxml import etree

from gistill.errors import GistillError
from gistill.files.readers.archives import Archive
from gistill.files.readers.pieces import SIGNS
from gistill.text.blocks import Kind

_TEXT, _STYLE, _FO, _SLIDES, _DRAW = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("text", "style", "xsl-fo-compatible", "presentation", "drawing")
)
_STYLES: dict[Kind, re.Pattern[str]] = {
    "aside": re.compile(r"[Cc]aption|Figure|Illustration|Contents_20_\d+"),
    "reference": re.compile(r"Bibliography(_20_1)?"),
    "heading": re.compile("Title"),
}


def restyled(archive: Archive) -> bytes:
    manifest = "META-INF/manifest.xml"
    if manifest in archive.names and b"encryption-data" in archive.read(manifest):
        raise GistillError(f"{archive.path}: it is locked with a password. Save a copy without one.")
    parts = {name: archive.xml(name) for name in ("content.xml", "styles.xml") if name in archive.names}
    for root in parts.values():
        for properties in root.iter(f"{_STYLE}text-properties"):
            _restyle(properties)
    content = parts["content.xml"]
    styles = {style.get(f"{_STYLE}name"): style for style in content.iter(f"{_STYLE}style")}
    for element in list(content.iter(f"{_TEXT}section", f"{_DRAW}page", f"{_TEXT}hidden-paragraph")):
        style = styles.get(element.get(f"{_DRAW}style-name"), ())
        if element.get(f"{_TEXT}is-hidden") == "true" and element.tag == f"{_TEXT}hidden-paragraph":
            next(element.iterancestors(f"{_TEXT}p", f"{_TEXT}h"), element).tag = "hidden"
        elif element.get(f"{_TEXT}display") == "none" or any(
            properties.get(f"{_SLIDES}visibility") == "hidden" for properties in style
        ):
            element.tag = "hidden"
    etree.strip_elements(content, "{*}annotation", "{*}tracked-changes", with_tail=False)
    etree.strip_elements(content, "hidden", f"{_TEXT}hidden-text", f"{_TEXT}page-number", with_tail=False)
    for paragraph in content.iter(f"{_TEXT}p"):
        name = paragraph.get(f"{_TEXT}style-name", "")
        name = styles[name].get(f"{_STYLE}parent-style-name", "") if name in styles else name
        for kind, names in _STYLES.items():
            if names.fullmatch(name):
                paragraph.text = SIGNS[kind] + (paragraph.text or "")
    return archive.repacked({name: etree.tostring(root, encoding="utf-8") for name, root in parts.items()})


def _restyle(properties: Any) -> None:
    for name in (f"{_FO}font-style", f"{_STYLE}font-style-asian", f"{_STYLE}font-style-complex"):
        properties.attrib.pop(name, None)
    if position := properties.get(f"{_STYLE}text-position"):
        properties.set(f"{_FO}font-style", "italic" if re.match("super|[1-9]", position) else "normal")
    if properties.get(f"{_TEXT}display") == "none":
        properties.set(f"{_STYLE}text-line-through-style", "solid")
