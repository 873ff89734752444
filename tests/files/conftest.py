import bz2
import gzip
import lzma
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import pytest


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file, compressed if its name says so, under a relative path that keeps messages short."""
    monkeypatch.chdir(tmp_path)

    def write(name, content, encoding="utf-8"):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        compress = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}.get(path.suffix, bytes)
        path.write_bytes(compress(content.encode(encoding) if isinstance(content, str) else content))
        return path

    return write


@pytest.fixture
def write_excel(write):
    """Write the smallest workbook that holds these sheets, each a list of rows."""

    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    def write_excel(name, *sheets):
        numbers = range(1, len(sheets) + 1)
        kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        listed = "".join(f'<sheet name="S{n}" sheetId="{n}" r:id="r{n}"/>' for n in numbers)
        links = "".join(
            f'<Relationship Id="r{n}" Type="{kinds}/worksheet" Target="worksheets/{n}.xml"/>' for n in numbers
        )
        main = f'<Relationship Id="r" Type="{kinds}/officeDocument" Target="xl/workbook.xml"/>'
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as book:
            book.writestr("_rels/.rels", f"<Relationships>{main}</Relationships>")
            book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{kinds}"><sheets>{listed}</sheets></workbook>')
            book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
            for number, sheet in enumerate(sheets, 1):
                rows = "".join(f'<row r="{n}">{"".join(map(cell, row))}</row>' for n, row in enumerate(sheet, 1))
                book.writestr(f"xl/worksheets/{number}.xml", f"<worksheet><sheetData>{rows}</sheetData></worksheet>")
        return Path(name)

    return write_excel
