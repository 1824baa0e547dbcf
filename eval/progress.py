"""Progress on standard error: a bar on a terminal, and now and then a line in a log."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from datetime import timedelta

_LOG_SECONDS = 30
Report = Callable[[str, int], None]  # What is being played, and the matches done in all.


@contextlib.contextmanager
def progress_report(shown: bool, total: int) -> Iterator[Report]:
    if not shown:
        yield lambda _label, _done: None
    elif sys.stderr.isatty():
        with _bar(total) as report:
            yield report
    else:
        yield _log(total)


@contextlib.contextmanager
def _bar(total: int) -> Iterator[Report]:
    from rich import progress
    from rich.console import Console

    columns = (
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.fields[left]}"),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=total, left="")
        began = time.monotonic()

        def report(label: str, done: int) -> None:
            # Rich's own estimate starts at the first result, and is far off when slow matches end together.
            left = timedelta(seconds=round((time.monotonic() - began) * (total - done) / max(done, 1)))
            bar.update(task, description=label, completed=done, left=f"{left} left" if done else "")

        yield report


def _log(total: int) -> Report:
    last = time.monotonic()

    def report(label: str, done: int) -> None:
        nonlocal last
        if time.monotonic() - last >= _LOG_SECONDS:
            last = time.monotonic()
            print(f"{done:,} of {total:,} matches; now {label}", file=sys.stderr, flush=True)

    return report
