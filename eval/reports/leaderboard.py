"""The benchmark's table, in Markdown."""

from collections.abc import Sequence

from rummy500.agents.baselines.levels import LEVELS
from rummy500.agents.names import named_weights, weights_name
from rummy500.eval.leaderboard import COLUMNS, Column
from rummy500.eval.reports.tables import Table, text_tables, weights_note
from rummy500.eval.result import Result, versions

_NOTHING = "–"


def leaderboard_markdown(results: Sequence[Result]) -> str:
    agents = dict.fromkeys(result.agent for result in results)
    rows = [_row(agent, [result for result in results if result.agent == agent]) for agent in agents]
    software = ", ".join(" ".join(item) for item in versions(results).items())
    notes = [f"Per cent of matches won, with 95% intervals. Seed {results[0].seed}. {software}.", weights_note(results)]
    board = Table("", ["agent", "reads", *(column.title for column in COLUMNS)], rows, notes)
    return "\n".join(map(_markdown, [board, *text_tables(results)]))


def _row(agent: str, results: list[Result]) -> list[str]:
    by_table = {(result.opponent, result.rules): result for result in results}
    cells = [_cell(by_table.get((column.opponent, column.rules)), column) for column in COLUMNS]
    return [f"`{agent}`", _reads(agent), *cells]


def _cell(result: Result | None, column: Column) -> str:
    if result is None:
        return _NOTHING
    low, high = result.ci95
    figure = f"{100 * result.win_rate:.1f} ({100 * low:.1f}–{100 * high:.1f})"
    return figure if result.matches == column.matches else f"{figure} of {result.matches:,}"


def _reads(agent: str) -> str:
    """We cannot tell what a user's class reads."""
    weights = weights_name(agent)
    if weights is None:
        return "view" if agent in LEVELS else _NOTHING
    searches = agent.startswith("search:")  # Its critic reads features, whatever its policy reads.
    return "features" if searches or named_weights(weights).design.reads_features else "observation"


def _markdown(table: Table) -> str:
    rows = [table.headers, ["---"] * len(table.headers), *table.rows]
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows]
    return "\n".join([*lines, "", *filter(None, table.notes), ""])
