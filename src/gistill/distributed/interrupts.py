"""Stopping between two steps or batches."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def stop_requests(second_acts: bool = True) -> Iterator[threading.Event]:
    """Let Ctrl-C or a polite kill wait for the end of the step. A second one acts at once, if it is to.

    A rank may get one request twice, from a scheduler and from torchrun, which itself kills a rank that lingers.
    """
    stop = threading.Event()
    on_main_thread = threading.current_thread() is threading.main_thread()
    previous = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM) if on_main_thread}

    def restore() -> None:
        for number, handler in previous.items():
            signal.signal(number, handler)

    def request(*_: object) -> None:
        stop.set()
        if second_acts:
            restore()

    for number in previous:
        signal.signal(number, request)
    try:
        yield stop
    finally:
        restore()
