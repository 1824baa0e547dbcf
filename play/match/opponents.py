"""The agents on offer. They are fixed at the start, and a browser knows them only by their labels.

A match is saved with a label like `champion-v1` or `search-v1`. People see the newest as `champion` or `search`.
"""

import contextlib
import re
import threading
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import Any

from rummy500.agents import load_agent
from rummy500.agents.adapter import Adapter
from rummy500.agents.names import CHAMPION, agent_name, weights_name
from rummy500.agents.trained import weights as champions
from rummy500.agents.trained.scorer import TrainedAgent
from rummy500.agents.trained.search import DEFAULT_ROLLOUTS
from rummy500.env.errors import shown
from rummy500.play.errors import TableError

BASELINES = ("let", "mellem", "svaer")
SEARCH = "search"
LEVELS = (*BASELINES, CHAMPION, SEARCH)
JUDGE = CHAMPION  # The one that puts values on moves, for tips and reviews.
DEFAULT_LEVEL = "mellem"
MAX_LABEL = 24
_SHIPPED_SEARCH = re.compile(r"(search:\d+:)champion-v\d+")


def _search_label(champion: str) -> str:
    return SEARCH + champion.removeprefix(CHAMPION)


def _newest() -> dict[str, str]:
    champion = champions.CHAMPIONS[-1]
    return {CHAMPION: champion, SEARCH: _search_label(champion)}


def _versioned_names() -> dict[str, str]:
    """For each label with a version, its name for `load_agent` and for records."""
    searches = {_search_label(name): f"{SEARCH}:{DEFAULT_ROLLOUTS}:{name}" for name in champions.CHAMPIONS}
    return {name: name for name in champions.CHAMPIONS} | searches


def with_version(label: str) -> str:
    return _newest().get(label, label)


def full_name(label: str) -> str:
    return _versioned_names().get(with_version(label), label)


def shown_label(name: str) -> str:
    """From a label with a version, or a full name. Any other comes back as it is."""
    label = next((label for label, full in _versioned_names().items() if full == name), name)
    return next((plain for plain, newest in _newest().items() if newest == label), label)


class Opponents:
    def __init__(self, own: Iterable[str] = (), networks: Sequence[str] = ()) -> None:
        self._networks = networks
        self._names = {level: full_name(level) for level in LEVELS}
        self._versions = _versioned_names()  # Older ones are not offered, but a match against one goes on.
        self._agents: dict[str, Any] = {}
        self._loading = threading.Lock()
        labels = [self._offer(agent_name(name)) for name in own]
        self.chosen = labels[0] if labels else None
        # They are loaded now, since a wrong path should stop the start and not a match.
        self._locks = {label: threading.Lock() for label in labels if not Adapter(self.agent(label)).thread_safe}

    def label_of(self, name: str) -> str | None:
        """The label of an agent on offer, from any spelling of its name."""
        return next((label for label, offered in self._names.items() if offered == agent_name(name)), None)

    def _offer(self, name: str) -> str:
        if known := self.label_of(name):
            return known
        short = PurePath(name).name.removesuffix(".safetensors")[-MAX_LABEL:] or "agent"
        if search := _SHIPPED_SEARCH.fullmatch(name):
            short = shown_label(name)
            older = [search[1] + champion for champion in champions.CHAMPIONS[:-1]]
            self._versions |= {shown_label(each): each for each in older}
        label = stem = short
        copies = 1
        while self._versions.get(label, name) != name or self._names.setdefault(label, name) != name:
            copies += 1
            label = f"{stem}-{copies}"
        return label

    @property
    def labels(self) -> list[str]:
        return list(self._names)

    def can_seat(self, label: str) -> bool:
        return shown_label(label) in self._names | self._versions

    def agent(self, label: object) -> Any:
        if not isinstance(label, str) or not self.can_seat(label):
            message = f"The opponent {shown(label)} is not on offer. Start rummy500 play with --agent to add it."
            raise TableError("no_opponent", message, 400)
        name = (self._names | self._versions)[shown_label(label)]
        with self._loading:
            if name not in self._agents:
                self._agents[name] = load_agent(name, network=self._networks)
            return self._agents[name]

    def is_a_run(self, label: str) -> bool:
        """Whether it plays from weights that the user has trained."""
        agent = self.agent(label)
        return isinstance(agent, TrainedAgent) and weights_name(agent.name) not in champions.CHAMPIONS

    def turn_of(self, label: str) -> contextlib.AbstractContextManager[object]:
        """Held while an agent thinks. Ours are safe on several threads, but a user's need not be."""
        return self._locks.get(label, contextlib.nullcontext())
