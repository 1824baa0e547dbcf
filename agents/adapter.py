"""The one way in which any agent is asked for its moves, whichever of the three methods it has."""

from collections.abc import Mapping, Set
from typing import Any

import numpy as np

from rummy500.agents.decisions import Decisions
from rummy500.agents.interface import AnyAgent, BuiltInAgent
from rummy500.agents.plugins import described
from rummy500.agents.text.agent import TextAgent
from rummy500.env.engine.state import Array
from rummy500.env.errors import IllegalActionError, Rummy500Error
from rummy500.env.games.game import View
from rummy500.env.games.refusals import checked_action
from rummy500.env.rules import Rules


class AgentError(Rummy500Error):
    """An agent failed at one of its decisions. `index` says which, and `rule` names a rule that it broke."""

    def __init__(self, name: str, what: str, index: int = 0, rule: str | None = None) -> None:
        super().__init__(f"The agent {name} {what}")
        self.what = what
        self.index = index
        self.rule = rule


def own_name(agent: object) -> str:
    """Its `name`, or else its class's."""
    name = getattr(agent, "name", None)
    return name if isinstance(name, str) and name.strip() else type(agent).__name__


def _takes_decisions(agent: object) -> bool:
    """Not if a subclass has its own `act_batch`, or if the agent only forwards the name to one that it wraps."""
    for kind in type(agent).__mro__:
        if methods := {"act_decisions", "act_batch"} & vars(kind).keys():
            return "act_decisions" in methods
    return not hasattr(agent, "act")


def _in_order(answers: Any) -> list[object]:
    """A dictionary's keys, or a set's items in any order, could pass for action ids."""
    if isinstance(answers, Mapping | Set):
        raise TypeError(f"the actions must be a list or an array, not a {type(answers).__name__}")
    return list(answers.tolist() if hasattr(answers, "tolist") else answers)


class Adapter:
    """An agent under its name. It turns whatever goes wrong in a user's agent into an `AgentError`."""

    def __init__(self, agent: AnyAgent, name: str | None = None) -> None:
        self.agent: Any = agent
        self.name = own_name(agent) if name is None else name
        self.built_in = isinstance(agent, BuiltInAgent)
        self.thread_safe = isinstance(agent, BuiltInAgent) and agent.thread_safe
        self.slow = isinstance(agent, BuiltInAgent) and agent.slow
        self._takes_decisions = _takes_decisions(agent)
        # A text agent gains nothing from a batch, whose matches would all end late.
        self.batched = (self._takes_decisions or hasattr(agent, "act_batch")) and not isinstance(agent, TextAgent)

    def check_rules(self, rules: Rules) -> None:
        if self.built_in:
            self.agent.check_rules(rules)

    def act(self, view: View, game: int = 0) -> int:
        return int(self.act_decisions(Decisions.from_views([view], [game]))[0])

    def act_decisions(self, decisions: Decisions) -> Array:
        """An action id for each decision. A user's may be illegal."""
        if self.built_in:
            return self.agent.act_decisions(decisions)
        answers = self._ask_at_once(decisions) if self._takes_decisions else self._ask_views(decisions.views())
        if len(answers) != len(decisions):
            asked = "decisions" if self._takes_decisions else "views"
            what = f"returned {len(answers)} actions for {len(decisions)} {asked}. Return one for each."
            raise AgentError(self.name, what)
        return np.array([self._action(answer, index) for index, answer in enumerate(answers)], np.int64)

    def _ask_at_once(self, decisions: Decisions) -> list[object]:
        try:
            return _in_order(self.agent.act_decisions(decisions))
        except (Exception, SystemExit) as error:
            raise self._raised(error, 0) from error

    def _ask_views(self, views: list[View]) -> list[object]:
        if not hasattr(self.agent, "act_batch"):
            return [self._ask_one(view, index) for index, view in enumerate(views)]
        try:
            return _in_order(self.agent.act_batch(list(views)))
        except (Exception, SystemExit) as error:
            raise self._blame(error, views) from error

    def _ask_one(self, view: View, index: int) -> object:
        try:
            return self.agent.act(view)
        except (Exception, SystemExit) as error:
            raise self._raised(error, index) from error

    def _blame(self, error: BaseException, views: list[View]) -> AgentError:
        """After a batch has failed, find a view that fails alone."""
        if len(views) == 1:
            return self._raised(error, 0)
        for index, view in enumerate(views):
            try:
                self.agent.act_batch([view])
            except (Exception, SystemExit) as alone:
                return self._raised(alone, index)
        what = f"raised {described(error)} for a batch of {len(views)}, but for none of them alone."
        return AgentError(self.name, what)

    def _raised(self, error: BaseException, index: int) -> AgentError:
        return AgentError(self.name, f"raised {described(error)}.", index)

    def _action(self, answer: object, index: int) -> int:
        try:
            return checked_action(answer)
        except IllegalActionError as error:
            what = f"gave no action. {error} Return one of view.legal_actions()."
            raise AgentError(self.name, what, index, rule="") from None
