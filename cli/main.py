"""The `rummy500` command. Subcommands import their work only when they run, so that help comes at once."""

import importlib
import sys
from typing import Any

import click

COMMANDS = ("play", "train", "eval", "tournament", "replay", "calibrate", "bench")


class _Commands(click.Group):
    """Each subcommand is the `command` of the module with its name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return importlib.import_module(f"rummy500.cli.{name}").command if name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ValueError as error:
            from rummy500.env import Rummy500Error

            if isinstance(error, Rummy500Error):
                raise click.ClickException(str(error)) from None
            raise


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="rummy500")
def rummy500() -> None:
    """The card game 500: play it, train agents for it, and measure them."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # A console that lacks æ or ♥ must not stop the program.
            stream.reconfigure(errors="replace")
    rummy500(prog_name="rummy500")
