"""Weighs the rollouts of a decision's moves against what the policy's scores said of them beforehand.

A move is always compared with the policy's favourite on the same deals, since the luck of a deal is most of its noise.
"""

from typing import NamedTuple

import numpy as np

from rummy500.env.engine.state import Array

# In an even match, as chances of winning. They shrink as the match is decided, and with them all differences.
_USUAL_SPREAD = 0.04  # Of the difference between two moves on one deal.
_POINT_WORTH = 0.0016

# As shares of a move's own spread, since a move that changes more can also be more wrong.
# They are fitted to longer rollouts with the true hands, in the champion's self-play.
_SCORE_WORTH = 0.02  # What a point of the policy's score stands for.
_SCORE_DOUBT = 0.11  # How far a move's true value usually is from that.
_CRITIC_DOUBT = 0.08  # The critic's error, which more deals do not remove.

_SPREAD_DEALS = 2  # The usual spread counts as so many deals.
_SURPRISE_ERRORS = 2.5  # A difference this far from the policy's opinion shows that the opinion is worth little.
_LEAST_STAKE = 0.02  # So that points still decide where the match is all but decided.


class Estimates(NamedTuple):
    """For each move."""

    chance: Array
    points: Array
    error: Array  # Of its difference in chance from the policy's favourite.


class Evidence:
    """The rollouts so far, for moves in falling order of their scores."""

    def __init__(self, scores: Array) -> None:
        self._gaps = scores[0] - scores
        self._chance: list[Array] = []  # Each is deals × moves, with NaN where a move was not tried.
        self._margin: list[Array] = []

    def add(self, tried: Array, chance: Array, margin: Array) -> None:
        """`tried` are the places of these columns' moves. It starts with the favourite's, 0."""
        for found, kept in ((chance, self._chance), (margin, self._margin)):
            kept.append(np.full((len(found), len(self._gaps)), np.nan))
            kept[-1][:, tried] = found

    def estimates(self) -> Estimates:
        chance = np.concatenate(self._chance)
        margin = np.concatenate(self._margin)
        favourite = float(np.clip(chance[:, 0].mean(), 0, 1))
        stake = 4 * favourite * (1 - favourite)
        scale = max(stake, _LEAST_STAKE)
        points = margin - margin[:, :1]
        gains = chance - chance[:, :1] + (scale - stake) * _POINT_WORTH * points
        spread = _spread(gains, scale * _USUAL_SPREAD)
        expected = -_SCORE_WORTH * spread * self._gaps
        weight, error = _trust(gains, expected, spread)
        gain = weight * _mean(gains) + (1 - weight) * expected
        point_gain = weight * _mean(points) + (1 - weight) * expected / (scale * _POINT_WORTH)
        error[0] = 0
        return Estimates(favourite + gain, margin[:, 0].mean() + point_gain, error)


def _mean(columns: Array) -> Array:
    """0 for a move that was not tried."""
    return np.nansum(columns, axis=0) / np.isfinite(columns).sum(axis=0).clip(min=1)


def _spread(gains: Array, usual: float) -> Array:
    """Each move's standard deviation over the deals. With few deals it stays near the usual one."""
    freedom = (np.isfinite(gains).sum(axis=0) - 1).clip(min=0)
    squares = np.nansum((gains - _mean(gains)) ** 2, axis=0)
    return np.sqrt((squares + _SPREAD_DEALS * usual**2) / (freedom + _SPREAD_DEALS))


def _trust(gains: Array, expected: Array, spread: Array) -> tuple[Array, Array]:
    """The weight of each move's mean gain beside what was expected, by their precisions, and the error that is left."""
    deals = np.isfinite(gains).sum(axis=0)
    noise = spread**2 * (1 / deals.clip(min=1) + _CRITIC_DOUBT**2)
    surprise = ((_mean(gains) - expected) ** 2 - _SURPRISE_ERRORS**2 * noise).clip(min=0) * (deals > 0)
    doubt = (_SCORE_DOUBT * spread) ** 2 + surprise
    weight = doubt / (doubt + noise) * (deals > 0)
    return weight, np.sqrt((1 - weight) * doubt)
