"""`rummy500 eval`."""

import os
from pathlib import Path

import click

from rummy500.cli.measuring import concurrency_option, file_options, measure, publish, run_options
from rummy500.cli.options import network_option, rule_changes, rules_options


@click.command()
@click.argument("agent")
@click.option(
    "--against",
    multiple=True,
    default=["let,mellem,svaer"],
    metavar="A,B,...",
    help="The opponents. A+B seats both at one table.",
)
@click.option("--matches", type=int, help="For each opponent.  [default: 2000; with --sprt, at most 40000]")
@click.option("--sprt", is_flag=True, help="Stop as soon as it is clear which side is better.")
@network_option
@rules_options
@run_options(seed=0)
@concurrency_option
@file_options
def command(
    agent: str,
    against: tuple[str, ...],
    matches: int | None,
    sprt: bool,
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
    """Measure an agent against opponents.

    An agent is random, let, mellem, svaer, champion, search, a training run's folder, a weights file or module:Class.
    It plays each deal from every seat, with the opponent in all the others.
    For a folder of seeds, each seed plays the same deals, and their mean and spread are given too.
    Without --rules, a run or a weights file is measured under the rules that it was trained on.
    """
    from rummy500.eval import Result
    from rummy500.eval.comparison.folders import seed_runs
    from rummy500.eval.evaluation import contests_against, play_contests
    from rummy500.eval.seed_results import SeedResults
    from rummy500.eval.table_rules import table_rules

    tables = _opponents(against)
    if not tables:
        raise click.BadParameter("Name an opponent, like svaer.", param_hint="--against")
    agents = seed_runs(agent) or [agent]
    if sprt and len(agents) > 1:
        raise click.UsageError(
            f"--sprt would stop each seed on other deals. Leave it out, or give one, like {agents[0]}."
        )

    def findings(results: list[Result]) -> list[Result]:
        return SeedResults(results, len(agents)) if len(agents) > 1 else results

    def work() -> list[Result]:
        chosen = table_rules(agents, tables, rules, rule_changes(players, house), announce=True)
        contests = [contests_against(each, tables, chosen, matches, seed, sprt, record, network) for each in agents]
        by_opponent = [contest for same_opponent in zip(*contests, strict=True) for contest in same_opponent]
        return findings(play_contests(by_opponent, threads, progress=True, concurrency=concurrency))

    measure(work, findings, lambda results: publish(results, as_json, out))


def _opponents(against: tuple[str, ...]) -> list[tuple[str, ...]]:
    """For each pairing, the opponents at its table."""
    from rummy500.agents.names import agent_name
    from rummy500.agents.plugins import split_names
    from rummy500.eval.arena.seating import JOINER

    items = [item for names in against for item in split_names(names, ",") if item]
    tables = [[item] if os.path.exists(item) else split_names(item, JOINER) for item in items]  # noqa: PTH110
    return list(dict.fromkeys(tuple(map(agent_name, table)) for table in tables))
