import pytest

from gistill import GistillError
from gistill.files.atomic import publishing, write_atomically


@pytest.mark.parametrize("name", ["a.txt/b.txt", "x" * 250], ids=["under a file", "no room for the partial name"])
def test_a_place_that_takes_no_file_is_one_line(tmp_path, name):
    (tmp_path / "a.txt").touch()
    with pytest.raises(GistillError, match="cannot write"):
        write_atomically(tmp_path / name, b"text")
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]


def test_a_folder_appears_whole_and_never_replaces_one_with_files(tmp_path):
    with publishing(tmp_path / "out", mode=0o700) as folder:
        (folder / "first").touch()
        assert not (tmp_path / "out").exists()
    with pytest.raises(OSError), publishing(tmp_path / "out") as folder:
        (folder / "second").touch()
    assert [path.name for path in sorted(tmp_path.rglob("*"))] == ["out", "first"]
