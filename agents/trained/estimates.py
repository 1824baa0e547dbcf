"""Weighs the rollouts of a decision's moves against what the policy's scores said of them beforehand.

A move is always compared with the policy's favourite on the same deals, since the luck of a deal is most of its noise.
"""

from typing import NamedTuple

import numpy as np

from rummy500.agents.trained.search_params import SearchParams
from rummy500.env.engine.state import Array

_ROUNDING = 1e-10  # A sum of squared gains below this is only the networks' rounding.


class Estimates(NamedTuple):
    """For each move."""

    chance: Array
    points: Array
    error: Array  # Of its difference in chance from the policy's favourite.
    same: Array  # Whether it equalled the favourite on every deal, as the same turn in another order does.


class Evidence:
    """The rollouts so far, for moves in falling order of their scores. Only sums over the deals are kept."""

    def __init__(self, scores: Array, params: SearchParams) -> None:
        self._params = params
        self._gaps = (scores[0] - scores).astype(np.float64)
        self._deals = np.zeros(len(scores))
        self._favourite = np.zeros(2)  # Its chance and its margin.
        self._gains = np.zeros((len(scores), 2))  # Each move's, over the favourite, in those two.
        self._products = np.zeros((len(scores), 2, 2))  # Of each pair of those gains.

    def add(self, tried: Array, chance: Array, margin: Array) -> None:
        """Both are deals × moves. `tried` are the places of those moves, and starts with the favourite's, 0."""
        found = np.stack([chance, margin], axis=2)
        gains = found - found[:, :1]
        self._deals[tried] += len(found)
        self._favourite += found[:, 0].sum(axis=0)
        self._gains[tried] += gains.sum(axis=0)
        self._products[tried] += np.einsum("dmi,dmj->mij", gains, gains)

    def estimates(self) -> Estimates:
        params = self._params
        chance, margin = (self._favourite / self._deals[0]).tolist()
        chance = min(max(chance, 0.0), 1.0)
        stake = 4 * chance * (1 - chance)
        scale = max(stake, params.least_stake)

        # Once the match is all but decided, points stand in for the chance.
        gain = self._measure(1, (scale - stake) * params.point_worth, scale * params.usual_spread)
        points = self._measure(0, 1, params.usual_spread / params.point_worth)
        weight, error = _trust(gain, self._deals, params)
        error[0] = 0
        return Estimates(chance + gain.blended(weight), margin + points.blended(weight), error, gain.same)

    def _measure(self, of_chance: float, of_margin: float, usual_spread: float) -> "_Gain":
        """The gains in so much of the chance plus so much of the margin."""
        params = self._params
        mix = np.array([of_chance, of_margin])
        total = self._gains @ mix
        squares = self._products @ mix @ mix
        mean = total / np.maximum(self._deals, 1)
        scatter = np.maximum(squares - total * mean, 0) + params.spread_deals * usual_spread**2
        spread = np.sqrt(scatter / (np.maximum(self._deals - 1, 0) + params.spread_deals))
        same = (squares < _ROUNDING) & (self._deals > 0)
        return _Gain(mean, spread, -params.score_worth * spread * self._gaps, same)


class _Gain(NamedTuple):
    """Each move's, over the favourite."""

    mean: Array  # Over its deals, and 0 without any.
    spread: Array  # The standard deviation on one deal. The usual one counts as a few deals more.
    expected: Array  # From its score alone.
    same: Array

    def blended(self, weight: Array) -> Array:
        return weight * self.mean + (1 - weight) * self.expected


def _trust(gain: _Gain, deals: Array, params: SearchParams) -> tuple[Array, Array]:
    """The weight of each move's mean gain beside what was expected, by their precisions, and the error that is left."""
    tried = deals > 0
    noise = gain.spread**2 * (1 / np.maximum(deals, 1) + params.critic_doubt**2)
    surprise = np.maximum((gain.mean - gain.expected) ** 2 - params.surprise_errors**2 * noise, 0) * tried
    doubt = (params.score_doubt * gain.spread) ** 2 + surprise
    weight = doubt / (doubt + noise) * tried
    return weight, np.sqrt((1 - weight) * doubt)
