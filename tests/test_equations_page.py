"""docs/papers.md leaves out no equation, and names only what exists."""

import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

TESTS = Path(__file__).parent
PAGE = (TESTS.parent / "docs/papers.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(("paper", "equations"), [("GIGN", 16), ("MLS", 22)])
def test_every_equation_has_a_function(paper, equations):
    section = PAGE.partition(f"\n### {paper}\n")[2].partition("\n#")[0]
    rows = re.findall(r"^\| ([\d, ]+) \| [^|]+ \| `([^|]+)` \|", section, re.MULTILINE)

    assert sorted(int(number) for numbers, _ in rows for number in numbers.split(",")) == [*range(1, equations + 1)]
    for _, functions in rows:
        assert all(callable(resolve_name(f"gistill.{name}")) for name in functions.split("`, `"))


def test_the_tests_that_it_names_exist():
    sources = "\n".join(path.read_text(encoding="utf-8") for path in TESTS.rglob("test_*.py"))
    names = re.findall(r"`(test_\w+)`", PAGE)

    assert names
    assert [name for name in names if f"\ndef {name}(" not in sources] == []
