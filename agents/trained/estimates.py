"""Weighs the rollouts of a decision's moves against what the policy's scores said of them beforehand.

A move is always compared with the policy's favourite on the same deals, since the luck of a deal is most of its noise.
"""

from typing import NamedTuple

import numpy as np

from rummy500.agents.trained.search_params import SearchParams
from rummy500.env.engine.state import Array


class Estimates(NamedTuple):
    """For each move."""

    chance: Array
    points: Array
    error: Array  # Of its difference in chance from the policy's favourite.


class Evidence:
    """The rollouts so far, for moves in falling order of their scores."""

    def __init__(self, scores: Array, params: SearchParams) -> None:
        self._params = params
        self._gaps = scores[0] - scores
        self._chance: list[Array] = []  # Each is deals × moves, with NaN where a move was not tried.
        self._margin: list[Array] = []

    def add(self, tried: Array, chance: Array, margin: Array) -> None:
        """`tried` are the places of these columns' moves. It starts with the favourite's, 0."""
        for found, kept in ((chance, self._chance), (margin, self._margin)):
            kept.append(np.full((len(found), len(self._gaps)), np.nan))
            kept[-1][:, tried] = found

    def estimates(self) -> Estimates:
        params = self._params
        chance = np.concatenate(self._chance)
        margin = np.concatenate(self._margin)
        favourite = float(np.clip(chance[:, 0].mean(), 0, 1))
        stake = 4 * favourite * (1 - favourite)
        scale = max(stake, params.least_stake)
        points = margin - margin[:, :1]
        gains = chance - chance[:, :1] + (scale - stake) * params.point_worth * points
        spread = _spread(gains, scale * params.usual_spread, params.spread_deals)
        expected = -params.score_worth * spread * self._gaps
        weight, error = _trust(gains, expected, spread, params)
        gain = weight * _mean(gains) + (1 - weight) * expected
        point_gain = weight * _mean(points) + (1 - weight) * expected / (scale * params.point_worth)
        error[0] = 0
        return Estimates(favourite + gain, margin[:, 0].mean() + point_gain, error)


def _mean(columns: Array) -> Array:
    """0 for a move that was not tried."""
    return np.nansum(columns, axis=0) / np.isfinite(columns).sum(axis=0).clip(min=1)


def _spread(gains: Array, usual: float, usual_deals: int) -> Array:
    """Each move's standard deviation over the deals. The `usual` one counts as so many deals more."""
    freedom = (np.isfinite(gains).sum(axis=0) - 1).clip(min=0)
    squares = np.nansum((gains - _mean(gains)) ** 2, axis=0)
    return np.sqrt((squares + usual_deals * usual**2) / (freedom + usual_deals))


def _trust(gains: Array, expected: Array, spread: Array, params: SearchParams) -> tuple[Array, Array]:
    """The weight of each move's mean gain beside what was expected, by their precisions, and the error that is left."""
    deals = np.isfinite(gains).sum(axis=0)
    noise = spread**2 * (1 / deals.clip(min=1) + params.critic_doubt**2)
    surprise = ((_mean(gains) - expected) ** 2 - params.surprise_errors**2 * noise).clip(min=0) * (deals > 0)
    doubt = (params.score_doubt * spread) ** 2 + surprise
    weight = doubt / (doubt + noise) * (deals > 0)
    return weight, np.sqrt((1 - weight) * doubt)
