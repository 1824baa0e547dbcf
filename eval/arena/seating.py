"""From what a user gives as an agent to one that can be seated."""

import os
import sys
from collections.abc import Sequence
from typing import Any, TypeAlias

from rummy500.agents.adapter import Adapter, own_name
from rummy500.agents.interface import AnyAgent, is_agent
from rummy500.agents.names import agent_name, load_agent
from rummy500.env.errors import Rummy500Error, plain, shown
from rummy500.env.rules import Rules
from rummy500.env.support.files import StrPath

AgentLike: TypeAlias = AnyAgent | StrPath
Opponents: TypeAlias = AgentLike | Sequence[AgentLike]  # One for all the other seats, or one for each.
JOINER = "+"  # Between the names of different opponents at one table.


def name_of(agent: AgentLike) -> str:
    if isinstance(agent, str | os.PathLike):
        return agent_name(agent)
    if not is_agent(agent) and not _is_openspiels(agent):
        raise Rummy500Error(f"{shown(agent)} is not an agent. Give a name, or an object with a method act(view).")
    return own_name(agent)


def _is_openspiels(source: object) -> bool:
    """Whether it is a bot or a policy of OpenSpiel's. Whoever has one has imported OpenSpiel."""
    if "pyspiel" not in sys.modules or isinstance(source, str | os.PathLike) or is_agent(source):
        return False
    from rummy500.agents.openspiel import is_bot_or_policy

    return is_bot_or_policy(source)


def seated(source: AgentLike, rules: Rules, seed: int, network: Any = None) -> Adapter:
    """The agent, loaded if it is given by name, and checked to play these rules."""
    name = name_of(source)
    if _is_openspiels(source):
        from rummy500.agents.openspiel import OpenSpielAgent

        source = OpenSpielAgent(source, seed=seed)
    adapter = Adapter(
        load_agent(name, seed, network=network) if isinstance(source, str | os.PathLike) else source, name
    )
    adapter.check_rules(rules)
    return adapter


def as_list(opponents: Opponents) -> list[Any]:
    given = plain(opponents)
    return list(given) if isinstance(given, list | tuple) else [given]


def opponent_list(opponents: Opponents, rules: Rules) -> list[Any]:
    """One agent for all the other seats, or one for each."""
    sources = as_list(opponents)
    if len(sources) not in (1, rules.players - 1):
        raise Rummy500Error(
            f"{len(sources)} opponents do not fit {rules.players} players. "
            "Give one for all the other seats or one for each, or change players."
        )
    return sources
