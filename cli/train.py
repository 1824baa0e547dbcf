"""`rummy500 train`."""

import sys
import time
from typing import Any

import click
from click.core import ParameterSource

from rummy500.cli.failures import SIGNALLED
from rummy500.cli.options import house_rules, rules_options, settings_options
from rummy500.train import TrainingInterrupted, train
from rummy500.train.settings import Settings


@click.command("train")
@click.option("--out", metavar="DIR", help="The run's folder.  [default: runs/<date and time>]")
@click.option("--config", metavar="FILE", help="Settings in TOML. Flags override them.")
@click.option("--resume", is_flag=True, help="Go on with the run in --out.")
@rules_options
@settings_options(Settings)
@click.option("--seeds", metavar="1,2,3", help="Run each of these seeds, and sum them up in one table and one plot.")
@click.option("--device", type=click.Choice(("auto", "cpu", "cuda"), case_sensitive=False), default="auto")
@click.option("--threads", type=int, help="Threads for playing, learning and measuring.  [default: all cores]")
@click.pass_context
def command(context: click.Context, out: str | None, house: tuple[str, ...], **options: Any) -> None:
    """Train an agent. Ctrl-C saves and stops."""
    if options["resume"] and out is None:
        raise click.UsageError("--resume needs --out, the folder of the run to go on with.")
    given = {
        key: value for key, value in options.items() if context.get_parameter_source(key) != ParameterSource.DEFAULT
    }
    if house:
        given["house"] = house_rules(house)
    try:
        train(out or time.strftime("runs/%Y%m%d-%H%M%S"), **given)
    except TrainingInterrupted as stop:
        sys.exit(SIGNALLED + stop.signal)
