"""`rummy500 calibrate`."""

import click

from rummy500.cli.measuring import measure, run_options


@click.command()
@click.option("--matches", default=10_000, help="For each row.")
@run_options(seed=2026)
def command(matches: int, seed: int, threads: int | None, as_json: bool) -> None:
    """Check the baselines against their published strength.

    Fails if a figure is outside its tolerance.
    """
    from rummy500.eval.calibration import Check, calibrate, checks_of
    from rummy500.eval.reports.export import calibration_json
    from rummy500.eval.reports.tables import calibration_table, print_tables

    def show(checks: list[Check]) -> None:
        if as_json:
            click.echo(calibration_json(checks), nl=False)
        else:
            print_tables([calibration_table(checks)], [check.result for check in checks if check.result])

    checks = measure(lambda: calibrate(matches=matches, seed=seed, threads=threads, progress=True), checks_of, show)
    if missed := [check.label for check in checks if not check.within]:
        raise click.ClickException(f"Outside the tolerance: {'; '.join(missed)}.")
