"""Running `gistill` as a user does: in this process where that will do, since a new one pays for importing torch."""

import io
import json
import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pytest
import tiny

from gistill.cli import main

COMMAND = [sys.executable, "-m", "gistill"]


@dataclass
class Ran:
    code: int
    out: str
    err: list[str]

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


def gistill(*arguments, stdin=b"", terminals=()):
    """`terminals` names the standard streams that claim to be one."""
    streams = {"stdin": io.BytesIO(stdin), "stdout": io.BytesIO(), "stderr": io.BytesIO()}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", ["gistill", *map(str, arguments)])
        for name, stream in streams.items():
            stream.isatty = lambda name=name: name in terminals
            patch.setattr(sys, name, io.TextIOWrapper(stream, "ascii", write_through=True))
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = (streams[name].getvalue().decode() for name in ("stdout", "stderr"))
    return Ran(stop.value.code, out, err.splitlines())


def start(*arguments, command=COMMAND):
    """Its pipes are so small that it cannot get far ahead of their reader."""
    pipe = subprocess.PIPE
    # A shell's background job ignores Ctrl-C, and its children would too.
    listen = partial(signal.signal, signal.SIGINT, signal.default_int_handler) if os.name == "posix" else None
    command = [*command, *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=pipe, stderr=pipe, bufsize=0, pipesize=4096, preexec_fn=listen, process_group=0
    )


def tiny_model(folder, size="small"):
    tiny.model("gign", size).save(folder)
    return folder


def sentence(number):
    """Any model returns one short sentence as it is."""
    return f"Meeting {number} moved to Friday."


def write_rows(name, rows):
    """JSON Lines; a string stands for a broken line."""
    lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
    Path(name).write_text("".join(f"{line}\n" for line in lines))
    return name
