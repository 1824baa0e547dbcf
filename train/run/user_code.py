"""The user's own classes and agents in a run. Files hold only their names, and a name in a file is never imported."""

import contextlib
import functools
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import torch

from rummy500.agents.interface import BuiltInAgent, is_agent
from rummy500.agents.names import names_a_class, path_name, warn_if_a_run
from rummy500.agents.plugins import Plugin, class_name, name_of_class, shown_class
from rummy500.agents.trained.torch_policy import drawing_from
from rummy500.agents.trained.weights import CARDS
from rummy500.env.errors import Rummy500Error, plain
from rummy500.eval.arena.seating import AgentLike, name_of
from rummy500.train.learn.card_net import CardNet
from rummy500.train.run.config import PAST, SELF, Config, opponent_shares

_PLUGINS = ("network", "learner", "reward")
SETTINGS_WITH_CODE = (*_PLUGINS, "opponents", "judge")
_MODULE = re.compile(r"(?:^|(?<=,))\s*[^\W\d][\w.]*:(?=[^\W\d])")


@dataclass
class UserCode:
    network: Plugin | None = None
    learner: Plugin | None = None
    reward: Plugin | None = None
    agents: dict[str, AgentLike] = field(default_factory=dict)  # By their names in the settings.

    def agent(self, name: str) -> AgentLike:
        return self.agents.get(name, name)

    def named(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The settings that the user gave, with names in place of the classes and agents, which are kept here."""
        given = {key: value for key, value in given.items() if value is not None}
        named = dict(given)
        for key in _PLUGINS:
            if key in given and (not isinstance(given[key], str) or class_name(given[key])):
                plugin = Plugin.of(given[key], key)
                setattr(self, key, plugin)
                named[key] = plugin.name
        if isinstance(given.get("reward"), functools.partial):
            named["reward"] += _arguments_of(given["reward"])
        if self.network == Plugin(named.get("network", ""), CardNet):  # Ours, given as its class.
            self.network = None
            named["network"] = CARDS
        elif self.network and _is_a_card_net(self.network.factory):
            raise Rummy500Error(
                f"The network {self.network.name} changes CardNet, which the trainer runs only as it is. Shape it "
                "with --network cards, --width, --depth and --critic-width, or start from examples/cards_ppo.py."
            )
        if "opponents" in given:
            named["opponents"] = self._named_opponents(given["opponents"])
        if "judge" in given:
            named["judge"] = self._named_agent(given["judge"])
        if isinstance(given.get("init"), os.PathLike):
            named["init"] = path_name(given["init"])
        return named

    def check_given(self, config: Config) -> None:
        """Refuse settings that name code which the user did not."""
        if missing := [key for key, name in names_of_code(config) if not self._has(key, name)]:
            raise Rummy500Error(
                "The settings name code of your own, and a file never makes us import code. Name it again: "
                f"add{flags_for(config, missing)}, or the same keywords in Python."
            )

    def seeded(self, config: Config, seed: int) -> contextlib.AbstractContextManager[None]:
        """Seeds torch for a user's dropout and the like. Our own code never draws from torch's shared generator."""
        return drawing_from(torch.Generator().manual_seed(seed)) if names_of_code(config) else contextlib.nullcontext()

    def _has(self, key: str, name: str) -> bool:
        return getattr(self, key) is not None if key in _PLUGINS else name in self.agents

    def _named_opponents(self, opponents: Any) -> str:
        """From text, one agent, or a list of agents and pairs of an agent and its share."""
        if isinstance(opponents, str):
            for name in opponent_shares(opponents):
                self._named_agent(name)
            return opponents
        if isinstance(opponents, Mapping):
            opponents = list(opponents.items())
        listed = opponents if isinstance(opponents, list | tuple) else [opponents]
        pairs = [each if isinstance(each, tuple) and len(each) == 2 else (each, 1) for each in listed]
        return ",".join(f"{self._named_agent(agent)}={share}" for agent, share in pairs)

    def _named_agent(self, agent: Any) -> str:
        if isinstance(agent, str):
            name = agent.strip()
            if name.lower() in (SELF, PAST):
                warn_if_a_run(name, "the learner itself")
        elif is_agent(agent) and not (isinstance(agent, BuiltInAgent) and agent.name):
            name = name_of_class(agent)
        else:
            name = name_of(agent)
        if is_agent(agent) and self.agents.get(name, agent) is not agent:
            name = f"{name_of_class(agent)}({len(self.agents)})"
        self.agents.setdefault(name, agent)
        return name


def _is_a_card_net(factory: Any) -> bool:
    kind = getattr(factory, "func", factory)  # Of a functools.partial.
    return isinstance(kind, type) and issubclass(kind, CardNet)


def _arguments_of(function: functools.partial[Any]) -> str:
    """Its plain keywords, so that the run records them and cannot be resumed with others."""
    keywords = {key: plain(value) for key, value in sorted(function.keywords.items())}
    written = [f"{key}={value!r}" for key, value in keywords.items() if isinstance(value, int | float | str | None)]
    return f"({', '.join(written)})" if written else ""


def names_of_code(config: Config) -> list[tuple[str, str]]:
    """Each setting that names a user's class, with that name."""
    settings = config.settings
    named = [(key, getattr(settings, key).strip()) for key in (*_PLUGINS, "judge")]
    named += [("opponents", name) for name in config.opponents]
    return [(key, name) for key, name in named if names_a_class(name)]


def flags_for(config: Config, keys: list[str]) -> str:
    """The flags that give these settings again, each after a space."""
    return "".join(f" --{key} {shown_class(getattr(config.settings, key))}" for key in dict.fromkeys(keys))


def without_modules(names: str) -> str:
    """A class is the same in a module of another name, such as `__main__`."""
    return _MODULE.sub("", names)
