"""A batch of training games under one rule set: who sits where, and what each round was worth."""

import numpy as np

from rummy500.agents.baselines.heuristics import HABITS
from rummy500.agents.baselines.levels import Baseline
from rummy500.agents.features.packed import features_of, legal_of
from rummy500.agents.features.v1.calls import encode_hidden
from rummy500.agents.features.v1.critic import HIDDEN_SIZE
from rummy500.agents.features.v1.race import CHANCE_SCALE, MARGIN_SCALE, VALUES, win_chance
from rummy500.agents.interface import CompiledAgent
from rummy500.agents.nets.mlp import Mlp
from rummy500.agents.trained.lookahead import Networks
from rummy500.env import BatchEnv, Rules
from rummy500.env.batch import batch_records, mover_views
from rummy500.env.engine.jit import entry
from rummy500.env.engine.state import MAX_SEATS, Array
from rummy500.env.engine.streams import new_streams
from rummy500.train.collect.experience import Decisions
from rummy500.train.learn.rollouts import try_moves
from rummy500.train.run.config import SELF

_ROUND_BITS = 40  # An episode's number is its table, then its round, then its seat.


@entry
def _win_chances(games: Array, rows: Array, out: Array) -> None:
    for i in range(len(rows)):
        for seat in range(out.shape[1]):
            out[i, seat] = win_chance(games[rows[i]].table, seat)


def apportion(total: int, shares: list[float]) -> list[int]:
    """Whole numbers in these proportions that add up to `total`, each at least 1."""
    edges = np.rint(np.cumsum([0, *shares]) / sum(shares) * (total - len(shares)))
    return (np.diff(edges).astype(int) + 1).tolist()


class Table:
    """Against itself the learner has every seat, and against others one. An episode is one seat's round."""

    def __init__(self, index: int, rules: Rules, size: int, opponents: dict[str, float], seed: int) -> None:
        self._batch = BatchEnv(size, rules, reward="margin")
        self._out = self._batch.reset(seed)
        self._rows = np.arange(size)
        self._rival = np.repeat(list(opponents), apportion(size, list(opponents.values())))
        self._rivals = {name: self._rival == name for name in opponents if name != SELF}
        self._own_seat = self._rows % rules.players
        self._self_play = self._rival == SELF
        self._streams = new_streams(seed, size, first=size)
        self._episode = (index << _ROUND_BITS) + self._rows
        self._scores = np.zeros((size, rules.players))
        self._chances = np.full((size, rules.players), 1 / rules.players)
        self._actions = np.zeros(size, np.int64)
        self.deciding = self._rows

    @property
    def games(self) -> Array:
        return batch_records(self._batch)

    def prepare(self, agents: dict[str, CompiledAgent], belief: Mlp | None) -> Decisions:
        """Choose the forced moves and the opponents', and describe the rest. No belief means a plain network."""
        games = self.games
        own = self._self_play | (self._out.player == self._own_seat)
        legal, offsets = legal_of(mover_views(games, self._rows))
        self._actions[:] = legal[offsets[:-1]]
        counts = np.diff(offsets)
        for name, seated in self._rivals.items():
            rows = np.flatnonzero(seated & ~own & (counts > 1))
            streams = self._streams[rows]
            self._actions[rows] = agents[name]._choose(mover_views(games, rows), streams)
            self._streams[rows] = streams
        deciding = own & (counts > 1)
        self.deciding = rows = np.flatnonzero(deciding)
        actions = legal[np.repeat(deciding, counts)].astype(np.int64)
        count = len(rows)
        moves, state, hidden = self._describe(len(actions), belief)
        episode = self._episode[rows] * MAX_SEATS + self._out.player[rows]
        unmade = np.zeros(count, np.int64), np.zeros(count, np.float32), np.zeros((count, VALUES), np.float32)
        untried = np.zeros(len(actions), np.bool_), np.zeros((len(actions), VALUES), np.float32)
        return Decisions(actions, moves, *untried, counts[rows], state, hidden, episode, *unmade)

    def _describe(self, moves: int, belief: Mlp | None) -> tuple[Array, Array, Array]:
        rows = self.deciding
        if belief is None:
            return np.empty((moves, 0), np.float32), self._out.observation[rows], np.empty((len(rows), 0), np.float32)
        features = features_of(mover_views(self.games, rows), belief)
        hidden = np.empty((len(rows), HIDDEN_SIZE), np.float32)
        encode_hidden(self.games, rows, hidden)
        return features.moves, features.state, hidden

    def roll_out(self, decisions: Decisions, nets: Networks, agents: dict[str, CompiledAgent]) -> None:
        """Fill in the worth of this table's tried moves. Opponents other than baselines are taken to play as `nets`."""
        scripted = np.zeros(self._batch.size, np.bool_)
        habits = np.zeros(self._batch.size, HABITS)
        for name, seated in self._rivals.items():
            if isinstance(agent := agents[name], Baseline):
                scripted[seated] = True
                habits[seated] = agent.habits
        tried = decisions.tried
        rows = np.repeat(self.deciding, decisions.counts)[tried]
        worth = decisions.worth[tried]
        try_moves(nets, self.games, rows, decisions.actions[tried], scripted, habits, self._streams, worth)
        decisions.worth[tried] = worth

    def step(self, chosen: Array) -> tuple[Array, Array]:
        """Play on, with the learner's actions. Returns the episodes that ended, and their rewards."""
        self._actions[self.deciding] = chosen
        rounds = self.games["table"]["round"].copy()
        self._out = self._batch.step(self._actions)
        rows = np.flatnonzero(self._out.done | (self.games["table"]["round"] != rounds))
        episodes = self._episode[rows, None] * MAX_SEATS + np.arange(self._batch.rules.players)
        self._episode[rows] += self._batch.size
        rewards = np.stack([self._out.rewards[rows] * MARGIN_SCALE, self._chance_gained(rows) * CHANCE_SCALE], axis=-1)
        return episodes.reshape(-1), rewards.reshape(-1, VALUES)

    def _chance_gained(self, rows: Array) -> Array:
        players = self._batch.rules.players
        before = self._chances[rows]
        now = np.empty_like(before)
        _win_chances(self.games, rows, now)
        # A finished match has been dealt anew. Scaled margins differ as the points did, so they tell who won it.
        winners = (self._scores[rows] + self._out.rewards[rows] * (players - 1) / players).argmax(axis=1)
        self._chances[rows] = now
        self._scores[rows] = self.games["table"]["seats"]["score"][rows, :players]
        return np.where(self._out.done[rows, None], np.eye(players)[winners], now) - before
