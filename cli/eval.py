"""`rummy500 eval`."""

from pathlib import Path

import click

from rummy500.cli.measuring import file_options, measure, publish, run_options
from rummy500.cli.options import chosen_rules, rules_options


@click.command()
@click.argument("agent")
@click.option("--against", multiple=True, default=["let,mellem,svaer"], metavar="A,B,...", help="The opponents.")
@click.option("--matches", type=int, help="For each opponent.  [default: 2000; with --sprt, at most 40000]")
@click.option("--sprt", is_flag=True, help="Stop as soon as it is clear which side is better.")
@rules_options
@run_options(seed=0)
@file_options
def command(
    agent: str,
    against: tuple[str, ...],
    matches: int | None,
    sprt: bool,
    rules: str | None,
    players: int | None,
    house: tuple[str, ...],
    seed: int,
    threads: int | None,
    as_json: bool,
    out: list[Path],
    record: str | None,
) -> None:
    """Measure an agent against opponents.

    An agent is random, let, mellem, svaer, champion, search, a training run's folder, a weights file or module:Class.
    It plays each deal from every seat, with the opponent in all the others.
    """
    from rummy500.agents.names import agent_name
    from rummy500.eval import Result
    from rummy500.eval.evaluation import contests_against, play_contests

    opponents = list(dict.fromkeys(agent_name(name) for names in against for name in names.split(",") if name.strip()))
    if not opponents:
        raise click.BadParameter("Name an opponent, like svaer.", param_hint="--against")

    def work() -> list[Result]:
        contests = contests_against(agent, opponents, chosen_rules(rules, players, house), matches, seed, sprt, record)
        return play_contests(contests, threads, progress=True)

    measure(work, list, lambda results: publish(results, as_json, out))
