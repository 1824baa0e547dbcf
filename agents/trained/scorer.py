"""Agents that play from trained weights."""

from typing import NamedTuple

import numpy as np

from rummy500.agents.features.packed import legal_of
from rummy500.agents.interface import CompiledAgent, mover_records
from rummy500.agents.trained.lookahead import Networks, look_ahead
from rummy500.agents.trained.policy import policy_actions
from rummy500.agents.trained.weights import Weights
from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.cards import BOARD_BITS
from rummy500.env.engine.single import view_observe
from rummy500.env.engine.state import MAX_SEATS, Array
from rummy500.env.engine.streams import new_streams
from rummy500.env.errors import Rummy500Error
from rummy500.env.rules import Rules
from rummy500.env.view import View

_ADVICE_ROLLOUTS = 1200
_FEWEST_DEALS = 16


class Advice(NamedTuple):
    """An agent's opinion of a position. Chances are of winning the match against equals, from 0 to 1."""

    action: int  # The agent's own move.
    values: dict[int, float]  # The chance after each legal move.
    win_chance: float  # The chance after `action`.


def networks_of(weights: Weights) -> Networks:
    return Networks(*map(weights.net, Networks._fields))


class ScorerAgent(CompiledAgent):
    """Plays the move that the network scores highest."""

    def __init__(self, weights: Weights, seed: int | None = None) -> None:
        super().__init__(seed)
        self._nets = networks_of(weights)

    def _choose(self, views: Array, streams: Array) -> Array:
        actions = np.empty(len(views), np.int64)
        policy_actions(self._nets.policy, self._nets.belief, views, actions)
        return actions

    def _look_ahead(self, views: Array, actions: Array, deals: int, streams: Array) -> tuple[Array, Array]:
        """For one view: the policy's score for each action, and a row of chances for each deal."""
        scores = np.empty(len(actions), np.float32)
        chances = np.empty((deals, len(actions)))
        odds = np.empty((MAX_SEATS, BOARD_BITS), np.float32)
        look_ahead(self._nets, views, np.ascontiguousarray(actions), streams, odds, scores, chances)
        return scores, chances

    def _advice_rollouts(self) -> int:
        return _ADVICE_ROLLOUTS

    def advise(self, view: View) -> Advice:
        """A value for every legal move. The same view gets the same advice, and the agent's play is not disturbed."""
        views = mover_records(view)
        streams = new_streams(0, 1)
        action = int(self._choose(views, streams)[0])
        actions = legal_of(views)[0]
        deals = max(self._advice_rollouts() // len(actions), _FEWEST_DEALS)
        chances = self._look_ahead(views, actions, deals, streams)[1].mean(axis=0).clip(0, 1)
        values = dict(zip(actions.tolist(), chances.tolist(), strict=True))
        return Advice(action, values, values[action])


class PlainAgent(CompiledAgent):
    """Plays the legal move with the highest output of a network on the observation."""

    def __init__(self, weights: Weights, seed: int | None = None) -> None:
        super().__init__(seed)
        self._net = weights.net("policy")
        self._players = weights.rules[0].players

    def _check_rules(self, rules: Rules) -> None:
        if rules.players != self._players:
            raise Rummy500Error(
                f"This plain network was trained for {self._players} players and cannot play with {rules.players}. "
                f"Use --players {self._players}."
            )

    def _choose(self, views: Array, streams: Array) -> Array:
        net = self._net
        inputs = np.empty((len(views), len(net.first)), np.float32)
        masks = np.empty((len(views), ACTION_COUNT), np.int8)
        for i in range(len(views)):
            view_observe(views[i : i + 1], inputs[i], masks[i])
        values = np.maximum(inputs @ net.first + net.first_bias, 0)
        for weights, bias in zip(net.hidden, net.hidden_bias, strict=True):
            values = np.maximum(values @ weights + bias, 0)
        return np.where(masks, values @ net.last.T + net.last_bias, -np.inf).argmax(axis=1)


def trained_agent(weights: Weights, seed: int | None = None) -> CompiledAgent:
    return PlainAgent(weights, seed) if weights.design.network == "plain" else ScorerAgent(weights, seed)
