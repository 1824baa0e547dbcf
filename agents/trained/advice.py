"""A value for every legal move, within a bounded amount of work."""

from typing import NamedTuple

import numpy as np

from rummy500.agents.decisions import Decisions
from rummy500.agents.trained.lookahead import LookAhead
from rummy500.agents.trained.networks import Networks
from rummy500.env.engine.state import Array
from rummy500.env.engine.streams import new_streams

USUAL_ROLLOUTS = 1200
_FEWEST_DEALS = 16  # If the work allows.
_WORK_A_ROLLOUT = 500  # What is allowed. A rollout from a usual hand takes less than half of it.
_DEALS_WORTH_HAVING = 3  # When the work is short, fewer moves are tried rather than fewer deals than this.
_SCORE_WORTH = 0.0005  # The chance that a point of the policy's score stands for, in a move that is not tried.


class Advice(NamedTuple):
    """An agent's opinion of a position. Chances are of winning the match against equals, from 0 to 1."""

    action: int  # The agent's own move.
    values: dict[int, float]  # The chance after each legal move.
    win_chance: float  # The chance after `action`.


def advice_for(networks: Networks, decision: Decisions, action: int, rollouts: int) -> Advice:
    """With a huge hand only the policy's favourites are tried, and the rest are ranked below them by their scores."""
    actions = decision.actions
    scores = networks.scores(decision)
    order = np.lexsort((-scores, actions != action))
    tried = _chances(LookAhead(networks, decision), actions[order], rollouts)
    gaps = scores[order[len(tried) - 1]] - scores[order[len(tried) :]]
    chances = np.empty(len(actions))
    chances[order] = np.concatenate([tried, tried.min() - _SCORE_WORTH * gaps.clip(min=0)])
    values = dict(zip(actions.tolist(), chances.clip(0, 1).tolist(), strict=True))
    return Advice(action, values, values[action])


def _chances(look_ahead: LookAhead, actions: Array, rollouts: int) -> Array:
    """The mean chance after each of the first actions: as many of them, and on as many deals, as the work allows."""
    allowed = rollouts * _WORK_A_ROLLOUT
    look_ahead.chances(actions[:1], 1, new_streams(1, 1))  # To see what a rollout costs here.
    affordable = allowed // max(look_ahead.work, 1)
    actions = actions[: max(affordable // _DEALS_WORTH_HAVING, 1)]
    stream = new_streams(0, 1)
    chances = _first_deal(look_ahead, actions, stream, allowed)
    wanted = max(rollouts // len(actions), _FEWEST_DEALS)
    while len(chances) < wanted and chances.shape[1] == len(actions):
        deals = min(wanted - len(chances), (allowed - look_ahead.work) * len(chances) // max(look_ahead.work, 1))
        if deals < 1:
            break
        chances = np.concatenate([chances, look_ahead.chances(actions, deals, stream)])
    return chances.mean(axis=0)


def _first_deal(look_ahead: LookAhead, actions: Array, stream: Array, allowed: int) -> Array:
    """In groups that double, since the first move can be far cheaper than the rest."""
    start = stream.copy()
    chances = np.empty((1, 0))
    while (done := chances.shape[1]) < len(actions) and (done == 0 or look_ahead.work < allowed):
        stream[:] = start
        group = actions[done : done + max(done, _FEWEST_DEALS)]
        chances = np.concatenate([chances, look_ahead.chances(group, 1, stream)], axis=1)
    return chances
