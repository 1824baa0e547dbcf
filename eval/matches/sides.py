"""The two sides of an evaluation."""

import os
from typing import Any

from rummy500.agents.adapter import Adapter
from rummy500.env.rules import Rules
from rummy500.eval.arena.seating import Opponents, opponent_list, seated

JOINER = "+"  # Between the names of different opponents at one table.


class Side:
    """An agent, or one for each opposing seat, under one name. Making it checks that they load and play the rules."""

    def __init__(
        self, sources: Opponents, rules: Rules, seed: int, name: str | None = None, network: Any = None
    ) -> None:
        self._sources = opponent_list(sources, rules)
        self._rules = rules
        self._seed = seed
        self._network = network
        self._used = False
        self.adapters = [self._load(place) for place in range(len(self._sources))]
        self.name = name or JOINER.join(adapter.name for adapter in self.adapters)
        if len(self.adapters) == 1:
            self.adapters[0].name = self.name

    def _load(self, place: int) -> Adapter:
        """Two of one class get different seeds."""
        return seated(self._sources[place], self._rules, self._seed ^ place, self._network)

    def start_afresh(self) -> None:
        """A user's class is made anew for each pairing, so that no result depends on those before it."""
        for place, adapter in enumerate(self.adapters):
            if self._used and not adapter.built_in and isinstance(self._sources[place], str | os.PathLike):
                self.adapters[place] = Adapter(self._load(place).agent, adapter.name)
        self._used = True
