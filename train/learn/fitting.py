"""An update's gradient steps. The policy and the critic share no weights, so they can learn on two threads."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor

import numpy as np
import torch
from torch import Tensor, nn

from rummy500.agents.features.belief import BeliefExamples
from rummy500.agents.plugins import blamed_on
from rummy500.env.engine.state import Array
from rummy500.train.collect.batch import Batch, join, split_evenly
from rummy500.train.collect.selfplay import Experience
from rummy500.train.learn.checked import CheckedLearner
from rummy500.train.learn.model import Model
from rummy500.train.learn.networks import belief_loss
from rummy500.train.learn.optimizers import Optimizer
from rummy500.train.settings import Settings

_MAX_GRADIENT = 1.0  # The norm of the policy's.


class Fitter:
    """`average` makes the gradients of some parameters the same in all processes. Steps end early at `stopped()`."""

    def __init__(
        self,
        model: Model,
        learner: CheckedLearner,
        settings: Settings,
        average: Callable[[Iterable[nn.Parameter]], None],
        stopped: Callable[[], bool],
    ) -> None:
        self._model = model
        self._learner = learner
        self._minibatches = settings.minibatches
        self._average = average
        self._stopped = stopped
        muon = model.hidden_matrices() if settings.optimizer == "muon" else []
        trained = {name: parameter for name, parameter in model.named_parameters() if parameter.requires_grad}
        policy = {name: parameter for name, parameter in trained.items() if name.startswith("policy.")}
        rest = {name: parameter for name, parameter in trained.items() if name not in policy}
        self._policy = Optimizer(policy, muon, settings.weight_decay)
        self._critic = Optimizer(rest, muon, settings.weight_decay)

    def optimizer_state(self) -> dict[str, Array]:
        return self._policy.state() | self._critic.state()

    def load_optimizer_state(self, state: dict[str, Array]) -> None:
        self._policy.load(state)
        self._critic.load(state)

    def fit(
        self, experience: Experience, rate: float, progress: float, rng: np.random.Generator, pool: Executor | None
    ) -> dict[str, float]:
        """One pass over the experience. Returns the mean of each term of the loss."""
        # Neighbouring rows come from different games, so plain slices are as good as shuffled ones.
        shares = split_evenly(experience.batches, self._minibatches)
        shares = [shares[index] for index in rng.permutation(len(shares))]
        critic = self._critic_losses(shares, experience.examples)
        job = pool.submit(self._descend, self._critic, critic, rate) if pool else None
        with blamed_on(f"network {self._model.name} or the {self._learner.title}"):
            means = self._descend(self._policy, self._policy_losses(shares, progress), rate)
        return means | (job.result() if job else self._descend(self._critic, critic, rate))

    def _policy_losses(self, shares: list[list[Batch]], progress: float) -> Iterator[dict[str, Tensor]]:
        self._model.policy.train()
        for pieces in shares:
            yield self._learner.losses(self._model.scores, join(pieces), progress)

    def _critic_losses(self, shares: list[list[Batch]], parts: list[BeliefExamples]) -> Iterator[dict[str, Tensor]]:
        model = self._model
        examples = [np.concatenate(arrays) for arrays in zip(*parts, strict=True)]
        for index, pieces in enumerate(shares):
            inputs = torch.from_numpy(np.concatenate([piece.critic_inputs for piece in pieces])).to(model.device)
            returns = torch.from_numpy(np.concatenate([piece.returns for piece in pieces])).to(model.device)
            losses = {"critic": nn.functional.mse_loss(model.critic.outputs(inputs), returns)}
            if examples and model.belief:
                share = BeliefExamples(*(array[index :: len(shares)] for array in examples))
                losses["belief"] = belief_loss(model.belief, share)
            yield losses

    def _descend(self, optimizer: Optimizer, minibatches: Iterator[dict[str, Tensor]], rate: float) -> dict[str, float]:
        totals: Counter[str] = Counter()
        parameters = list(optimizer.parameters.values())
        for losses in minibatches:
            torch.stack(list(losses.values())).sum().backward()
            for parameter in parameters:
                if parameter.grad is not None and parameter.grad.is_sparse:  # From an embedding with `sparse=True`.
                    parameter.grad = parameter.grad.to_dense()
            self._average(parameters)
            if optimizer is self._policy:
                nn.utils.clip_grad_norm_(parameters, _MAX_GRADIENT, foreach=True)
            optimizer.step(rate)
            totals.update({name: loss.item() for name, loss in losses.items()})
            if self._stopped():
                break
        return {name: total / self._minibatches for name, total in totals.items()}
