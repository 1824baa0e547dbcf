"""One update: play, then take gradient steps on what was played."""

import itertools
from collections import defaultdict

import numpy as np
import torch

from rummy500.agents import load_agent
from rummy500.agents.interface import CompiledAgent
from rummy500.agents.trained.scorer import trained_agent
from rummy500.env import Rummy500Error
from rummy500.train.collect.selfplay import Harvest, SelfPlay
from rummy500.train.learn.belief import Examples, belief_loss
from rummy500.train.learn.learners import make_learner
from rummy500.train.learn.networks import Model
from rummy500.train.run.checkpoint import Checkpoint
from rummy500.train.run.config import PAST, SELF, Plan
from rummy500.train.run.group import Group

_FINAL_RATE = 0.02  # As a part of the first.
_WARM_UPDATES = 4
_MAX_GRADIENT = 1.0
_PAST_EVERY = 50
_PAST_KEPT = 12


def load_opponents(plan: Plan) -> dict[str, CompiledAgent]:
    agents = {}
    for name in plan.opponents:
        if name not in (SELF, PAST):
            agent = load_agent(name, seed=0)
            if not isinstance(agent, CompiledAgent):
                raise Rummy500Error(f"{name} is too slow to train against. Use built-in agents or trained weights.")
            for rules in plan.tables:
                agent._check_rules(rules)
            agents[name] = agent
    return agents


class Learning:
    """The live side of a checkpoint: its model, optimiser and games."""

    def __init__(self, state: Checkpoint, group: Group, device: torch.device) -> None:
        self.state = state
        self._group = group
        self._settings = state.plan.settings
        self.model = Model(state.plan.design, state.plan.tables, device)
        self.model.load(state.weights)
        self._parameters = dict(self.model.named_parameters())
        self._optimiser = torch.optim.Adam(self._parameters.values(), eps=1e-6, fused=True)
        for key, array in state.optimiser.items():
            name, _, part = key.partition("/")
            self._optimiser.state[self._parameters[name]][part] = torch.tensor(array, device=device)
        self._learner = make_learner(self._settings)
        self._opponents = load_opponents(state.plan)
        self._games = SelfPlay(state.plan, int(self._rng().integers(2**63)))

    def _rng(self) -> np.random.Generator:
        return np.random.default_rng([self._settings.seed, self._group.rank, self.state.updates])

    def sync(self) -> None:
        """Bring the checkpoint up to date with the model and the optimiser."""
        self.state.weights = self.model.weights()
        self.state.optimiser = {
            f"{name}/{part}": tensor.cpu().numpy().copy()
            for name, parameter in self._parameters.items()
            for part, tensor in self._optimiser.state.get(parameter, {}).items()
        }

    def update(self) -> dict[str, float]:
        """Returns the mean of each term of the loss."""
        state = self.state
        rng = self._rng()
        if PAST in state.plan.opponents:
            if state.updates % _PAST_EVERY == 0 or not state.past:
                state.past = [*state.past, self.model.weights()][-_PAST_KEPT:]
            self._opponents[PAST] = trained_agent(state.past[rng.integers(len(state.past))], seed=0)
        harvest = self._games.collect(self.model, self._learner, self._opponents, rng)
        rate = self._settings.learning_rate * (1 - (1 - _FINAL_RATE) * state.progress)
        self._optimiser.param_groups[0]["lr"] = rate * min((state.updates + 1) / _WARM_UPDATES, 1)
        count = len(harvest.returns)
        total, short = self._group.total(count, count < self._settings.minibatches)
        losses = {} if short else self._fit(harvest, rng)
        state.updates = state.updates + 1
        state.decisions = state.decisions + int(total)
        return losses

    def _fit(self, harvest: Harvest, rng: np.random.Generator) -> dict[str, float]:
        # Neighbouring rows come from different games, so plain slices are as good as shuffled ones.
        parts = self._settings.minibatches
        means = defaultdict[str, float](float)
        spans = list(itertools.pairwise(len(harvest.returns) * part // parts for part in range(parts + 1)))
        for part in rng.permutation(parts):
            start, stop = spans[part]
            decisions = harvest.decisions.part(start, stop)
            returns = harvest.returns[start:stop]
            losses = self._learner.losses(self.model, decisions, returns, self.state.progress)
            if harvest.examples is not None:
                losses["belief"] = belief_loss(self.model, Examples(*(a[part::parts] for a in harvest.examples)))
            self._descend(torch.stack(list(losses.values())).sum())
            for name, loss in losses.items():
                means[name] += loss.item() / parts
        if not np.isfinite(self._group.total(sum(means.values()))[0]):
            raise Rummy500Error("The training diverged; its last checkpoint is kept. Try a lower learning_rate.")
        return means

    def _descend(self, loss: torch.Tensor) -> None:
        self._optimiser.zero_grad()
        loss.backward()
        self._group.average_gradients(self._parameters.values())
        torch.nn.utils.clip_grad_norm_(self.model.policy.parameters(), _MAX_GRADIENT, foreach=True)
        self._optimiser.step()
