"""Makes a run's learner, and checks what it returns. Ours and a user's go through the same checks."""

import math
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from rummy500.agents.plugins import Plugin, blamed_on
from rummy500.agents.trained.networks import Networks
from rummy500.env.engine.state import Array
from rummy500.env.errors import Rummy500Error, shown
from rummy500.train.collect.batch import Batch, copy_of
from rummy500.train.collect.games import TrainingGames
from rummy500.train.learn.learner_state import LearnerState, restored, stored
from rummy500.train.learn.learners import PPO, DeepMonteCarlo, Learner, Policy
from rummy500.train.learn.metrics import TAKEN, Metrics
from rummy500.train.learn.rollouts import PairedRollouts
from rummy500.train.settings import Settings

LEARNERS: dict[str, Callable[[Settings], Learner]] = {"ppo": PPO, "dmc": DeepMonteCarlo, "rollouts": PairedRollouts}


class Losses(NamedTuple):
    terms: dict[str, Tensor]  # Their sum is minimised.
    reports: Metrics


def _is_one_number(value: object) -> bool:
    if isinstance(value, Tensor | np.ndarray):
        return value.ndim == 0 and isinstance(value.item(), Real)
    return isinstance(value, Real | np.bool_)


class CheckedLearner:
    """`plugin` is the user's class, if the settings name one."""

    def __init__(self, settings: Settings, plugin: Plugin | None = None) -> None:
        self.built_in = plugin is None
        self.title = f"learner {settings.learner}"
        self._learner: Any = (
            plugin.make("learner", settings=settings) if plugin else LEARNERS[settings.learner](settings)
        )
        if not all(callable(getattr(self._learner, method, None)) for method in ("choose", "losses")):
            raise self._error("needs the methods choose(batch, rng) and losses(policy, batch, progress). Add them")
        self._has_state = hasattr(self._learner, "state_dict")
        if self._has_state and not hasattr(self._learner, "load_state_dict"):
            raise self._error("has state_dict, but no load_state_dict(state) for a resumed run. Add it")
        self.gae_lambda = getattr(self._learner, "gae_lambda", settings.gae_lambda)
        if not isinstance(self.gae_lambda, Real) or not 0 <= float(self.gae_lambda) <= 1:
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

    def losses(self, policy: Policy, batch: Batch, progress: float) -> Losses:
        with blamed_on(self.title):
            given: Any = self._learner.losses(policy, self._own_copy(batch), progress)
        if not isinstance(given, Mapping) or not given or not all(map(_is_one_number, given.values())):
            raise self._error('returned no losses. Return tensors of one number each, like {"policy": loss.mean()}')
        terms = {str(name): term for name, term in given.items() if getattr(term, "requires_grad", False)}
        reports = {str(name): float(number) for name, number in given.items() if str(name) not in terms}
        if not terms:
            raise self._error("returned losses without a gradient. Work them out from policy(batch)")
        if not all(math.isfinite(term.item()) for term in terms.values()):
            raise self._error("returned a loss of NaN or infinity. Check its arithmetic, or lower learning_rate")
        for name in reports:
            if not name[:1].isalnum():  # A spreadsheet would run a heading like "=1+1".
                raise self._error(f"reported {shown(name)}. Begin the name with a letter")
        return Losses(terms, {f"learner/{name}" if name in TAKEN else name: each for name, each in reports.items()})

    def parameters(self) -> dict[str, nn.Parameter]:
        """Those of a learner that is a torch module, such as an extra head for a loss of its own."""
        return dict(self._learner.named_parameters("learner")) if isinstance(self._learner, nn.Module) else {}

    def move_to(self, device: torch.device) -> None:
        if isinstance(self._learner, nn.Module):
            self._learner.to(device)

    def state(self) -> LearnerState | None:
        if not self._has_state:
            return None
        with blamed_on(self.title):
            return stored(self._learner.state_dict())

    def load_state(self, state: LearnerState | None) -> None:
        if state is not None:
            with blamed_on(self.title):
                self._learner.load_state_dict(restored(state))

    def _own_copy(self, batch: Batch) -> Batch:
        """A user's learner may write to its batch."""
        return batch if self.built_in else copy_of(batch)

    def _error(self, what: str) -> Rummy500Error:
        return Rummy500Error(f"The {self.title} {what}.")
