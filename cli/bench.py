"""`rummy500 bench`."""

import json
import math

import click


@click.command()
@click.option("--seconds", type=click.FloatRange(0.01, 600), default=3.0, help="Time to measure each line for.")
@click.option("--skip-compile", is_flag=True, help="Do not time a first run, which compiles everything anew.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of tables.")
def command(seconds: float, skip_compile: bool, as_json: bool) -> None:
    """Measure speed, beside other card-game environments.

    It takes about three minutes and 1.5 GB of memory. The other environments come with the bench extra.
    """
    if math.isnan(seconds):
        raise click.BadParameter("nan is not in the range 0.01<=x<=600.", param_hint="'--seconds'")
    from rummy500.eval.bench.run import run_benchmark
    from rummy500.eval.bench.text import report_text

    report = run_benchmark(seconds, not skip_compile, lambda what: click.echo(f"Measuring {what}...", err=True))
    click.echo(json.dumps(report, indent=2) if as_json else report_text(report))
