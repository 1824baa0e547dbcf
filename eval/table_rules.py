"""Chooses the rules under which agents are measured."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rummy500.agents.names import BUILT_IN, named_weights, weights_name
from rummy500.agents.trained.scorer import TrainedAgent
from rummy500.env.errors import RulesError
from rummy500.env.rules import PRESETS, Rules, RulesSource
from rummy500.env.support.files import read_settings
from rummy500.eval.arena.seating import AgentLike, Opponents, as_list, name_of


def table_rules(
    agents: Iterable[AgentLike],
    opponents: Sequence[Opponents],
    rules: RulesSource | None,
    changes: Mapping[str, Any],
    announce: bool,
) -> Rules:
    """The given `rules`, or else those that the users' trained agents were trained on, or else the Danish game.

    `changes` override single fields, and one that is None is not given. `opponents` has an item for each pairing.
    Different opponents at one table set the number of players, unless `rules` or `changes` name it.
    With `announce`, a line on standard error says whose rules were taken.
    """
    changes = {field: value for field, value in changes.items() if value is not None}
    tables = [as_list(table) for table in opponents]
    sizes = [len(table) + 1 for table in tables if len(table) > 1]
    if sizes and not _names_players(rules):
        changes.setdefault("players", sizes[0])
    if rules is not None:
        return Rules.load(rules, **changes)
    trained = _trained_rules([*agents, *(opponent for table in tables for opponent in table)])
    if not trained:
        return Rules.load("danish", **changes)
    first = next(iter(trained))
    chosen = _changed(trained[first], changes)
    for name, own in trained.items():
        if _changed(own, changes) != chosen:
            raise RulesError(
                f"{first} was trained on ({trained[first]}), but {name} on ({own}). "
                "Say which rules to play with --rules and --players, or in Python with rules=."
            )
    if announce:
        changed = "" if chosen == trained[first] else ", with your changes"
        print(f"Playing by the rules that {first} was trained on{changed}: {chosen}.", file=sys.stderr)
    return chosen


def _names_players(rules: RulesSource | None) -> bool:
    if isinstance(rules, Rules):
        return True
    if isinstance(rules, Mapping):
        return "players" in rules
    is_file = isinstance(rules, str | os.PathLike) and os.path.isfile(rules)  # noqa: PTH113 (as below)
    return is_file and rules not in PRESETS and "players" in read_settings(str(rules))


def _changed(rules: Rules, changes: Mapping[str, Any]) -> Rules:
    """The house rules stay. What the preset decides by the number of players, such as the decks, is decided anew."""
    return Rules.load({"preset": rules.name, "players": rules.players, **rules.house}, **changes)


def _trained_rules(agents: Iterable[AgentLike]) -> dict[str, Rules]:
    """By name, the first table of each agent that plays from a user's weights."""
    return {name_of(agent): rules for agent in agents if (rules := _own_rules(agent))}


def _own_rules(agent: AgentLike) -> Rules | None:
    """None for the agents that we ship, which are measured in the Danish game unless others are given."""
    if not isinstance(agent, str | os.PathLike | TrainedAgent):
        return None
    name = weights_name(name_of(agent))
    if name in BUILT_IN:
        return None
    if isinstance(agent, TrainedAgent):
        return agent.networks.rules
    return named_weights(name).rules[0] if name else None
