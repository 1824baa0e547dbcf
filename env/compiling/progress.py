"""Tells the user why a first run takes time."""

import contextlib
import sys
import threading
from collections.abc import Iterator

_NOTICE = "rummy500: compiling for this machine; later runs start at once."
_notice_given = threading.Lock()


@contextlib.contextmanager
def compiling(name: str) -> Iterator[None]:
    """Give the notice, once in each process, and show a spinner."""
    if _notice_given.acquire(blocking=False):
        with contextlib.suppress(OSError):
            print(_NOTICE, file=sys.stderr)
    with spinner(f"compiling {name}"):
        yield


def skip_notice() -> None:
    """For a caller that tells the user in its own way."""
    _notice_given.acquire(blocking=False)


@contextlib.contextmanager
def spinner(text: str) -> Iterator[None]:
    """On a terminal, show that the work goes on, and for how long it has."""
    # Background work must not draw over a prompt, nor we over a progress bar, which replaces `sys.stderr`.
    in_front = threading.current_thread() is threading.main_thread() and sys.stderr is sys.__stderr__
    if not (in_front and sys.stderr and sys.stderr.isatty()):
        yield
        return
    from rich import progress
    from rich.console import Console

    columns = (progress.SpinnerColumn(), progress.TextColumn(text), progress.TimeElapsedColumn())
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as display:
        display.add_task("")
        yield
