"""Many games stepped in one compiled call."""

import functools
import itertools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rummy500.env.engine.actions import ACTION_COUNT, NO_ACTION
from rummy500.env.engine.batched import (
    ALL_LEGAL,
    LEGAL,
    first_illegal,
    pick_random,
    step_games,
    take_mover_views,
)
from rummy500.env.engine.state import VIEW, Array
from rummy500.env.engine.streams import derive_seeds, new_streams
from rummy500.env.errors import IllegalActionError, Rummy500Error, checked_seed, whole_number
from rummy500.env.files import StrPath
from rummy500.env.game import Game, copy_of, game_of, new_games
from rummy500.env.observation import observation_size
from rummy500.env.options import episode_code, reward_code
from rummy500.env.refusals import checked_action, refusal
from rummy500.env.rules import Rules
from rummy500.env.view import View, view_of

MAX_GAMES = 1_000_000
MAX_THREADS = 1024


class BatchStep(NamedTuple):
    """What `reset` and `step` return. The next call overwrites these arrays, so copy what you keep."""

    observation: Array  # games × size, float32: what the seat to move sees.
    action_mask: Array  # games × actions, int8.
    player: Array  # The seat to move.
    rewards: Array  # games × seats, float32.
    done: Array  # The episode ended with this step, and the game has restarted.
    truncated: Array  # It ended by reaching `max_rounds`.


class BatchEnv:
    """`size` independent games under one rule set. A finished game restarts in the same step."""

    def __init__(
        self,
        size: int,
        rules: Rules | StrPath = "danish",
        players: int | None = None,
        episode: str = "match",
        reward: str = "win",
        threads: int = 1,
    ) -> None:
        self._size = size = whole_number("size", size, 1, MAX_GAMES)
        self._rules = Rules.load(rules, players)
        self._episode = episode_code(episode)
        self._reward = reward_code(reward)
        threads = min(whole_number("threads", threads, 1, MAX_THREADS), size)
        self._shares = list(itertools.pairwise(size * part // threads for part in range(threads + 1)))
        self._pool: ThreadPoolExecutor | None = None
        self._games: Array | None = None
        self._legal = np.zeros(size, LEGAL)
        self._out = BatchStep(
            observation=np.zeros((size, observation_size(self._rules.players)), np.float32),
            action_mask=np.zeros((size, ACTION_COUNT), np.int8),
            player=np.zeros(size, np.int64),
            rewards=np.zeros((size, self._rules.players), np.float32),
            done=np.zeros(size, np.bool_),
            truncated=np.zeros(size, np.bool_),
        )

    @property
    def size(self) -> int:
        return self._size

    @property
    def rules(self) -> Rules:
        return self._rules

    def reset(self, seed: int | None = None) -> BatchStep:
        """Start every game. Game i's cards depend only on the seed and i."""
        seed = checked_seed(seed)
        self._streams = new_streams(seed, self._size, first=MAX_GAMES)
        self._games = new_games(self._rules, derive_seeds(seed, self._size))
        return self._play(np.full(self._size, NO_ACTION, np.int64))

    def step(self, actions: ArrayLike) -> BatchStep:
        """Play one action in every game. If any is illegal, this raises and no game changes."""
        self._started()
        return self._play(self._checked(actions))

    def random_actions(self) -> Array:
        """A legal action for each game, chosen uniformly. They follow from the seed of `reset`."""
        self._started()
        actions = np.empty(self._size, np.int64)
        pick_random(self._legal, self._streams, actions)
        return actions

    def game(self, index: int) -> Game:
        """A copy of one game, hidden cards included."""
        return game_of(self._rules, copy_of(self._started(), whole_number("index", index, 0, self._size - 1)))

    def view(self, index: int) -> View:
        """The view of the seat to move in one game."""
        games = self._started()
        index = whole_number("index", index, 0, self._size - 1)
        return view_of(self._rules, games, index, int(games["table"]["player"][index]))

    def close(self) -> None:
        """Stop the threads. They start again if the batch is used."""
        if self._pool is not None:
            self._pool.shutdown()
        self._pool = None

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_pool": None}

    def _started(self) -> Array:
        if self._games is None:
            raise Rummy500Error("The batch has no games yet. Call reset() first.")
        return self._games

    def _shared(self) -> BatchStep:
        # Views, so that a caller who reshapes or retypes one in place cannot mislead the compiled code.
        return BatchStep(*(array.view() for array in self._out))

    def _checked(self, actions: ArrayLike) -> Array:
        moves = whole_actions(actions, self._size)
        index = first_illegal(self._legal, moves)
        if index != ALL_LEGAL:
            action = checked_action(int(moves[index]), f"Game {index}'s action")
            error = refusal(self.view(index), action)
            raise IllegalActionError(f"Game {index}: {error}", error.rule)
        return moves

    def _play(self, moves: Array) -> BatchStep:
        for array in (self._out.rewards, self._out.done, self._out.truncated):
            array.fill(0)
        self._on_all_threads(
            functools.partial(step_games, self._started(), self._legal, moves, self._episode, self._reward, *self._out)
        )
        return self._shared()

    def _on_all_threads(self, work: Callable[[int, int], None]) -> None:
        own, *others = self._shares
        if others and self._pool is None:
            self._pool = ThreadPoolExecutor(len(others))
        jobs = [self._pool.submit(work, *share) for share in others] if self._pool else []
        work(*own)
        for job in jobs:
            job.result()


def whole_actions(actions: ArrayLike, count: int) -> Array:
    """A user's actions as a new int64 array of this length. They may be out of range."""
    try:
        given = np.asarray(actions)
    except (ValueError, TypeError):
        given = np.empty(0, object)
    if given.shape != (count,) or given.dtype.kind not in "iu":
        raise IllegalActionError(
            f"step() takes {count} whole numbers, one a game, not shape {given.shape} of {given.dtype}."
        )
    return given.astype(np.int64)


def mover_views(games: Array, rows: Array) -> Array:
    """The view records of the seats to move in these games. The caller checks the rows."""
    views = np.empty(len(rows), VIEW)
    take_mover_views(games, np.ascontiguousarray(rows, np.int64), views)
    return views


def batch_records(batch: BatchEnv) -> Array:
    """The batch's array of engine records, for our compiled code to read."""
    return batch._started()
