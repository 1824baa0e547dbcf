"""What an agent is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeAlias, TypeGuard, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from rummy500.agents.decisions import Decisions, decision_of
from rummy500.agents.moves import whole_numbers
from rummy500.env.engine.state import Array
from rummy500.env.engine.streams import new_streams
from rummy500.env.errors import checked_seed
from rummy500.env.games.game import View
from rummy500.env.rules import Rules


@runtime_checkable
class Agent(Protocol):
    """Anything with `act`. An agent may also have `act_batch(views)`, which returns an action a view."""

    def act(self, view: View) -> int:
        """One of `view.legal_actions()`."""


@runtime_checkable
class BatchAgent(Protocol):
    """Anything with `act_decisions`. Evaluation, training and the environments ask every agent in this way."""

    def act_decisions(self, decisions: Decisions) -> ArrayLike:
        """A legal action for each decision."""


AnyAgent: TypeAlias = Agent | BatchAgent


def is_agent(thing: object) -> TypeGuard[AnyAgent]:
    """A class has the methods too, but only its instances can play."""
    return isinstance(thing, Agent | BatchAgent) and not isinstance(thing, type)


class BuiltInAgent(ABC):
    """One of our own agents. It keeps no memory, so a forced move need not be put to it."""

    name = ""
    slow = False  # True if a move can take so long that it must be asked for few at a time.
    thread_safe = True  # False if it runs a user's code.

    def __init__(self, seed: int | None = None) -> None:
        self._stream = new_streams(checked_seed(seed), 1)

    @abstractmethod
    def act_decisions(self, decisions: Decisions) -> Array:
        """A legal action for each decision."""

    def act(self, view: View) -> int:
        return int(self.act_decisions(decision_of(view))[0])

    def check_rules(self, rules: Rules) -> None:  # noqa: B027 (most agents play all rules)
        """Raise if this agent cannot play these rules."""

    def _streams_for(self, decisions: Decisions) -> Array:
        """A random stream for each decision: its game's, or else from the agent's own."""
        if decisions.streams is not None:
            return decisions.streams
        if len(decisions) == 1:
            return self._stream
        streams = new_streams(int(self._stream["state"][0]), len(decisions) + 1)
        self._stream = streams[-1:].copy()
        return streams[:-1]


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
        return self._ask([observation for observation, _ in seen], [mask for _, mask in seen])

    def act_decisions(self, decisions: Decisions) -> list[int]:
        return self._ask(decisions.observations(), decisions.masks())

    def _ask(self, observations: Sequence[Array] | Array, masks: Sequence[Array] | Array) -> list[int]:
        if self._batched:
            return whole_numbers(self._policy(np.asarray(observations), np.asarray(masks)), len(masks), "an action")
        answers = map(self._policy, observations, masks)
        return [whole_numbers(answer, 1, "an action")[0] for answer in answers]
