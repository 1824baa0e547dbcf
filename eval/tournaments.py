"""Every agent against every other."""

import itertools
import os
import pkgutil
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from rummy500.agents.names import agent_name
from rummy500.env.errors import Rummy500Error, checked_seed, plain, shown
from rummy500.env.rules import RulesSource
from rummy500.env.support.files import StrPath
from rummy500.eval.arena.seating import AgentLike, name_of
from rummy500.eval.evaluation import Contest, play_contests
from rummy500.eval.matches.pairing import Side, agent_seed
from rummy500.eval.matches.tally import AGENT, OPPONENT
from rummy500.eval.result import NOTEBOOK_HTML, Result, style_of
from rummy500.eval.stats.ratings import Duel, Rating, rate
from rummy500.eval.table_rules import table_rules

T = TypeVar("T")
ANCHOR = "svaer"
MAX_AGENTS = 64


class _ByAgent(dict[str, T]):
    """It also knows an agent by any other spelling, such as `champion` for the newest version."""

    def __missing__(self, name: str) -> T:
        if isinstance(name, str) and agent_name(name) in self:
            return self[agent_name(name)]
        raise KeyError(name)


class Tournament:
    """Ratings from results that share their rules and seed, and in which every agent has met Svær.

    `results` has an entry for each ordered pair. With two players, a pair's two entries are the same matches.
    """

    def __init__(self, results: Iterable[Result]) -> None:
        played = _distinct(list(results))
        names = list(dict.fromkeys([ANCHOR, *(name for r in played for name in (r.agent, r.opponent))]))
        met = {name for r in played if ANCHOR in (r.agent, r.opponent) for name in (r.agent, r.opponent)}
        if strangers := [name for name in names[1:] if name not in met]:
            raise Rummy500Error(f"Ratings start from {ANCHOR}. Add a result against it for: {', '.join(strangers)}.")
        self.rules = played[0].rules
        self.seed = played[0].seed
        duels = [Duel(names.index(r.agent), names.index(r.opponent), r._won(AGENT), r._won(OPPONENT)) for r in played]
        rated = zip(names, rate(duels, len(names), self.rules.players), strict=True)
        self.ratings: dict[str, Rating] = _ByAgent(sorted(rated, key=lambda item: -item[1].elo))
        self.styles = _ByAgent({name: _style(name, played) for name in self.ratings})
        order = list(self.ratings).index
        mirrored = [result._mirrored() for result in played if self.rules.players == 2]
        self.results = sorted(played + mirrored, key=lambda result: (order(result.agent), order(result.opponent)))

    def __repr__(self) -> str:
        return f"<Tournament: {', '.join(f'{name} {rating.elo:+.0f}' for name, rating in self.ratings.items())}>"

    def _repr_html_(self) -> str:
        return pkgutil.resolve_name(NOTEBOOK_HTML)(self)


Findings = Sequence[Result] | Tournament  # What a report is made from.


def results_of(findings: Findings) -> Sequence[Result]:
    return findings.results if isinstance(findings, Tournament) else findings


def _distinct(results: list[Result]) -> list[Result]:
    """The results, less those that are only an earlier one's mirror."""
    if not results or not all(isinstance(result, Result) for result in results):
        raise Rummy500Error(f"A tournament is made of one or more results of evaluate(), not {shown(results)}.")
    if len({(result.rules, result.seed) for result in results}) > 1:
        raise Rummy500Error("A tournament's results must share their rules and seed. Play them again with the same.")
    kept: dict[tuple[str, ...], Result] = {}
    for result in results:
        pair = (result.agent, result.opponent)
        if result.agent == result.opponent or pair in kept:
            raise Rummy500Error(f"A tournament has each pair of two agents once. Leave out {' against '.join(pair)}.")
        if result.rules.players > 2 or pair[::-1] not in kept:
            kept[pair] = result
    return list(kept.values())


def _style(name: str, results: list[Result]) -> dict[str, float]:
    parts = [r._counts(AGENT if r.agent == name else OPPONENT) for r in results if name in (r.agent, r.opponent)]
    return style_of(np.concatenate([counts for counts, _ in parts]), sum(rounds for _, rounds in parts))


def tournament(
    agents: Sequence[AgentLike] | Mapping[str, AgentLike],
    *,
    rules: RulesSource | None = None,
    players: int | None = None,
    matches: int | None = None,
    seed: int | None = 0,
    threads: int | None = None,
    concurrency: int = 1,
    record: StrPath | None = None,
    progress: bool = False,
    network: Any = None,
) -> Tournament:
    """Evaluate each agent against each other on the same deals. Svær joins if it is missing; a mapping gives names.

    With more than two seats a pair meets twice, each agent once alone. The other arguments are those of `evaluate`,
    and `network` is as in `load_agent`.
    """
    entrants = _entrants(agents)
    rules = table_rules(entrants.values(), [], rules, {"players": players}, announce=progress)
    seed = checked_seed(seed)
    sides = [Side(agent, rules, agent_seed(seed, i), name, network) for i, (name, agent) in enumerate(entrants.items())]
    pairs = [(later, earlier) for earlier, later in itertools.combinations(sides, 2)]  # Svær's come first.
    if rules.players > 2:
        pairs += [(opponent, agent) for agent, opponent in pairs]
    contests = [Contest(pair, rules, matches, seed, record=record) for pair in pairs]
    return Tournament(play_contests(contests, threads, progress, concurrency))


def _entrants(agents: Sequence[AgentLike] | Mapping[str, AgentLike]) -> dict[str, AgentLike]:
    agents = plain(agents)
    if isinstance(agents, str | os.PathLike) or not isinstance(agents, Iterable):
        raise Rummy500Error(f'A tournament takes a list of agents, like ["let", "mellem"], not {shown(agents)}.')
    named = list(agents.items()) if isinstance(agents, Mapping) else [(name_of(agent), agent) for agent in agents]
    entrants: dict[str, AgentLike] = {}
    for name, agent in named:
        if not isinstance(name, str) or not name.strip():
            raise Rummy500Error(f"An agent's name must be text, not {shown(name)}.")
        if name in entrants:
            raise Rummy500Error(f"Two agents are called {name}. Enter each once, or give them different names.")
        if name == ANCHOR != name_of(agent):
            raise Rummy500Error(f"The name {ANCHOR} belongs to the baseline that ratings start from. Use another.")
        entrants[name] = agent
    entrants = {ANCHOR: ANCHOR, **entrants}
    if not 2 <= len(entrants) <= MAX_AGENTS:
        raise Rummy500Error(f"A tournament takes 1 to {MAX_AGENTS - 1} agents besides {ANCHOR}. Change the list.")
    return entrants
