import pytest

from gistill import GistillError
from gistill.files.atomic import write_atomically


@pytest.mark.parametrize("name", ["a.txt/b.txt", "x" * 250], ids=["under a file", "no room for the partial name"])
def test_a_place_that_takes_no_file_is_one_line(tmp_path, name):
    (tmp_path / "a.txt").touch()
    with pytest.raises(GistillError, match="cannot write"):
        write_atomically(tmp_path / name, b"text")
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]
