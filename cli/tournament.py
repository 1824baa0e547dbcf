"""`rummy500 tournament`."""

from pathlib import Path

import click

from rummy500.cli.measuring import concurrency_option, file_options, measure, publish, run_options
from rummy500.cli.options import network_option, rule_changes, rules_options


@click.command()
@click.argument("agents", nargs=-1, required=True)
@click.option("--matches", type=int, help="For each pairing.  [default: 2000]")
@network_option
@rules_options
@run_options(seed=0)
@concurrency_option
@file_options
def command(
    agents: tuple[str, ...],
    matches: int | None,
    network: tuple[str, ...],
    rules: str | None,
    players: int | None,
    house: tuple[str, ...],
    seed: int,
    threads: int | None,
    concurrency: int,
    as_json: bool,
    out: list[Path],
    record: str | None,
) -> None:
    """Rate agents by playing each against each other.

    Agents are named as for eval. Ratings are on the Elo scale, with svaer at 0, so svaer always takes part.
    Without --rules, runs and weights files play by the rules that they were trained on.
    """
    from rummy500.eval import Tournament, tournament
    from rummy500.eval.table_rules import table_rules

    def work() -> Tournament:
        chosen = table_rules(agents, [], rules, rule_changes(players, house), announce=True)
        return tournament(
            agents,
            rules=chosen,
            matches=matches,
            seed=seed,
            threads=threads,
            concurrency=concurrency,
            record=record,
            progress=True,
            network=network,
        )

    measure(work, Tournament, lambda found: publish(found, as_json, out))
