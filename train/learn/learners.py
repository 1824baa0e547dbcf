"""What a learner is, and two of ours. The trainer fits the critic and the belief, so a learner has only the policy."""

from collections.abc import Callable, Mapping
from typing import Protocol, TypeAlias

import numpy as np
import torch
from torch import Tensor

from rummy500.env.engine.state import Array
from rummy500.train.collect.batch import Batch
from rummy500.train.learn.metrics import of_policy_change
from rummy500.train.settings import Settings

Policy: TypeAlias = Callable[[Batch], Tensor]  # A score for each move, with its gradient.

_NEGLIGIBLE = -7.0  # A move with a lower log probability adds next to nothing to the loss, so PPO does not score it.
_FINAL_ENTROPY = 0.1  # As a part of the first.


class Learner(Protocol):
    """Its class is given the run's `settings` if it takes them. A `gae_lambda` of its own overrides theirs."""

    def choose(self, batch: Batch, rng: np.random.Generator) -> Array:
        """For each decision, the place of the move to play among its moves."""

    def losses(self, policy: Policy, batch: Batch, progress: float) -> Mapping[str, Tensor | float]:
        """The named terms of the loss, and numbers without a gradient to report. `progress` goes from 0 to 1."""


class PPO:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def choose(self, batch: Batch, rng: np.random.Generator) -> Array:
        batch.notes["log_prob"] = batch.log_probs()
        scores = batch.scores - np.repeat(np.maximum.reduceat(batch.scores, batch.offsets[:-1]), batch.counts)
        return batch.argmax(scores + rng.gumbel(size=len(scores)))  # A draw from the softmax.

    def losses(self, policy: Policy, batch: Batch, progress: float) -> Mapping[str, Tensor | float]:
        settings = self.settings
        likely = batch.notes["log_prob"] > _NEGLIGIBLE
        likely[batch.chosen] = True
        chosen = likely.cumsum()[batch.chosen] - 1
        batch = batch.only_moves(likely)
        log_probs = batch.log_softmax(policy(batch))
        advantages = log_probs.new_tensor(
            (batch.advantages - batch.advantages.mean()) / (batch.advantages.std() + 1e-6)
        )
        new = log_probs.index_select(0, torch.as_tensor(chosen, device=log_probs.device))
        log_ratio = new - log_probs.new_tensor(batch.notes["log_prob"][chosen])
        ratio = log_ratio.exp()
        clipped = ratio.clamp(1 - settings.clip, 1 + settings.clip)
        entropy = -(log_probs.exp() * log_probs).sum() / len(batch)
        return {
            "policy": -torch.minimum(ratio * advantages, clipped * advantages).mean(),
            "entropy_bonus": -settings.entropy * (1 - (1 - _FINAL_ENTROPY) * progress) * entropy,
            **of_policy_change(log_ratio.detach().cpu().numpy(), settings.clip),
        }


class DeepMonteCarlo:
    """A move's score is its action value, fitted to the whole round's result.

    The critic's value is taken off first. That changes no choice, and removes much of the luck from the target.
    """

    gae_lambda = 1.0

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def choose(self, batch: Batch, rng: np.random.Generator) -> Array:
        explores = rng.random(len(batch)) < self.settings.exploration
        return np.where(explores, rng.integers(batch.counts), batch.argmax(batch.scores))

    def losses(self, policy: Policy, batch: Batch, progress: float) -> dict[str, Tensor]:
        played = np.zeros(len(batch.actions), np.bool_)
        played[batch.chosen] = True
        scores = policy(batch.only_moves(played))
        return {"policy": torch.nn.functional.mse_loss(scores, scores.new_tensor(batch.advantages))}
