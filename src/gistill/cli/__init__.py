"""The `gistill` command: arguments and printing. Each command imports what it needs only when it runs."""

import atexit
import gc
import io
import os
import sys
from contextlib import suppress

from gistill.errors import GistillError
from gistill.text.terminal import printable

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def tune_process(command: str) -> None:
    """What only the owner of a process may choose. It has to come before NumPy and torch are imported."""
    # Huge pages for large tensors spare a CPU many page faults. PyTorch reads this once, and only on Linux.
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
    if command == "summarize":  # NumPy would start a thread for each core, and give them no work
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if command == "train" and sys.platform == "linux":
        _keep_freed_memory()
    # Imports make many lasting objects, which Python would search for garbage again and again, and at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def _keep_freed_memory() -> None:
    """glibc returns each large tensor to the system, which then has to map and clear it again for the next step."""
    import ctypes

    with suppress(AttributeError):  # another C library
        for option in (_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD):
            ctypes.CDLL(None).mallopt(option, 1 << 30)


def run_command() -> None:
    """Ends in `SystemExit`, or in the user's mistake."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # whatever the locale
    command, arguments = sys.argv[1:2], sys.argv[2:]
    # Typer takes longer to start than an article takes to summarize, and names of files need no parser.
    # On Windows they do: there it expands their wildcards.
    if command == ["summarize"] and os.name != "nt" and not any(word.startswith("-") for word in arguments):
        from gistill.bulk import Request
        from gistill.cli.bulk import carry_out

        carry_out(Request(arguments))
    from gistill.cli.application import COMMANDS, application

    application([name for name in command if name in COMMANDS] or COMMANDS)(prog_name="gistill")


def report(error: GistillError) -> None:
    print(f"error: {printable(str(error))}", file=sys.stderr)


def main() -> None:
    tune_process("".join(sys.argv[1:2]))
    try:
        run_command()
    except GistillError as error:
        report(error)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
