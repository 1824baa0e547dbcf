"""An update's gradient steps. Where the policy and the critic share no weights, they can learn on two threads."""

from collections import defaultdict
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
from rummy500.train.learn.checked import CheckedLearner, Losses
from rummy500.train.learn.devices import use_threads
from rummy500.train.learn.metrics import Metrics, of_experience, of_policy_change
from rummy500.train.learn.model import Model
from rummy500.train.learn.networks import belief_loss
from rummy500.train.learn.optimizers import Optimizer
from rummy500.train.settings import Settings

Share = list[Batch]  # A minibatch, in pieces that `join` makes one.

_MAX_GRADIENT = 1.0  # The norm of the policy's.


def _means(rows: Iterable[Metrics]) -> Metrics:
    columns = defaultdict(list)
    for row in rows:
        for name, number in row.items():
            columns[name].append(number)
    return {name: sum(column) / len(column) for name, column in columns.items()}


class Fitter:
    """`average` makes the gradients of some parameters the same in all processes. Steps end early at `stopped()`."""

    def __init__(
        self,
        model: Model,
        learner: CheckedLearner,
        settings: Settings,
        average: Callable[[list[nn.Parameter]], None],
        stopped: Callable[[], bool],
    ) -> None:
        self._model = model
        self._learner = learner
        self._settings = settings
        self._average = average
        self._stopped = stopped
        muon = model.hidden_matrices() if settings.optimizer == "muon" else []
        trained = {name: parameter for name, parameter in model.named_parameters() if parameter.requires_grad}
        policy = {name: parameter for name, parameter in trained.items() if name.startswith("policy.")}
        rest = {name: parameter for name, parameter in trained.items() if name not in policy}
        self._policy = Optimizer(policy | learner.parameters(), muon, settings.weight_decay)
        self._critic = Optimizer(rest, muon, settings.weight_decay)

    def optimizer_state(self) -> dict[str, Array]:
        return self._policy.state() | self._critic.state()

    def load_optimizer_state(self, state: dict[str, Array]) -> None:
        self._policy.load(state)
        self._critic.load(state)

    def fit(
        self, experience: Experience, rate: float, progress: float, rng: np.random.Generator, pool: Executor | None
    ) -> Metrics:
        """One pass over the experience. With a `pool`, the critic learns there meanwhile."""
        # Neighbouring rows come from different games, so plain slices are as good as shuffled ones.
        shares = split_evenly(experience.batches, self._settings.minibatches)
        shares = [shares[index] for index in rng.permutation(len(shares))]
        critic = self._critic_losses(shares, experience.examples)
        job = pool.submit(self._fit_critic, critic, rate, torch.get_num_threads()) if pool else None
        self._model.policy.train()
        with blamed_on(f"network {self._model.name} or the {self._learner.title}"):
            found = self._descend(self._policy, (self._policy_losses(share, progress) for share in shares), rate)
            if not found.keys() >= {"approx_kl", "clip_fraction"}:
                found = self._policy_change(join(shares[0])) | found
        found |= job.result() if job else self._descend(self._critic, critic, rate)
        return of_experience(experience.batches, self._settings.win_weight) | {"learning_rate": rate} | found

    def _fit_critic(self, minibatches: Iterator[Losses], rate: float, threads: int) -> Metrics:
        use_threads(threads)
        return self._descend(self._critic, minibatches, rate)

    def _descend(self, optimizer: Optimizer, minibatches: Iterator[Losses], rate: float) -> Metrics:
        """A step for each minibatch. Returns the mean of each term of the loss, and of each reported number."""
        rows = []
        parameters = list(optimizer.parameters.values())
        for terms, reports in minibatches:
            for parameter in parameters:
                parameter.grad = None  # Only now, since a learner may have called `backward` for steps of its own.
            torch.stack(list(terms.values())).sum().backward()
            metrics = reports | {f"loss/{name}": term.item() for name, term in terms.items()}
            for parameter in parameters:
                if parameter.grad is not None and parameter.grad.is_sparse:  # From an embedding with `sparse=True`.
                    parameter.grad = parameter.grad.to_dense()
            self._average(parameters)
            if optimizer is self._policy:
                norm = nn.utils.clip_grad_norm_(parameters, _MAX_GRADIENT, foreach=True)
                metrics = {"grad_norm": norm.item()} | metrics
            optimizer.step(rate)
            rows.append(metrics)
            if self._stopped():
                break
        return _means(rows)

    def _policy_losses(self, share: Share, progress: float) -> Losses:
        """The learner's. A network that gives the values itself learns them in the same pass."""
        errors = []

        def policy(batch: Batch) -> Tensor:
            scores, values = self._model.outputs(batch)
            if values is not None:
                errors.append(nn.functional.mse_loss(values, values.new_tensor(batch.returns)))
            return scores

        losses = self._learner.losses(policy, join(share), progress)
        if errors:
            losses.terms["critic"] = losses.terms.get("critic", 0) + torch.stack(errors).mean()
        return losses

    def _critic_losses(self, shares: list[Share], parts: list[BeliefExamples]) -> Iterator[Losses]:
        model = self._model
        if model.critic is None:
            return
        examples = [np.concatenate(arrays) for arrays in zip(*parts, strict=True)]
        for index, pieces in enumerate(shares):
            inputs = torch.from_numpy(np.concatenate([piece.critic_inputs for piece in pieces])).to(model.device)
            returns = torch.from_numpy(np.concatenate([piece.returns for piece in pieces])).to(model.device)
            terms = {"critic": nn.functional.mse_loss(model.critic.outputs(inputs), returns)}
            if examples and model.belief:
                share = BeliefExamples(*(array[index :: len(shares)] for array in examples))
                terms["belief"] = belief_loss(model.belief, share)
            yield Losses(terms, {})

    @torch.no_grad()
    def _policy_change(self, batch: Batch) -> Metrics:
        """For a learner that does not report it: how far the whole update has moved the policy on one minibatch."""
        self._model.policy.eval()
        new = batch.log_softmax(self._model.outputs(batch)[0]).cpu().numpy()
        return of_policy_change((new - batch.log_probs())[batch.chosen], self._settings.clip)
