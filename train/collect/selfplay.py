"""Plays the training games between two updates, and hands over the decisions whose results are known."""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rummy500.agents.features.belief import BeliefExamples
from rummy500.agents.trained.networks import Networks
from rummy500.env.engine.state import Array
from rummy500.train.collect.batch import Batch, join, select
from rummy500.train.collect.games import Rewards, TrainingGames
from rummy500.train.collect.returns import blend, lambda_returns
from rummy500.train.settings import Settings

_EXAMPLE_EVERY = 12  # The belief learns from one decision in so many.

# A learner's choice in each decision of a batch from these games.
Chooser = Callable[[Batch, TrainingGames, Networks, np.random.Generator], Array]


class Experience(NamedTuple):
    batches: list[Batch]  # In the order in which they were played.
    examples: list[BeliefExamples]


class Collector:
    """Collects from one set of games. Collectors share nothing, so each can have a thread.

    Keeping what `Batch.views` needs doubles the memory of a decision, so that is done only `with_views`.
    """

    def __init__(self, games: TrainingGames, settings: Settings, gae_lambda: float, with_views: bool = False) -> None:
        self._with_views = with_views
        self._games = games
        self._settings = settings
        self._gae_lambda = gae_lambda
        self._pending: list[Batch] = []  # Decisions whose returns were not yet known.

    def collect(self, networks: Networks, choose: Chooser, rng: np.random.Generator) -> Experience:
        games = self._games
        batches = self._pending
        examples = []
        rewards = []
        enough = games.moves_played + self._settings.steps * games.arena.size
        while games.moves_played < enough:
            rewards.append(games.advance())
            if not len(games.waiting):
                continue
            batch = games.batch(networks, self._with_views)
            batch.choice = choose(batch, games, networks, rng)
            batches.append(batch)
            if self._settings.belief:
                rows = games.waiting[rng.integers(_EXAMPLE_EVERY) :: _EXAMPLE_EVERY].copy()
                examples.append(networks.belief_examples(games.arena.games.records, rows))
            games.play(batch)
        return Experience(self._with_returns(batches, rewards) if batches else [], examples)

    def _with_returns(self, batches: list[Batch], rewards: list[Rewards]) -> list[Batch]:
        """The decisions that are ready. The others are kept for the next time."""
        values = np.concatenate([batch.values for batch in batches])
        returns, ready = lambda_returns(
            np.concatenate([batch.episode for batch in batches]),
            values,
            np.concatenate([paid.episodes for paid in rewards]),
            np.concatenate([paid.values for paid in rewards]),
            self._gae_lambda,
        )
        advantages = blend(returns - values, self._settings.win_weight)
        finished = []
        pending = []
        edges = itertools.accumulate(map(len, batches), initial=0)
        for batch, (start, stop) in zip(batches, itertools.pairwise(edges), strict=True):
            batch.returns = returns[start:stop]
            batch.advantages = advantages[start:stop]
            finished.append(select(batch, ready[start:stop]))
            if len(finished[-1]) < len(batch):
                pending.append(select(batch, ~ready[start:stop]))
        self._pending = [join(pending)] if pending else []
        return finished


def interleaved(parts: list[Experience]) -> Experience:
    """Several collectors' experience by time, so that every stretch of it has some from each."""
    timed = [(step / len(part.batches), batch) for part in parts for step, batch in enumerate(part.batches)]
    batches = [batch for _, batch in sorted(timed, key=lambda entry: entry[0])]
    return Experience(batches, [examples for part in parts for examples in part.examples])
