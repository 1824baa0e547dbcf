"""What `eval`, `compare`, `tournament` and `calibrate` share."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from rummy500.cli.failures import INTERRUPTED
from rummy500.cli.options import SEED, F

if TYPE_CHECKING:
    from rummy500.eval import Comparison, Result
    from rummy500.eval.tournaments import Findings

T = TypeVar("T")


def run_options(seed: int) -> Callable[[F], F]:
    def add(command: F) -> F:
        for option in (
            click.option("--json", "as_json", is_flag=True, help="Print JSON in place of the tables."),
            click.option("--threads", type=int, help="They do not change the result.  [default: all cores]"),
            click.option("--seed", type=SEED, metavar="N", default=seed, help="Decides the deals."),
        ):
            command = option(command)
        return command

    return add


concurrency_option = click.option(
    "--concurrency", default=1, help="Matches at a time, for a slow agent of your own, such as a language model."
)


def _destinations(_context: click.Context, _option: click.Parameter, paths: tuple[str, ...]) -> list[Path]:
    from rummy500.eval.reports.export import check_destination

    return [check_destination(path) for path in paths]


out_option = click.option(
    "--out",
    multiple=True,
    metavar="FILE",
    callback=_destinations,
    help="Also write a .json, .csv or .html file. Repeatable.",
)


def file_options(command: F) -> F:
    record_option = click.option("--record", metavar="FOLDER", help="Write a record of each match here.")
    return out_option(record_option(command))


def measure(work: Callable[[], T], from_results: "Callable[[list[Result]], T]", show: Callable[[T], None]) -> T:
    """Do the work and show what it found, or what it had found when Ctrl-C or an agent stopped it."""
    from rummy500.eval import EvaluationError, Interrupted

    try:
        with contextlib.redirect_stdout(sys.stderr):  # What an agent prints must not end up in the JSON.
            findings = work()
    except (EvaluationError, Interrupted) as stop:
        if stop.results:
            show(from_results(stop.results))
        if isinstance(stop, EvaluationError):
            raise
        click.echo(
            f"Interrupted{'; these are the results so far' if stop.results else ' before a deal was over'}.", err=True
        )
        sys.exit(INTERRUPTED)
    show(findings)
    return findings


def publish(findings: "Findings | Comparison", as_json: bool, out: list[Path]) -> None:
    from rummy500.eval.reports.export import json_text
    from rummy500.eval.reports.tables import print_findings

    with also_saved(findings, out):
        if as_json:
            click.echo(json_text(findings), nl=False)
        else:
            print_findings(findings)


@contextlib.contextmanager
def also_saved(findings: "Findings | Comparison", out: list[Path]) -> Iterator[None]:
    """Write the files after what is printed inside."""
    try:
        yield
    finally:  # Even if the reader of a pipe has gone.
        saved = [_save(findings, path) for path in out]
    if not all(saved):
        sys.exit(1)


def _save(findings: "Findings | Comparison", path: Path) -> bool:
    """Report a failure and go on, so that one bad file does not cost the others."""
    from rummy500.env import Rummy500Error
    from rummy500.eval import save_results

    try:
        save_results(findings, path)
    except Rummy500Error as error:
        click.ClickException(str(error)).show()
        return False
    return True
