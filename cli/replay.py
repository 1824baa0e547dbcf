"""`rummy500 replay`."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rummy500.eval.reports.replay import Viewer

_KEYS = "Enter: next move, b: back, a number: go there, q: quit"


@click.command()
@click.argument("files", nargs=-1, required=True)
@click.option("--check", is_flag=True, help="Only check each record and print its outcome.")
@click.option("--move", type=int, metavar="N", help="Show the table after this move; 0 is the first deal.")
@click.option("--step", is_flag=True, help="Step through the match at the keyboard, from --move on.")
@click.option("--luck", is_flag=True, help="Add what each seat had from the cards, and lost by its own moves.")
def command(files: tuple[str, ...], check: bool, move: int | None, step: bool, luck: bool) -> None:
    """Check match records and show their moves."""
    from rummy500.env import MatchRecord
    from rummy500.env.errors import whole_number
    from rummy500.eval import luck_and_skill
    from rummy500.eval.reports.replay import Viewer, story
    from rummy500.eval.reports.tables import luck_table, print_tables

    if check and (step or move is not None):
        raise click.UsageError("--check shows no moves. Leave out either it or --move and --step.")
    for file in files:
        viewer = Viewer(MatchRecord.load(file))
        start = whole_number("--move", move or 0, 0, viewer.moves)
        if not check:
            click.echo(f"{viewer.heading()}\n")
            if step:
                _step_through(viewer, start)
            else:
                click.echo("\n".join(story(viewer.record)) if move is None else viewer.after(start))
        click.echo(f"{file}: {viewer.outcome()}")
        if luck:
            print_tables([luck_table(luck_and_skill(viewer.record))])


def _step_through(viewer: "Viewer", move: int) -> None:
    while move <= viewer.moves:
        click.echo(viewer.after(move))
        wanted = _ask(move, viewer.moves)
        if wanted is None:
            return
        move = wanted


def _ask(move: int, last: int) -> int | None:
    """The move to show next, or None to stop."""
    while True:
        try:
            answer = input(f"[{_KEYS}] ").strip().lower()
        except EOFError:
            answer = "q"
        click.echo()
        if answer in ("q", "quit"):
            return None
        if answer in ("", "b", "back"):
            return max(move - 1, 0) if answer else move + 1
        if answer.isdecimal() and len(answer) <= len(str(last)) and int(answer) <= last:
            return int(answer)
        click.echo(f"The moves go from 0 to {last}.")
