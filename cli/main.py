"""The `rummy500` command. Subcommands import their work only when they run, so that help comes at once."""

import importlib
import os
import signal
import sys
import warnings
from typing import Any

import click

from rummy500.cli.failures import flush_output, short_errors
from rummy500.cli.options import StrictGroup

COMMANDS = (
    "play",
    "advise",
    "train",
    "eval",
    "compare",
    "tournament",
    "leaderboard",
    "exploit",
    "replay",
    "calibrate",
    "bench",
    "compile",
)


class _Commands(StrictGroup):
    """Each subcommand is the `command` of the module with its name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return importlib.import_module(f"rummy500.cli.{name}").command if name in COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with short_errors():  # --help and --version do their work here.
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with short_errors():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="rummy500")
def rummy500() -> None:
    """The card game 500: play it, train agents for it, and measure them."""


def _drop_unwritable_output() -> None:
    """Python would try it again as it exits, and complain at length."""
    try:
        flush_output()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _warning_text(message: Warning | str, *_: Any, **__: Any) -> str:
    return f"Warning: {message}\n"


def main() -> None:
    warnings.formatwarning = _warning_text  # A line of our source tells a user nothing.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # A console that lacks æ or ♥, or sends a stray byte, must not stop us.
            stream.reconfigure(errors="replace")
    try:
        rummy500(prog_name="rummy500")
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # From here on, Ctrl-C ends the process without a word.
        _drop_unwritable_output()
