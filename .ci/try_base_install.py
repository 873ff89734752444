"""Use the installed command as a new user would. Run it with the Python of an environment that has only the wheel."""

import json
import shutil
import subprocess
import sys
import tempfile
import textwrap
from importlib.util import find_spec
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"


def pdf_of(text: str) -> bytes:
    """One page of Helvetica."""
    lines = (line.encode("cp1252").hex() for paragraph in text.splitlines() for line in textwrap.wrap(paragraph, 100))
    page = "BT /F 10 Tf 13 TL 50 800 Td " + " ".join(f"<{line}> '" for line in lines) + " ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        f"<</Length {len(page)}>>\nstream\n{page}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    body, table = "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{body}{table}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n".encode()


def gistill(folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    command = [Path(sys.executable).with_name("gistill"), *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


def succeeds(folder: Path, *arguments: str) -> str:
    ran = gistill(folder, *arguments)
    assert ran.returncode == 0, f"gistill {' '.join(arguments)}\n{ran.stderr}"
    return ran.stdout


def main(folder: Path) -> None:
    assert not any(map(find_spec, ("torch", "numba", "accelerate", "tensorboard"))), "an extra has been installed"
    shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
    english, chinese = ((folder / name).read_text(encoding="utf-8") for name in ("article.txt", "article-zh.txt"))
    (folder / "article.pdf").write_bytes(pdf_of(english))
    (folder / "pairs.jsonl").write_text(json.dumps({"document": english, "summary": english[:200]}))

    for name, source in {"article.txt": english, "article.pdf": english, "article-zh.txt": chinese}.items():
        summary = succeeds(folder, "summarize", name)
        print(f"{name}:\n{summary}")
        assert 5 < len(summary) < len(source)
        units = summary.split() if source is english else summary.strip()  # words, or characters
        assert sum(unit in source for unit in units) > 0.8 * len(units)
    assert succeeds(folder, "summarize", "article.txt", "--plain").strip()
    assert "summarize" in succeeds(folder, "--help")
    assert "lead" in succeeds(folder, "evaluate", "pairs.jsonl", "--model", "en")
    succeeds(folder, "explain", "article.txt", "--output", "page.html")
    assert "pip install '.[train]'" in gistill(folder, "train", "pairs.jsonl", "--out", "run").stderr


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
