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
_WORK_A_SEAT = 17  # Allowed for each rollout: about twice what one takes from a usual hand.
_FIRST_DEALS_SHARE = 0.4  # Of the work. Moves that do not fit into it are not tried.
_GROWTH = 16  # Of the number of deals in a step, since the first few can be unusually cheap.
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
    allowed = rollouts * decision.rules.players * _WORK_A_SEAT
    tried = _chances(LookAhead(networks, decision), actions[order], rollouts, allowed)
    gaps = scores[order[len(tried) - 1]] - scores[order[len(tried) :]]
    chances = np.empty(len(actions))
    chances[order] = np.concatenate([tried, tried.min() - _SCORE_WORTH * gaps.clip(min=0)])
    values = dict(zip(actions.tolist(), chances.clip(0, 1).tolist(), strict=True))
    return Advice(action, values, values[action])


def _chances(look_ahead: LookAhead, actions: Array, rollouts: int, allowed: int) -> Array:
    """The mean chance after each of the first actions: as many of them, and on as many deals, as the work allows."""
    wanted = max(rollouts // len(actions), _FEWEST_DEALS)
    stream = new_streams(0, 1)
    chances = _first_deal(look_ahead, actions, stream, _FIRST_DEALS_SHARE * allowed)
    tried = actions[: chances.shape[1]]
    while True:
        affordable = (allowed - look_ahead.work) * len(chances) // max(look_ahead.work, 1)
        deals = min(wanted - len(chances), affordable, _GROWTH * len(chances))
        if deals < 1:
            return chances.mean(axis=0)
        chances = np.concatenate([chances, look_ahead.chances(tried, deals, stream)])


def _first_deal(look_ahead: LookAhead, actions: Array, stream: Array, allowed: float) -> Array:
    """In groups that double, since the first move can be far cheaper than the rest."""
    start = stream.copy()
    chances = look_ahead.chances(actions[:1], 1, stream)
    while (done := chances.shape[1]) < len(actions) and look_ahead.work < allowed:
        affordable = int((allowed - look_ahead.work) * done / max(look_ahead.work, 1))
        group = actions[done : done + min(max(affordable, 1), done + 1)]
        chances = np.concatenate([chances, look_ahead.chances(group, 1, start.copy())], axis=1)
    return chances
