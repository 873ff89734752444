import re
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
from command_line import COMMAND
from explained import summarizer


@dataclass
class Server:
    url: str
    models: Path
    client: httpx.Client


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A real `gistill serve` with two tiny models and a limit of 3 MB."""
    models = tmp_path_factory.mktemp("models")
    summarizer().writer_for("Latin").model.save(models / "latin")
    summarizer("mls", script="Chinese").writer_for("Chinese").model.save(models / "chinese")
    options = ["--port", "0", "--max-megabytes", "3", "--allow-host", "Proxy.example"]
    command = [*COMMAND, "serve", "--model", models / "latin", "--model", models / "chinese", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            notice = process.stderr.readline()
            url = re.match(r"Serving on (http://127\.0\.0\.1:\d+)", notice)
            assert url, notice
            with httpx.Client(base_url=url[1], timeout=120, trust_env=False) as client:
                yield Server(url[1], models, client)
        finally:
            process.send_signal(signal.SIGINT)
        assert process.stderr.read().strip() == ""
