"""`rummy500 compare`."""

from typing import TYPE_CHECKING

import click

from rummy500.cli.measuring import measure, publish, run_options
from rummy500.cli.options import network_option, rule_changes, rules_options

if TYPE_CHECKING:
    from rummy500.eval import Comparison, Result


@click.command()
@click.argument("folders", nargs=-1, required=True)
@click.option("--matches", type=int, help="For each pairing of two runs.  [default: 2000]")
@click.option("--out", multiple=True, metavar="FILE", help="Draw the curves in a .pdf, .png or .svg file. Repeatable.")
@click.option(
    "--x",
    type=click.Choice(["minutes", "decisions"], case_sensitive=False),
    default="minutes",
    help="What the curves are drawn against.",
)
@network_option
@rules_options
@run_options(seed=0)
def command(
    folders: tuple[str, ...],
    matches: int | None,
    out: tuple[str, ...],
    x: str,
    network: tuple[str, ...],
    rules: str | None,
    players: int | None,
    house: tuple[str, ...],
    seed: int,
    threads: int | None,
    as_json: bool,
) -> None:
    """Compare training runs, and test the difference across seeds.

    Each folder is a run's, or a folder of seeds as `train --seeds` writes it. Every run in a folder plays every run
    in the others, on the same deals. Without --rules, they play by the rules that they were trained on.
    """
    from rummy500.eval import compare
    from rummy500.eval.comparison.folders import named_groups
    from rummy500.eval.comparison.matches import all_runs
    from rummy500.eval.table_rules import table_rules

    def work() -> "Comparison | list[Result]":
        chosen = table_rules(all_runs(named_groups(folders)), [], rules, rule_changes(players, house), announce=True)
        return compare(
            folders,
            out=out,
            x=x,
            rules=chosen,
            matches=matches,
            seed=seed,
            threads=threads,
            progress=True,
            network=network,
        )

    measure(work, list, lambda found: publish(found, as_json, out=[]))  # A comparison cut short has only results.
