"""The protocol of docs/benchmark.md. Figures are cited against it, so a released column never changes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rummy500.agents.adapter import Adapter
from rummy500.agents.names import BUILT_IN, CHAMPION, agent_name, load_agent
from rummy500.env.errors import Rummy500Error
from rummy500.env.rules import Rules
from rummy500.eval.evaluation import Contest, contests_against

SLOW_MATCHES = 300  # For an agent that searches, which plays only the main columns.


class Column(NamedTuple):
    title: str
    opponent: str
    preset: str = "danish"
    players: int = 2
    matches: int = 1000
    is_main: bool = False

    @property
    def rules(self) -> Rules:
        return Rules.preset(self.preset, self.players)


COLUMNS = (
    Column("Svær", "svaer", matches=2000, is_main=True),
    Column("champion-v2", "champion-v2", matches=2000, is_main=True),
    Column("Let", "let"),
    Column("Svær, swedish", "svaer", preset="swedish"),
    Column("Svær, wikibooks", "svaer", preset="wikibooks"),
    Column("Svær, pagat", "svaer", preset="pagat"),
    Column("three Svær", "svaer", players=4),
)


def shipped_agents() -> list[str]:
    return [name for name in BUILT_IN if name != CHAMPION]  # That is only another name for the newest.


def leaderboard_contests(agents: Sequence[str], matches: int | None, seed: int, network: Any = None) -> list[Contest]:
    """A contest for each cell, row by row. `matches` takes the place of the protocol's numbers."""
    contests = []
    for name in dict.fromkeys(map(agent_name, agents)):
        adapter = Adapter(load_agent(name, seed, network=network))
        columns = [column for column in COLUMNS if _plays(adapter, column)]
        if not columns:
            raise Rummy500Error(f"{name} plays at none of the benchmark's tables. Measure it with `rummy500 eval`.")
        for column in columns:
            usual = SLOW_MATCHES if adapter.slow else column.matches
            count = usual if matches is None else matches
            contests += contests_against(name, [column.opponent], column.rules, count, seed, network=network)
    return contests


def _plays(adapter: Adapter, column: Column) -> bool:
    try:
        adapter.check_rules(column.rules)
    except Rummy500Error:  # A network that reads the observation plays only its own table size.
        return False
    return column.is_main or not adapter.slow
