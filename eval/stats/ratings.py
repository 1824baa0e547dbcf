"""Ratings on the Elo scale, by maximum likelihood.

A seat's chance of winning is proportional to 10 ** (rating / 400). For two seats that is Elo's formula.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rummy500.env.engine.state import Array
from rummy500.eval.stats.intervals import Interval, Z

_ELO_A_LOGIT = 400 / math.log(10)
_EXTRA = 0.5  # Of a win and of a loss, added to each pairing so that a clean sweep has a finite rating.


class Rating(NamedTuple):
    elo: float
    ci95: Interval


class Duel(NamedTuple):
    """One agent against another in all other seats. Every duel's deal number i has the same cards."""

    agent: int
    opponent: int
    wins: Array  # The agent's, in each deal.
    losses: Array


def rate(duels: Sequence[Duel], agents: int, players: int) -> list[Rating]:
    """A rating for each agent, with agent 0 fixed at 0. The duels must link every agent to it."""
    from scipy.optimize import minimize
    from scipy.special import expit

    design = np.array([np.eye(agents)[duel.agent] - np.eye(agents)[duel.opponent] for duel in duels])[:, 1:]
    wins, losses = np.array([(duel.wins.sum(), duel.losses.sum()) for duel in duels]).T + _EXTRA
    outnumbered = math.log(players - 1)

    def misfit(strengths: Array) -> tuple[float, Array]:
        logits = design @ strengths - outnumbered
        cost = wins @ np.logaddexp(0, -logits) + losses @ np.logaddexp(0, logits)
        return cost, design.T @ ((wins + losses) * expit(logits) - wins)

    def information(strengths: Array) -> Array:
        chances = expit(design @ strengths - outnumbered)
        return (design.T * (wins + losses) * chances * (1 - chances)) @ design

    strengths = minimize(misfit, np.zeros(agents - 1), jac=True, hess=information, method="trust-exact").x
    pull = design @ np.linalg.inv(information(strengths))  # How one more win in each duel moves each strength.
    reaches = Z * _ELO_A_LOGIT * np.sqrt(_variances(duels, expit(design @ strengths - outnumbered), pull))
    floored, capped = _bounded(duels, agents)
    return [Rating(0.0, (0.0, 0.0))] + [
        Rating(elo, (elo - reach if floored[agent] else -math.inf, elo + reach if capped[agent] else math.inf))
        for agent, (elo, reach) in enumerate(zip((_ELO_A_LOGIT * strengths).tolist(), reaches.tolist(), strict=True), 1)
    ]


def _variances(duels: Sequence[Duel], chances: Array, pull: Array) -> Array:
    """The sandwich estimate, with a deal in all the duels as one unit."""
    surprises = np.zeros((max(len(duel.wins) for duel in duels), len(duels)))
    for column, (duel, chance) in enumerate(zip(duels, chances, strict=True)):
        surprise = duel.wins - chance * (duel.wins + duel.losses)
        surprises[: len(surprise), column] = surprise - surprise.mean()
    extra = _EXTRA * (chances**2 + (1 - chances) ** 2)
    deals = max(len(surprises), 2)
    return ((surprises @ pull) ** 2).sum(axis=0) * deals / (deals - 1) + extra @ pull**2


def _bounded(duels: Sequence[Duel], agents: int) -> tuple[Array, Array]:
    """Who has a chain of wins leading to agent 0, and so a lower bound; and who a chain of losses."""
    from scipy.sparse.csgraph import shortest_path

    beat = np.zeros((agents, agents), np.bool_)
    for duel in duels:
        beat[duel.agent, duel.opponent] |= duel.wins.any()
        beat[duel.opponent, duel.agent] |= duel.losses.any()
    linked = np.isfinite(shortest_path(beat, unweighted=True))
    return linked[:, 0], linked[0]
