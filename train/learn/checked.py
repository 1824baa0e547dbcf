"""Makes a run's learner, and checks what it returns. Ours and a user's go through the same checks."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from torch import Tensor

from rummy500.agents.plugins import Plugin, blamed_on
from rummy500.agents.trained.networks import Networks
from rummy500.env.engine.state import Array
from rummy500.env.errors import Rummy500Error, shown
from rummy500.train.collect.batch import Batch, copy_of
from rummy500.train.collect.games import TrainingGames
from rummy500.train.learn.learners import PPO, DeepMonteCarlo, Learner, Policy
from rummy500.train.learn.rollouts import PairedRollouts
from rummy500.train.settings import Settings

LEARNERS: dict[str, Callable[[Settings], Learner]] = {"ppo": PPO, "dmc": DeepMonteCarlo, "rollouts": PairedRollouts}


class CheckedLearner:
    """`plugin` is the user's class, if the settings name one."""

    def __init__(self, settings: Settings, plugin: Plugin | None = None) -> None:
        self.built_in = plugin is None
        self.title = f"learner {settings.learner}"
        self._learner = plugin.make("learner", settings=settings) if plugin else LEARNERS[settings.learner](settings)
        if not all(callable(getattr(self._learner, method, None)) for method in ("choose", "losses")):
            raise self._error("needs the methods choose(batch, rng) and losses(policy, batch, progress). Add them")
        self.gae_lambda = getattr(self._learner, "gae_lambda", settings.gae_lambda)
        if not isinstance(self.gae_lambda, int | float) or not 0 <= self.gae_lambda <= 1:
            raise self._error(f"has a gae_lambda of {shown(self.gae_lambda)}. Give it a number from 0 to 1")

    def choose(self, batch: Batch, games: TrainingGames, networks: Networks, rng: np.random.Generator) -> Array:
        given = self._own_copy(batch)
        with blamed_on(self.title):
            choice = np.asarray(self._learner.choose(given, rng))
        if choice.shape != (len(batch),) or choice.dtype.kind not in "iu":
            raise self._error(
                f"chose {choice.dtype} of shape {choice.shape} for {len(batch)} decisions. Give each a whole number"
            )
        if ((choice < 0) | (choice >= batch.counts)).any():
            raise self._error("chose a move that its decision does not have. Return its place, from 0 to counts - 1")
        for name, notes in given.notes.items():
            if not isinstance(notes, np.ndarray) or notes.shape[:1] != batch.actions.shape:
                raise self._error(f"kept notes[{name!r}] in the wrong shape. Give a NumPy array with a row a move")
            batch.notes[name] = notes.copy()
        if self.built_in and hasattr(self._learner, "study_games"):
            self._learner.study_games(batch, games, networks)
        return choice.astype(np.int64)

    def losses(self, policy: Policy, batch: Batch, progress: float) -> dict[str, Tensor]:
        with blamed_on(self.title):
            losses: Any = self._learner.losses(policy, self._own_copy(batch), progress)
        terms = list(losses.values()) if isinstance(losses, dict) else []
        if not terms or not all(isinstance(term, Tensor) and term.ndim == 0 for term in terms):
            raise self._error('returned no losses. Return tensors of one number each, like {"policy": loss.mean()}')
        if not any(term.requires_grad for term in terms):
            raise self._error("returned losses without a gradient. Work them out from policy(batch)")
        if not all(math.isfinite(term.item()) for term in terms):
            raise self._error("returned a loss of NaN or infinity. Check its arithmetic, or lower learning_rate")
        return losses

    def _own_copy(self, batch: Batch) -> Batch:
        """A user's learner may write to its batch."""
        return batch if self.built_in else copy_of(batch)

    def _error(self, what: str) -> Rummy500Error:
        return Rummy500Error(f"The {self.title} {what}.")
