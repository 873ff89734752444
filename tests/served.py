"""A real `gistill serve`, on a free port."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import httpx


@dataclass
class Server:
    url: str
    pid: int
    client: httpx.Client


@contextmanager
def serving(*options):
    """It has to log nothing, and to stop on Ctrl-C."""
    command = [sys.executable, "-m", "gistill", "serve", "--port", "0", *options]
    # A shell's background job ignores Ctrl-C, and its children would too.
    listen = partial(signal.signal, signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=listen) as process:
        try:
            notice = process.stderr.readline()
            url = re.match(r"Serving on (http://127\.0\.0\.1:\d+)", notice)
            assert url, notice
            with httpx.Client(base_url=url[1], timeout=120, trust_env=False) as client:
                yield Server(url[1], process.pid, client)
        finally:
            process.send_signal(signal.SIGINT)
        assert process.stderr.read().strip() == ""
