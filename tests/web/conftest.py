import pytest
from served import serving


@pytest.fixture(scope="session")
def server():
    """With the bundled models, and a limit of 3 MB."""
    with serving("--max-megabytes", "3", "--allow-host", "Proxy.example") as started:
        yield started
