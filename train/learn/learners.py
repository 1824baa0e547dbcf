"""The learners: how each picks its moves in play, and its loss."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from rummy500.agents.features.v1.race import CHANCE_VALUE, MARGIN_VALUE
from rummy500.env.engine.state import Array
from rummy500.train.collect.experience import Decisions
from rummy500.train.learn.networks import Model, log_softmax
from rummy500.train.settings import Settings

_FINAL_ENTROPY = 0.1  # As a part of the first.


class Learner(Protocol):
    smoothing: float  # The λ of its returns.

    def choose(self, model: Model, decisions: Decisions, rng: np.random.Generator) -> Decisions:
        """The decisions with their choice and values filled in, and whatever else the loss needs."""

    def losses(self, model: Model, decisions: Decisions, returns: Array, progress: float) -> dict[str, Tensor]:
        """The named terms of the loss. `progress` goes from 0 to 1 over the run."""


def _blend(settings: Settings, values: Array) -> Array:
    return (1 - settings.win_weight) * values[:, MARGIN_VALUE] + settings.win_weight * values[:, CHANCE_VALUE]


def _best_of_each(scores: Array, decisions: Decisions) -> Array:
    """The place of the highest score among each decision's moves."""
    offsets = decisions.offsets
    best = scores == np.repeat(np.maximum.reduceat(scores, offsets), decisions.counts)
    return np.maximum.reduceat(np.where(best, np.arange(len(scores)), 0), offsets) - offsets


class PPO:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.smoothing = settings.gae_lambda

    @torch.no_grad()
    def choose(self, model: Model, decisions: Decisions, rng: np.random.Generator) -> Decisions:
        scores, values = model(decisions)
        log_chances = log_softmax(scores, model.rows(decisions), len(values)).cpu().numpy()
        choice = _best_of_each(log_chances + rng.gumbel(size=len(log_chances)), decisions)  # A draw from the softmax.
        chosen = log_chances[decisions.offsets + choice]
        return decisions._replace(choice=choice, log_chance=chosen, values=values.cpu().numpy())

    def losses(self, model: Model, decisions: Decisions, returns: Array, progress: float) -> dict[str, Tensor]:
        settings, gains = self.settings, _blend(self.settings, returns - decisions.values)
        advantages = model.tensor((gains - gains.mean()) / (gains.std() + np.float32(1e-6)))
        scores, values = model(decisions)
        log_chances = log_softmax(scores, model.rows(decisions), len(values))
        chosen = log_chances.index_select(0, model.tensor(decisions.offsets + decisions.choice))
        ratio = (chosen - model.tensor(decisions.log_chance)).exp()
        clipped = ratio.clamp(1 - settings.clip, 1 + settings.clip)
        entropy = -(log_chances.exp() * log_chances).sum() / len(values)
        return {
            "policy": -torch.minimum(ratio * advantages, clipped * advantages).mean(),
            "entropy": -settings.entropy * (1 - (1 - _FINAL_ENTROPY) * progress) * entropy,
            "critic": torch.nn.functional.mse_loss(values, model.tensor(returns)),
        }


class DeepMonteCarlo:
    """A move's score is its action value, fitted to the whole round's result.

    The critic's value is taken off first. That changes no choice, and removes much of the luck from the target.
    """

    smoothing = 1.0

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @torch.no_grad()
    def choose(self, model: Model, decisions: Decisions, rng: np.random.Generator) -> Decisions:
        scores, values = model(decisions)
        explores = rng.random(len(values)) < self.settings.exploration
        choice = np.where(explores, rng.integers(decisions.counts), _best_of_each(scores.cpu().numpy(), decisions))
        return decisions._replace(choice=choice, values=values.cpu().numpy())

    def losses(self, model: Model, decisions: Decisions, returns: Array, progress: float) -> dict[str, Tensor]:
        made = np.zeros_like(decisions.tried)
        made[decisions.offsets + decisions.choice] = True
        scores, values = model(decisions.only_moves(made))
        targets = model.tensor(_blend(self.settings, returns - decisions.values))
        return {
            "policy": torch.nn.functional.mse_loss(scores, targets),
            "critic": torch.nn.functional.mse_loss(values, model.tensor(returns)),
        }


class PairedRollouts:
    """Tries the policy's favourites on the same deal, and fits their scores' differences to those in worth.

    PPO learns about a move only when it happens to play it, which a sure policy seldom does.
    """

    CANDIDATES = 4
    SCORE_GAP = 6.0  # Moves further below the best are not tried.
    SCORE_WORTH = 0.003  # What a point of score stands for: about what it does in a policy that PPO has trained.
    GREED = 2.0  # Sharpens the softmax from which the move to play is drawn.

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.smoothing = settings.gae_lambda

    @torch.no_grad()
    def choose(self, model: Model, decisions: Decisions, rng: np.random.Generator) -> Decisions:
        scores, values = (tensor.cpu().numpy() for tensor in model(decisions))
        noise = rng.gumbel(size=len(scores))
        choice = _best_of_each(self.GREED * scores + noise, decisions)
        return decisions._replace(choice=choice, values=values, tried=self._favourites(scores + noise, decisions))

    def _favourites(self, scores: Array, decisions: Decisions) -> Array:
        """Marks none where only one move is in question."""
        offsets = decisions.offsets
        counts = decisions.counts
        tried = np.zeros(len(scores), np.bool_)
        close = scores >= np.repeat(np.maximum.reduceat(scores, offsets), counts) - self.SCORE_GAP
        for _ in range(self.CANDIDATES):
            tried[offsets + _best_of_each(np.where(tried, -np.inf, scores), decisions)] = True
        return tried & close & np.repeat(np.add.reduceat(close, offsets, dtype=np.int64) > 1, counts)

    def losses(self, model: Model, decisions: Decisions, returns: Array, progress: float) -> dict[str, Tensor]:
        decisions = decisions.only_moves(decisions.tried)
        (scores, values) = model(decisions)
        rows = model.rows(decisions)
        errors = self.SCORE_WORTH * scores - model.tensor(_blend(self.settings, decisions.worth))
        means = errors.new_zeros(len(values)).index_add(0, rows, errors) / model.tensor(decisions.counts.clip(min=1))
        return {
            "policy": (errors - means[rows]).square().sum() / len(values) / self.SCORE_WORTH,
            "critic": torch.nn.functional.mse_loss(values, model.tensor(returns)),
        }


def make_learner(settings: Settings) -> Learner:
    learners: dict[str, Callable[[Settings], Learner]] = {"ppo": PPO, "dmc": DeepMonteCarlo, "rollouts": PairedRollouts}
    return learners[settings.learner](settings)
