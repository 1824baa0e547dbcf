"""Training games under one rule set: who sits where, and what each round was worth."""

import threading
from typing import NamedTuple

import numpy as np

from rummy500.agents.adapter import Adapter
from rummy500.agents.plugins import Plugin
from rummy500.agents.trained.chance import win_chances
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.weights import CHANCE_SCALE, MARGIN_SCALE, VALUES
from rummy500.env.engine.episodes import MARGIN, ROUND
from rummy500.env.engine.state import MATCH_OVER, MAX_SEATS, Array
from rummy500.env.engine.streams import new_streams
from rummy500.env.rules import Rules
from rummy500.eval.arena.loop import Arena
from rummy500.train.collect.batch import Batch, sources_of
from rummy500.train.collect.rewards import finished_rounds, shaped_rewards

LEARNER = 0  # Among the arena's agents.


class Opponent(NamedTuple):
    adapter: Adapter | None  # None is the learner itself.
    games: int


class Rewards(NamedTuple):
    """Of some episodes that have ended."""

    episodes: Array
    values: Array  # On the critic's scales.


class TrainingGames:
    """Against itself the learner has every seat, and against others one. An episode is one seat's round."""

    def __init__(
        self,
        rules: Rules,
        opponents: list[Opponent],
        seed: int,
        stop: threading.Event | None = None,
        reward: Plugin | None = None,
    ) -> None:
        self._reward = reward
        size = sum(opponent.games for opponent in opponents)
        self.agents = [None, *(opponent.adapter for opponent in opponents if opponent.adapter)]
        streams = new_streams(seed, size).reshape(size, 1)
        self.arena = Arena(rules, self.agents, streams, ROUND, MARGIN, skip_forced=True, stop=stop)
        self.waiting = rows = np.arange(size, dtype=np.int64)  # The games of the latest batch.
        indices = [self.agents.index(opponent.adapter) for opponent in opponents]
        opponent_of_game = np.repeat(indices, [opponent.games for opponent in opponents])
        seats = np.tile(opponent_of_game[:, None], rules.players)
        seats[rows, rows % rules.players] = LEARNER
        self.arena.seat(rows, seats)
        self._deals = np.random.default_rng(seed)
        self._rounds = rows.copy()  # A number for each game's round, which no other round has.
        self.arena.start(rows, self._seeds(size))
        self._chances = win_chances(rules, self.arena.records, rows)
        self._first_chances = self._chances[0].copy()

    @property
    def moves_played(self) -> int:
        """In all the games, by anybody."""
        return self.arena.moves_played

    def advance(self) -> Rewards:
        """Play on until the learner is needed. Finished rounds are paid for, and the next are dealt."""
        arena = self.arena
        arena.run()
        rows = arena.ended.nonzero()[0]
        rewards = self._take_rewards(rows)
        self._rounds[rows] += arena.size
        arena.go_on(rows, self._seeds(len(rows)))
        arena.run()
        self.waiting = arena.waiting_for(LEARNER)
        return rewards

    def batch(self, networks: Networks, with_views: bool = False) -> Batch:
        """The waiting decisions, with the policy's scores and the critic's values."""
        rows = self.waiting
        decisions = self.arena.decisions(rows)
        inputs = networks.inputs(decisions)
        return Batch(
            **vars(inputs),
            **networks.appraise(inputs, self.arena.records, rows)._asdict(),
            episode=self._rounds[rows] * MAX_SEATS + decisions.seat,
            choice=np.zeros(len(rows), np.int64),
            returns=np.zeros((len(rows), VALUES), np.float32),
            advantages=np.zeros(len(rows), np.float32),
            sources=sources_of(decisions) if with_views else np.empty((len(rows), 0)),
        )

    def play(self, batch: Batch) -> None:
        self.arena.play(self.waiting, batch.actions[batch.chosen])

    def _seeds(self, count: int) -> Array:
        return self._deals.bit_generator.random_raw(count)

    def _take_rewards(self, rows: Array) -> Rewards:
        records = self.arena.records
        players = self.arena.rules.players
        margins = self.arena.take_rewards(rows)
        chances = win_chances(self.arena.rules, records, rows)
        gained = chances - self._chances[rows]
        chances[records["table"]["phase"][rows] == MATCH_OVER] = self._first_chances
        self._chances[rows] = chances
        if self._reward and len(rows):
            margins = shaped_rewards(self._reward, finished_rounds(records["table"][rows], margins, gained))
        episodes = self._rounds[rows, None] * MAX_SEATS + np.arange(players)
        values = np.stack([margins * MARGIN_SCALE, gained * CHANCE_SCALE], axis=-1)
        return Rewards(episodes.reshape(-1), values.reshape(-1, VALUES))


_FEWEST_FOR_A_THREAD = 128  # With fewer games, a step is mostly Python's and threads only wait for each other.


def apportion(total: int, shares: list[float]) -> list[int]:
    """Whole numbers in these proportions that add up to `total`, each at least 1."""
    edges = np.rint(np.cumsum([0, *shares]) / sum(shares) * (total - len(shares)))
    return (np.diff(edges).astype(np.int64) + 1).tolist()


def shards(games: int, tables: list[float], opponents: list[float], threads: int) -> list[tuple[int, list[int]]]:
    """Sets of games that can be played apart, the largest first: each one's table, and its games for each opponent."""
    spare = len(opponents) - 1  # So that each table has a game against each.
    found = []
    for table, size in enumerate(apportion(games - len(tables) * spare, tables)):
        size += spare
        pieces = max(min(round(threads * size / games), size // max(_FEWEST_FOR_A_THREAD, len(opponents))), 1)
        found += [(table, apportion(piece, opponents)) for piece in apportion(size, [1] * pieces)]
    return sorted(found, key=lambda shard: -sum(shard[1]))
