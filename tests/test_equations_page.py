"""docs/equations.md leaves out no equation, and names only what exists."""

import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

TESTS = Path(__file__).parent


@pytest.mark.parametrize(("paper", "equations"), [("GIGN", 16), ("MLS", 22)])
def test_every_equation_has_a_function_and_a_test(paper, equations):
    page = (TESTS.parent / "docs/equations.md").read_text(encoding="utf-8")
    section = page.partition(f"\n## {paper}\n")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| ([\d, ]+) \| .+ \| `(.+)` \| `(.+)` \|$", section, re.MULTILINE)
    sources = "\n".join(path.read_text(encoding="utf-8") for path in TESTS.rglob("test_*.py"))

    assert [int(number) for numbers, _, _ in rows for number in numbers.split(",")] == [*range(1, equations + 1)]
    for _, functions, tests in rows:
        assert all(callable(resolve_name(f"gistill.{name}")) for name in functions.split("`, `"))
        assert [name for name in tests.split("`, `") if f"\ndef {name}(" not in sources] == []
