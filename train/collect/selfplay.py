"""Plays the training games, and hands over the decisions whose results are known."""

import itertools
from typing import NamedTuple

import numpy as np

from rummy500.agents.interface import CompiledAgent
from rummy500.agents.trained.scorer import networks_of
from rummy500.env.engine.state import Array
from rummy500.env.engine.streams import derive_seeds
from rummy500.train.collect.experience import Decisions, join, lambda_returns
from rummy500.train.collect.games import Table, apportion
from rummy500.train.learn.belief import Examples, examples_from
from rummy500.train.learn.learners import Learner
from rummy500.train.learn.networks import Model
from rummy500.train.run.config import Plan

_EXAMPLE_EVERY = 12  # The belief learns from one decision in so many.


class Harvest(NamedTuple):
    decisions: Decisions
    returns: Array
    examples: Examples | None


class SelfPlay:
    def __init__(self, plan: Plan, seed: int) -> None:
        self._settings = plan.settings
        sizes = apportion(plan.settings.games - len(plan.tables) * (len(plan.opponents) - 1), list(plan.shares))
        seeds = derive_seeds(seed, len(sizes)).tolist()
        self._tables = [
            Table(index, rules, sizes[index] + len(plan.opponents) - 1, plan.opponents, seeds[index])
            for index, rules in enumerate(plan.tables)
        ]
        self._waiting: list[Decisions] = []

    def collect(
        self, model: Model, learner: Learner, agents: dict[str, CompiledAgent], rng: np.random.Generator
    ) -> Harvest:
        nets = None if model.design.network == "plain" else networks_of(model.weights())
        made = self._waiting
        ended = []
        examples = []
        for _ in range(self._settings.steps):
            decisions = join([table.prepare(agents, nets.belief if nets else None) for table in self._tables])
            if len(decisions.counts):
                decisions = learner.choose(model, decisions, rng)
            made.append(decisions)
            if self._settings.belief:
                first = rng.integers(_EXAMPLE_EVERY)
                examples += [examples_from(t.games, t.deciding[first::_EXAMPLE_EVERY].copy()) for t in self._tables]
            spans = itertools.pairwise(np.cumsum([0, *(len(table.deciding) for table in self._tables)]))
            for table, span in zip(self._tables, spans, strict=True):
                own = decisions.part(*span)
                if nets and own.tried.any():
                    table.roll_out(own, nets, agents)
                ended.append(table.step(own.actions[own.offsets + own.choice]))
        decisions = join(made)
        episodes, rewards = map(np.concatenate, zip(*ended, strict=True))
        returns, ready = lambda_returns(decisions, episodes, rewards, learner.smoothing)
        self._waiting = [decisions.where(~ready)]
        seen = Examples(*map(np.concatenate, zip(*examples, strict=True))) if examples else None
        return Harvest(decisions.where(ready), returns[ready], seen)
