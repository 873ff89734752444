"""Synthetic rating studies. Every score here is computed from a text, and none is anyone's judgment."""

import csv
import re
from pathlib import Path

import openpyxl

from gistill.evaluation.rating import write_sheets

HEADINGS = ["Item", "Document", "Part", "Text", "Relevance", "Non-redundancy", "Readability"]


def pairs(count):
    return [(f"Crate {n} left the café; it weighed 3,5 kg.\n货箱已发出。", f"Crate {n} left.") for n in range(count)]


def study(folder, documents=4, raters=2, **options):
    systems = {
        "system-good": [f"Crate {n} is gone, grade 4." for n in range(documents)],
        "system-poor": [f"Crate {n} crate {n}, grade 2." for n in range(documents)],
    }
    return write_sheets(pairs(documents), folder, predictions=systems, raters=raters, documents=documents, **options)


def table(sheet):
    """The tab of ratings, as a reader other than Gistill's sees it."""
    rows = openpyxl.load_workbook(sheet).worksheets[1].iter_rows(values_only=True)
    return [["" if cell is None else cell for cell in row] for row in rows]


def by_grade(text):
    grade = int(re.search(r"grade (\d)", text)[1])
    return [grade, grade + 1, grade - 1]


def filled(sheet, judge=by_grade):
    header, *rows = table(sheet)
    return [header, *([*row[:4], *judge(row[3])] if row[0] else row for row in rows)]


def fill_in_place(sheet, judge=by_grade):
    book = openpyxl.load_workbook(sheet)
    for row in book.worksheets[1].iter_rows(min_row=2):
        for cell, score in zip(row[4:], judge(row[3].value) if row[0].value else (), strict=False):
            cell.value = score
    book.save(sheet)


def save_tabs(path, tabs):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in tabs.items():
        tab = book.create_sheet(name)
        for row in rows:
            tab.append([None if cell == "" else cell for cell in row])
    book.save(path)
    return Path(path)


def save(path, rows, encoding="utf-8", **dialect):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".xlsx":
        return save_tabs(path, {"Sheet": rows})
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path
