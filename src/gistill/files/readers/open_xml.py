"""Restyling a .docx or .pptx file for the library, and checking that all of it is there."""

import re
from typing import Any

from lxml import etree

from gistill.errors import GistillError
from gistill.files.readers.archives import Archive, linked
from gistill.files.readers.pieces import SIGNS
from gistill.files.readers.raised import CLOSE, LEAST_RISE, OPEN
from gistill.files.readers.symbols import in_symbol_font
from gistill.text.blocks import Kind

_OFF = ("0", "false", "off")
_WITH_TEXT = ("officeDocument", "slide", "notesSlide", "footnotes", "endnotes", "styles")
_STYLES: dict[Kind, re.Pattern[str]] = {
    "aside": re.compile(r"caption|toc \d|table of figures|index \d|source code|html preformatted"),
    "reference": re.compile(r"(endnote )?bibliography"),
    "heading": re.compile("title"),
}


def restyled(archive: Archive) -> bytes:
    parts = {name: archive.xml(name) for name in _parts_with_text(archive)}
    styles = [style for root in parts.values() if root.tag.endswith("}styles") for style in root.iter("{*}style")]
    for root in parts.values():
        for formula in list(root.iter("{*}oMath")):
            _write_out(formula, root)
        if "wordprocessingml" in root.tag:
            w = root.tag[: root.tag.index("}") + 1]  # Strict files have a namespace of their own
            for change in (_restyle_runs, _accept_changes, _spell_out, _move_text_boxes):
                change(root, w)
            _sign_paragraphs(root, w, styles)
        else:
            _restyle_slide(root)
    for name, root in parts.items():
        if root.tag.endswith("}presentation"):
            _drop_hidden_slides(root, {key: parts.get(part) for key, _, part in _links(archive, name)})
    return archive.repacked({name: etree.tostring(root, encoding="utf-8") for name, root in parts.items()})


def _parts_with_text(archive: Archive) -> list[str]:
    parts, seen = [""], set()
    for part in parts:
        for _, kind, name in _links(archive, part):
            if kind == "aFChunk":
                raise GistillError(
                    f"{archive.path}: a part of it is another file, set inside it. Open it in Word and save it again."
                )
            if kind in _WITH_TEXT and name not in seen:
                seen.add(name)
                parts.append(name)
    return parts[1:]


def _links(archive: Archive, part: str) -> list[tuple[str, str, str]]:
    """The id, kind and target of each."""
    folder, slash, file = part.rpartition("/")
    name = f"{folder}{slash}_rels/{file}.rels"
    if part and name not in archive.names:
        return []
    return [
        (link.get("Id"), link.get("Type").rpartition("/")[2], linked(part, link.get("Target")))
        for link in archive.xml(name).iter("{*}Relationship")
        if link.get("TargetMode") != "External"
    ]


def _restyle_runs(root: Any, w: str) -> None:
    etree.strip_elements(root, f"{w}i", f"{w}iCs")
    for strike in list(root.iter(f"{w}strike", f"{w}dstrike")):
        if strike.get(f"{w}val") in _OFF:
            strike.getparent().remove(strike)
    for hidden in list(root.iter(f"{w}vanish")):
        properties = hidden.getparent()
        if properties.getparent().tag == f"{w}r" and hidden.get(f"{w}val") not in _OFF:
            _remove(properties.getparent())  # with any footnote or text box in it
        elif properties.find(f"{w}strike") is None:
            hidden.tag = f"{w}strike"
    for prompt in list(root.iter(f"{w}showingPlcHdr")):  # "Click or tap here to enter text."
        for run in prompt.getparent().getparent().findall(f"{w}sdtContent//{w}r") * (prompt.get(f"{w}val") not in _OFF):
            _remove(run)
    for position in root.iter(f"{w}position"):
        if (rise := position.get(f"{w}val", "")).isdecimal() and int(rise) >= LEAST_RISE:
            position.tag = f"{w}vertAlign"
            position.set(f"{w}val", "superscript")
    for position in root.iter(f"{w}vertAlign"):
        position.tag = f"{w}i"
        position.set(f"{w}val", str(int(position.get(f"{w}val") == "superscript")))


def _accept_changes(root: Any, w: str) -> None:
    """The library accepts those to words, but not those to rows and paragraph marks."""
    for mark in list(root.iter(f"{w}del", f"{w}moveFrom")):
        owner = mark.getparent()
        if owner.tag == f"{w}trPr":
            _remove(owner.getparent())
        elif owner.tag == f"{w}rPr" and owner.getparent().tag == f"{w}pPr":
            _join_next(owner.getparent().getparent(), w)


