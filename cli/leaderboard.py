"""`rummy500 leaderboard`."""

from pathlib import Path

import click

from rummy500.cli.measuring import also_saved, concurrency_option, measure, out_option, run_options
from rummy500.cli.options import network_option


@click.command()
@click.argument("agents", nargs=-1)
@click.option("--matches", type=int, help="For every cell.  [default: the benchmark's own numbers]")
@network_option
@run_options(seed=500)
@concurrency_option
@out_option
def command(
    agents: tuple[str, ...],
    matches: int | None,
    network: tuple[str, ...],
    seed: int,
    threads: int | None,
    as_json: bool,
    concurrency: int,
    out: list[Path],
) -> None:
    """Play the benchmark, and print its table in Markdown.

    It has a row for each of AGENTS, or without them for every shipped agent.
    """
    from rummy500.eval import Result
    from rummy500.eval.evaluation import play_contests
    from rummy500.eval.leaderboard import leaderboard_contests, shipped_agents
    from rummy500.eval.reports.export import json_text
    from rummy500.eval.reports.leaderboard import leaderboard_markdown

    def work() -> list[Result]:
        contests = leaderboard_contests(agents or shipped_agents(), matches, seed, network)
        return play_contests(contests, threads, progress=True, concurrency=concurrency)

    def show(results: list[Result]) -> None:
        with also_saved(results, out):
            click.echo(json_text(results) if as_json else leaderboard_markdown(results), nl=False)

    measure(work, list, show)
