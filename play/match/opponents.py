"""The agents on offer. They are fixed at the start, and a browser knows them only by their labels."""

import contextlib
import re
import threading
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import Any

from rummy500.agents import load_agent
from rummy500.agents.adapter import Adapter
from rummy500.agents.names import agent_name
from rummy500.agents.trained.weights import CHAMPIONS
from rummy500.env.errors import shown
from rummy500.play.errors import TableError
from rummy500.play.match.versions import full_name, shown_label, versioned_names

BASELINES = ("let", "mellem", "svaer")
LEVELS = (*BASELINES, "champion", "search")
JUDGE = "champion"  # The one that puts values on moves, for tips and reviews.
DEFAULT_LEVEL = "mellem"
MAX_LABEL = 24
_SHIPPED_SEARCH = re.compile(r"(search:\d+:)champion-v\d+")


class Opponents:
    def __init__(self, own: Iterable[str] = (), networks: Sequence[str] = ()) -> None:
        self._networks = networks
        self._names = {level: full_name(level) for level in LEVELS}
        self._versions = versioned_names()  # Older ones are not offered, but a match against one goes on.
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
            self._versions |= {shown_label(search[1] + older): search[1] + older for older in CHAMPIONS[:-1]}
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

    def turn_of(self, label: str) -> contextlib.AbstractContextManager[object]:
        """Held while an agent thinks. Ours are safe on several threads, but a user's need not be."""
        return self._locks.get(label, contextlib.nullcontext())
