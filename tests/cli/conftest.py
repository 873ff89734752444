import pytest
from command_line import gistill, tiny_model


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    return tiny_model(tmp_path_factory.mktemp("model"))


@pytest.fixture
def summarize(model, tmp_path, monkeypatch):
    """The command with a tiny model, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, **streams: gistill("summarize", "--model", model, *arguments, **streams)
