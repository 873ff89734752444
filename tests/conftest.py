import os
from pathlib import Path

import pytest
from hypothesis import settings

# Each worker has one core, and torch's waiting threads would spin on the others.
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora that docs/measurements.md describes. Tests that need it skip without it."""
    folder = Path(os.environ.get("GISTILL_DATA", "data"))
    if not folder.is_dir():
        pytest.skip("set GISTILL_DATA to the folder of corpora")
    return folder


@pytest.fixture(scope="session", autouse=True)
def private_corpus_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GISTILL_CORPUS_CACHE", str(tmp_path_factory.mktemp("corpora")))
        yield


@pytest.fixture(scope="session")
def shared_chromium():
    from browser import chromium  # Only the tests of the pages need Selenium.

    with chromium() as started:
        yield started


@pytest.fixture
def browser(shared_chromium):
    shared_chromium.get_log("browser")  # Reading the log drops an earlier test's complaints.
    shared_chromium.set_window_size(1200, 900)
    return shared_chromium
