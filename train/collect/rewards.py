"""A user's own reward for a round."""

from typing import NamedTuple

import numpy as np

from rummy500.agents.plugins import Plugin, blamed_on
from rummy500.env.engine.state import Array
from rummy500.env.errors import Rummy500Error

_LARGEST_REWARD = 1e9  # Beyond this, the critic's squared error could overflow.


class Rounds(NamedTuple):
    """Some rounds that have just ended. Each array has a row a round, and a column a seat."""

    margin: Array  # The seat's points less the mean of the others'. This is the usual reward.
    points: Array  # The seat's score in the round.
    laid: Array  # The points that it laid on the table.
    cards_left: Array
    went_out: Array
    scores: Array  # Its total in the match, with this round.
    won: Array  # Whether it won the match with this round.
    chance_gained: Array  # How much the round changed its chance of winning the match.


def finished_rounds(tables: Array, margins: Array, chance_gained: Array) -> Rounds:
    """From the engine's records of the tables."""
    players = margins.shape[1]
    seats = tables["seats"][:, :players]
    return Rounds(
        margin=margins.astype(np.float64),
        points=seats["round_score"].astype(np.float64),
        laid=seats["laid"].astype(np.float64),
        cards_left=seats["hand_size"].astype(np.int64),
        went_out=seats["hand_size"] == 0,
        scores=seats["score"].astype(np.float64),
        won=tables["winner"][:, None] == np.arange(players),
        chance_gained=chance_gained.astype(np.float64),
    )


def shaped_rewards(function: Plugin, rounds: Rounds) -> Array:
    shape = rounds.margin.shape
    with blamed_on(f"reward {function.name}"):
        rewards = np.asarray(function.call(rounds))
    if rewards.shape != shape or rewards.dtype.kind not in "biuf":
        raise Rummy500Error(
            f"The reward {function.name} returned {rewards.dtype} of shape {rewards.shape}. "
            f"Return a number for each round and seat, in the shape of rounds.margin: {shape}."
        )
    if not (abs(rewards.astype(np.float64)) <= _LARGEST_REWARD).all():
        raise Rummy500Error(
            f"The reward {function.name} returned NaN, or a number beyond {_LARGEST_REWARD:g}. Check its arithmetic."
        )
    return rewards.astype(np.float64)
