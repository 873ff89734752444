"""Small files in the formats that people bring, and ways to look at what is read from them."""

import io
import zipfile

from gistill.files import read_documents

STORY = [
    "The town council voted on Friday to build a second bridge over the river, after ten years of debate.",
    "Work starts in May and will take two years, the mayor said. The old ferry keeps running until then.",
    "Shop owners on the east bank like the plan, though some fear that the noise will keep visitors away.",
]


def read(*inputs, **options):
    return list(read_documents(inputs, **options))


def text_of(path):
    (document,) = read(path)
    assert document.error is None
    return document.text


def error_of(path):
    (document,) = read(path)
    assert document.text == ""
    assert "\n" not in document.error
    return document.error


def blocks_of(path):
    """Each block's kind, with a heading's level, and its text."""
    (document,) = read(path)
    assert document.error is None
    texts = [document.text[block.start : block.end] for block in document.blocks]
    assert "\n\n".join(texts) == document.text
    return [(f"{block.kind}{block.level or ''}", text) for block, text in zip(document.blocks, texts, strict=True)]


def zipped(parts):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return packed.getvalue()


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pdf(*pages, turn=0, spelling=None):
    """Pages of (height on the page, size of type, text), perhaps with a distance from the left and a font; or of ink.

    `turn` is the page's rotation, and `spelling` says what some ASCII characters stand for.
    """
    pairs = [f"<{ord(code):02x}> <{text.encode('utf-16-be').hex()}>" for code, text in (spelling or {}).items()]
    table = f"1 begincodespacerange <00> <ff> endcodespacerange {len(pairs)} beginbfchar {' '.join(pairs)} endbfchar"
    font = "<</Type/Font/Subtype/Type1/BaseFont/{}" + "/ToUnicode 3 0 R" * bool(pairs) + ">>"
    fonts = "".join(f"/{name}{font.format(name)}" for name in ("Helvetica", "Helvetica-Bold", "Courier"))
    turning = {0: "", 90: "0 1 -1 0 792 0 cm", 180: "-1 0 0 -1 792 792 cm", 270: "0 -1 1 0 0 792 cm"}[turn]
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", _stream(table)]
    for lines in pages:
        objects.append(_stream(lines if isinstance(lines, str) else "\n".join([turning, *map(_ink, lines)])))
        objects.append(f"<</Type/Page/Parent 2 0 R/Resources<</Font<<{fonts}>>>>/Contents {len(objects)} 0 R>>")
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects[1] = f"<</Type/Pages/MediaBox[0 0 792 792]/Rotate {turn}/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def _stream(content):
    return f"<</Length {len(content)}>>\nstream\n{content}\nendstream"


def _ink(line):
    """Text between carets is raised and small."""
    y, size, text, x, font = (*line, *(72, "Helvetica")[len(line) - 3 :])
    shown = (
        f"/{font} {size * (0.65 if at % 2 else 1)} Tf {size * 0.35 * (at % 2)} Ts <{part.encode().hex()}> Tj"
        for at, part in enumerate(text.split("^"))
    )
    return f"BT {x} {y} Td {' '.join(shown)} ET"
