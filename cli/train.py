"""`rummy500 train`."""

import dataclasses
import time
from typing import Any

import click
from click.core import ParameterSource

from rummy500.cli.options import F, house_rules, rules_options
from rummy500.train.settings import Settings


def _settings_options(command: F) -> F:
    for field in reversed(dataclasses.fields(Settings)):
        flag = field.name.replace("_", "-")
        among = field.metadata["among"]
        names = f"--{flag}/--no-{flag}" if field.type is bool else f"--{flag}"
        kind = click.Choice(among, case_sensitive=False) if among else field.type
        command = click.option(names, type=kind, default=field.default, help=field.metadata["about"])(command)
    return command


@click.command("train")
@click.option("--out", metavar="DIR", help="The run's folder.  [default: runs/<date and time>]")
@click.option("--config", metavar="FILE", help="Settings in TOML. Flags override them.")
@click.option("--resume", is_flag=True, help="Go on with the run in --out.")
@rules_options
@_settings_options
@click.option("--device", type=click.Choice(("auto", "cpu", "cuda"), case_sensitive=False), default="auto")
@click.option("--threads", type=int, help="Threads for torch and for measuring.  [default: all cores]")
@click.pass_context
def command(context: click.Context, out: str | None, house: tuple[str, ...], **options: Any) -> None:
    """Train an agent. Ctrl-C saves and stops."""
    from rummy500.train.api import train

    if options["resume"] and out is None:
        raise click.UsageError("--resume needs --out, the folder of the run to go on with.")
    given = {
        key: value for key, value in options.items() if context.get_parameter_source(key) != ParameterSource.DEFAULT
    }
    if house:
        given["house"] = house_rules(house)
    train(out or time.strftime("runs/%Y%m%d-%H%M%S"), **given)
