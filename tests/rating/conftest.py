import pytest


@pytest.fixture(autouse=True)
def short_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def few_resamples(request, monkeypatch):
    """Resampling is most of the time that a tiny study takes, and only one module tests it."""
    if request.path.name != "test_statistics.py":
        monkeypatch.setattr("gistill.metric.bootstrap.RESAMPLES", 10)
        monkeypatch.setattr("gistill.evaluation.rating.agreement.RESAMPLES", 10)
