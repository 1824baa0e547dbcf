"""What an agent is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeGuard, runtime_checkable

import numpy as np

from rummy500.env.engine.state import Array
from rummy500.env.engine.streams import new_streams
from rummy500.env.errors import Rummy500Error, checked_seed, shown
from rummy500.env.rules import Rules
from rummy500.env.view import View, view_records


@runtime_checkable
class Agent(Protocol):
    """Anything with `act`. An agent may also have `act_batch(views)`, which returns an action a view."""

    def act(self, view: View) -> int:
        """One of `view.legal_actions()`."""


def is_agent(thing: object) -> TypeGuard[Agent]:
    """A class has `act` too, but only its instances can play."""
    return isinstance(thing, Agent) and not isinstance(thing, type)


def answers_of(agent: Agent, views: Sequence[View]) -> list[object]:
    """What a user's agent returns for these views, unchecked. One with `act_batch` is asked once."""
    return list(agent.act_batch(list(views))) if hasattr(agent, "act_batch") else [agent.act(view) for view in views]


def mover_records(view: View) -> Array:
    """The records of a view that has a move to make."""
    if not isinstance(view, View):
        raise Rummy500Error(f"An agent acts on a view, such as game.view(), not on {shown(view)}.")
    if view.phase == "over" or view.seat != view.current_player:
        raise Rummy500Error(f"Seat {view.seat} has no move to make. Give the view of the seat to move.")
    return view_records(view)


class CompiledAgent(ABC):
    """One of our own agents, which can act on whole arrays of the engine's view records."""

    def __init__(self, seed: int | None = None) -> None:
        self._streams = new_streams(checked_seed(seed), 1)

    @abstractmethod
    def _choose(self, views: Array, streams: Array) -> Array:
        """An action for each mover's view, drawing on the stream of the same index. Safe on many threads."""

    def _check_rules(self, rules: Rules) -> None:  # noqa: B027 (most agents play all rules)
        """Raise if this agent cannot play these rules."""

    def act(self, view: View) -> int:
        records = mover_records(view)
        self._check_rules(view.rules)
        return int(self._choose(records, self._streams)[0])


class PolicyAgent:
    """An agent from a function of the observation and the action mask, such as another library's policy.

    With `batched`, the function takes arrays with a row a game and returns an action a row.
    """

    def __init__(self, policy: Callable[[Array, Array], Any], batched: bool = False) -> None:
        self._policy = policy
        self._batched = batched

    def act(self, view: View) -> int:
        return self.act_batch([view])[0]

    def act_batch(self, views: Sequence[View]) -> list[int]:
        seen = [view.observe() for view in views]
        if not self._batched:
            return [int(self._policy(observation, mask)) for observation, mask in seen]
        observations, masks = zip(*seen, strict=True)
        return np.asarray(self._policy(np.stack(observations), np.stack(masks))).reshape(-1).tolist()
