"""The long check of the engine: `make proof`, or `python -m model.long_run` in tests/."""

import time

import click

from model.compare import compare_matches
from model.invariants import check_matches


@click.command()
@click.option("--compared", default=1_000_000, show_default=True, help="Moves to compare with the model.")
@click.option("--checked", default=100_000_000, show_default=True, help="Moves to check the invariants on.")
@click.option("--seed", default=1, show_default=True)
def main(compared, checked, seed):
    """Hold the engine against the model and the invariants, over random rules. Stops at the first fault."""
    for verdict, run, moves in (
        ("No difference from the model", compare_matches, compared),
        ("No broken invariant", check_matches, checked),
    ):
        start = time.process_time()
        tally = run(moves, seed)
        click.echo(f"{verdict} in {tally.pop('moves', 0):,} moves ({time.process_time() - start:.0f} s of CPU)")
        for name, count in sorted(tally.items()):
            click.echo(f"  {name:<24}{count:>12,}")


if __name__ == "__main__":
    main()