def _spell_out(root: Any, w: str) -> None:
    """The library drops these, so that "3-5" would become 35, and knows no fonts."""
    for text in root.iterfind(f".//{w}r/{w}rPr/{w}rFonts[@{w}ascii='Symbol']/../../{w}t"):
        text.text = in_symbol_font(text.text or "")
    for ruby in list(root.iter(f"{w}ruby")):  # characters with their reading above them
        ruby.tag, ruby.text = f"{w}t", "".join(text.text or "" for text in ruby.iterfind(f"{w}rubyBase//{w}t"))
        del ruby[:]
    for element in root.iter(f"{w}noBreakHyphen", f"{w}sym"):
        if element.tag == f"{w}noBreakHyphen":
            element.tag, element.text = f"{w}t", "-"
        elif element.get(f"{w}font") == "Symbol":
            element.tag, element.text = f"{w}t", in_symbol_font(chr(int(element.get(f"{w}char", "20"), 16)))


def _move_text_boxes(root: Any, w: str) -> None:
    """From the middle of the sentence that they are anchored in, to its paragraph's end."""
    for box in list(root.iter(f"{w}txbxContent")):
        if (run := next(box.iterancestors(f"{w}r"), None)) is not None and run.find(f"{w}t") is None:
            next(run.iterancestors(f"{w}p"), run.getparent()).append(run)


def _sign_paragraphs(root: Any, w: str, styles: list[Any]) -> None:
    signs = {
        style.get(f"{w}styleId"): SIGNS[kind]
        for style in styles
        for name in style.iter(f"{w}name")
        for kind, names in _STYLES.items()
        if names.fullmatch(name.get(f"{w}val", "").lower())
    }
    for style in list(root.iter(f"{w}pStyle")):
        if (sign := signs.get(style.get(f"{w}val"))) and (properties := style.getparent()).getparent().tag == f"{w}p":
            properties.addnext(_run(w, sign))


def _join_next(paragraph: Any, w: str) -> None:
    """Its mark is deleted, so its words run on into the next paragraph."""
    following = next(paragraph.itersiblings(f"{w}p", f"{w}tbl"), None)
    if paragraph.tag == f"{w}p" and following is not None and following.tag == f"{w}p":
        at = int(len(following) > 0 and following[0].tag == f"{w}pPr")
        following[at:at] = [child for child in paragraph if child.tag != f"{w}pPr"]
        _remove(paragraph)


def _restyle_slide(root: Any) -> None:
    for shape in list(root.iter("{*}cNvPr")):
        if shape.get("hidden", "0") not in _OFF:
            _remove(shape.getparent().getparent())
    for properties in root.iter("{*}rPr", "{*}defRPr"):
        properties.set("i", str(int(properties.get("baseline", "0")[:1] not in "0-")))


def _drop_hidden_slides(presentation: Any, slides: dict[str, Any]) -> None:
    for entry in list(presentation.iterfind("{*}sldIdLst/{*}sldId")):
        key = next(value for name, value in entry.items() if name.endswith("}id"))
        if slides[key].get("show") in _OFF:
            _remove(entry)


def _write_out(formula: Any, root: Any) -> None:
    """As plain text, where the library would give LaTeX."""
    if "wordprocessingml" in root.tag:
        holder = formula.getparent()
        run = _run(root.tag[: root.tag.index("}") + 1], _linear(formula))
        (holder if holder.tag.endswith("}oMathPara") else formula).addprevious(run)
        _remove(formula)


def _linear(element: Any) -> str:
    name = etree.QName(element).localname
    if name == "t":
        return element.text or ""
    if name.endswith("Pr") or name == "del":
        return ""
    parts = [text for child in element.iterchildren("*") if (text := _linear(child))]
    grouped = [text if text.isalnum() else f"({text})" for text in parts]
    match name:
        case "f":
            return "/".join(grouped)
        case "sup" if parts:
            return OPEN + "".join(parts).replace(OPEN, "^").replace(CLOSE, "") + CLOSE
        case "rad":
            return "".join(grouped[:-1]) + "√" + "".join(grouped[-1:])
        case "d":
            return _sign(element, "begChr", "(") + ", ".join(parts) + _sign(element, "endChr", ")")
        case "nary":
            return _sign(element, "chr", "∫") + " ".join(parts)
        case "func" | "eqArr" | "m" | "mr":
            return " ".join(parts)
    return "".join(parts)


def _sign(element: Any, name: str, usual: str) -> str:
    given = element.find(f"*/{{*}}{name}")
    return usual if given is None else "".join(given.values())


def _run(w: str, text: str) -> Any:
    run = etree.Element(f"{w}r")
    etree.SubElement(run, f"{w}t").text = text
    return run


def _remove(element: Any) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)
