"""Many games stepped in one compiled call."""

import functools
import pkgutil
from collections.abc import Sequence
from copy import copy as shallow_copy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rummy500.env.engine.actions import ACTION_COUNT, NO_ACTION
from rummy500.env.engine.state import VIEW, Array, record
from rummy500.env.engine.streams import derive_seeds, new_streams
from rummy500.env.environments.batch_calls import (
    ALL_LEGAL,
    accept_legal,
    pick_random,
    publish_legal,
    step_games,
    take_mover_views,
)
from rummy500.env.environments.options import episode_code, reward_code
from rummy500.env.errors import (
    IllegalActionError,
    Rummy500Error,
    as_whole_number,
    checked_seed,
    one_of,
    shown,
    whole_number,
)
from rummy500.env.games.arrays import Positions, blank_records, copy_of, games_from_positions, seat_view
from rummy500.env.games.game import Game, View, game_of, view_from_records
from rummy500.env.games.history import StepLog, checked_history_length
from rummy500.env.games.refusals import checked_action, refusal
from rummy500.env.observations.expand import packed_size
from rummy500.env.observations.layout import observation_size
from rummy500.env.rules import Rules, RulesSource
from rummy500.env.support.threads import Threads
from rummy500.env.support.validation import checked

MAX_GAMES = 1_000_000
_INT64 = np.dtype(np.int64)
# Decisions offer the agents' features, which the game knows nothing of. So they are made by an entry point.
_MAKE_DECISIONS = "rummy500.agents.decisions:batch_decisions"
_JOINED = record(asked=np.bool_, seed=np.uint64, round=np.int64)  # The match that a seat is in, and from which round.


class BatchStep(NamedTuple):
    """What `reset` and `step` return. The arrays are the caller's, unless the batch has `copy=False`."""

    observation: Array  # games × size, float32: what the seat to move sees.
    action_mask: Array  # games × actions, int8.
    player: Array  # The seat to move.
    rewards: Array  # games × seats, float32.
    done: Array  # The episode ended with this step, and the game has restarted.
    truncated: Array  # It ended by reaching `max_rounds`.


class CompactStep(NamedTuple):
    """What they return under `output="compact"`. The last four fields are those of `BatchStep`."""

    packed: Array  # games × bytes, uint8: `expand_observation` turns any rows into observations.
    actions: Array  # int16: every game's legal actions, end to end.
    offsets: Array  # games + 1: game i's are actions[offsets[i] : offsets[i + 1]].
    player: Array
    rewards: Array
    done: Array
    truncated: Array


class _Legal(NamedTuple):
    """Private to the batch, so that a user who writes to its output cannot get an illegal move played."""

    actions: Array  # Room for the longest lists. Each thread fills only the start of its stretch.
    starts: Array
    counts: Array


class _Output(NamedTuple):
    """The arrays that `step_games` fills. Those of the kind of output that was not asked for have no rows."""

    packed: Array
    observation: Array
    action_mask: Array
    player: Array
    rewards: Array
    done: Array
    truncated: Array


class BatchEnv:
    """`size` independent games under one rule set. A finished game restarts in the same step.

    Each step writes into new arrays. With `copy=False`, it overwrites those of the step before, which is faster.
    """

    def __init__(
        self,
        size: int,
        rules: RulesSource = "danish",
        players: int | None = None,
        episode: str = "match",
        reward: str = "win",
        threads: int = 1,
        output: str = "dense",
        history: int = 0,
        copy: bool = True,
    ) -> None:
        self._size = size = whole_number("size", size, 1, MAX_GAMES)
        self._rules = Rules.load(rules, players)
        self._episode = episode_code(episode)
        self._reward = reward_code(reward)
        self._threads = Threads(threads)
        self._compact = one_of("output", output, ("dense", "compact")) == "compact"
        self._history_length = checked_history_length(history)
        self._games: Array | None = None
        self._legal = _Legal(
            actions=np.zeros(size * ACTION_COUNT, np.int16),
            starts=np.zeros(size, np.int32),
            counts=np.zeros(size, np.int16),
        )
        self._packed_size = packed_size(self._rules.players)
        self._reused: _Output | None = None
        if not checked("copy", bool, copy):
            self._reused = self._new_output()
            self._reused_lists = self._new_lists(size * ACTION_COUNT if self._compact else 0)

    @property
    def size(self) -> int:
        return self._size

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def history(self) -> Array:
        """games × `history` × 2: each of the latest moves' seat, counted from the mover's, and its action."""
        if not self._history_length:
            raise Rummy500Error("Say how many moves the array should hold, as in BatchEnv(size, history=16).")
        movers = self._started()["table"]["player"]
        return self._log.latest(movers, self._history_length)

    def reset(self, seed: int | None = None, positions: Positions | None = None) -> Any:
        """Start every game, from its position if it has one. Game i's cards depend only on that, the seed and i.

        Like `step`, this returns a `BatchStep` or a `CompactStep`.
        """
        seed = checked_seed(seed)
        self._games = games_from_positions(self._rules, positions, derive_seeds(seed, self._size))
        self._streams = new_streams(seed, self._size, first=MAX_GAMES)
        self._log = StepLog(self._size, self._rules.players)
        self._accepted = np.full(self._size, NO_ACTION, np.int16)
        self._joined: Array | None = None
        return self._play()

    def step(self, actions: ArrayLike) -> Any:
        """Play one action in every game. If any is illegal, this raises and no game changes."""
        self._started()
        self._accept(actions)
        return self._play()

    def random_actions(self) -> Array:
        """A legal action for each game, chosen uniformly. They follow from the seed of `reset`."""
        self._started()
        actions = np.empty(self._size, _INT64)
        pick_random(*self._legal, self._streams, actions)
        return actions

    def decisions(self) -> Any:
        """A `Decisions` with the mover's decision in each game, for any agent's `act_decisions`.

        Its `game` is the game's index here. Later steps do not change it.
        """
        games = self._started()
        log = shallow_copy(self._log)  # Its rows are never written again, but its lengths are.
        log.lengths = log.lengths.copy()
        views = mover_views(games, np.arange(self._size))
        return pkgutil.resolve_name(_MAKE_DECISIONS)(self._rules, views, log, self._in_first_round())

    def _in_first_round(self) -> Array:
        """Whether each mover was asked in no earlier round of its match. A round can end before a seat's turn."""
        games = self._started()
        if self._joined is None:
            self._joined = np.zeros((self._size, self._rules.players), _JOINED)
        movers = np.arange(self._size), games["table"]["player"]
        joined = self._joined[movers]
        is_new = ~joined["asked"] | (joined["seed"] != games["seed"])
        joined["asked"] = True
        joined["seed"] = games["seed"]
        joined["round"][is_new] = games["table"]["round"][is_new]
        self._joined[movers] = joined
        return joined["round"] == games["table"]["round"]

    def game(self, index: int) -> Game:
        """A copy of one game, hidden cards included."""
        games = self._started()
        index = whole_number("index", index, 0, self._size - 1)
        return game_of(self._rules, copy_of(games, index), self._log.packed(index))

    def view(self, index: int) -> View:
        """The view of the seat to move in one game."""
        games = self._started()
        index = whole_number("index", index, 0, self._size - 1)
        mover = int(games["table"]["player"][index])
        return view_from_records(self._rules, seat_view(games, index, mover), self._log.packed(index))

    def close(self) -> None:
        """Stop the threads. They start again if the batch is used."""
        self._threads.close()

    def _started(self) -> Array:
        if self._games is None:
            raise Rummy500Error("The batch has no games yet. Call reset() first.")
        return self._games

    def _accept(self, actions: Any) -> None:
        # After the caller's work a NumPy call costs as much as dozens of games, so the usual array is taken as it is.
        is_usual = type(actions) is np.ndarray and actions.dtype is _INT64 and actions.flags.carray
        if not (is_usual and actions.shape == (self._size,)):
            actions = whole_actions(actions, self._size)
        index = accept_legal(*self._legal, actions, self._accepted)
        if index != ALL_LEGAL:
            action = checked_action(int(actions[index]), f"Game {index}'s action")
            error = refusal(self.view(index), action)
            raise IllegalActionError(f"Game {index}: {error}", error.rule)

    def _new_output(self) -> _Output:
        size = self._size
        players = self._rules.players
        dense_rows = 0 if self._compact else size
        return _Output(
            packed=np.empty((size - dense_rows, self._packed_size), np.uint8),
            observation=np.empty((dense_rows, observation_size(players)), np.float32),
            action_mask=np.empty((dense_rows, ACTION_COUNT), np.int8),
            player=np.empty(size, np.int64),
            rewards=np.empty((size, players), np.float32),
            done=np.empty(size, np.bool_),
            truncated=np.empty(size, np.bool_),
        )

    def _new_lists(self, legal_count: int) -> tuple[Array, Array]:
        """Room for a compact step's `actions` and `offsets`."""
        return np.empty(legal_count, np.int16), np.empty(self._size + 1, np.int64)

    def _play(self) -> BatchStep | CompactStep:
        self._log.start_step()
        out = self._reused or self._new_output()
        legal_count = sum(self._threads.share(functools.partial(self._play_stretch, out), self._size))
        if self._reused:  # The caller gets views, so that reshaping one in place cannot mislead the compiled code.
            out = _Output(*[array.view() for array in out])
        if not self._compact:
            return BatchStep(out.observation, out.action_mask, out.player, out.rewards, out.done, out.truncated)
        actions, offsets = self._reused_lists if self._reused else self._new_lists(legal_count)
        publish_legal(*self._legal, actions, offsets)
        return CompactStep(
            out.packed, actions[:legal_count], offsets.view(), out.player, out.rewards, out.done, out.truncated
        )

    def _play_stretch(self, out: _Output, start: int, stop: int) -> int:
        return step_games(
            self._started(),
            self._accepted,
            self._episode,
            self._reward,
            self._log.current_row(),
            self._log.lengths,
            *self._legal,
            *out,
            start,
            stop,
        )


def whole_actions(actions: ArrayLike, count: int) -> Array:
    """A user's actions as a new int64 array of this length. They may be out of range."""
    try:
        is_list = isinstance(actions, Sequence) or getattr(actions, "dtype", None) == np.object_
        given = np.asarray(_whole_items(actions) if is_list else actions)
    except (ValueError, TypeError, RuntimeError):
        raise IllegalActionError(
            f"step() takes {count} whole numbers in a list or an array on the CPU, not {shown(actions)}."
        ) from None
    if given.shape != (count,) or given.dtype.kind not in "iu":
        raise IllegalActionError(
            f"step() takes {count} whole numbers, one a game, not shape {given.shape} of {given.dtype}."
        )
    return given.astype(np.int64)


def _whole_items(actions: Any) -> Any:
    """NumPy would turn a True among whole numbers into 1, so each item of a list is checked by itself."""
    numbers = [action if type(action) is int else as_whole_number(action) for action in actions]
    if None in numbers:
        raise TypeError
    return numbers


def mover_views(games: Array, rows: Array) -> Array:
    """The view records of the seats to move in these games. The caller checks the rows."""
    views = blank_records(VIEW, len(rows))
    take_mover_views(games, np.ascontiguousarray(rows, np.int64), views)
    return views


def batch_records(batch: BatchEnv) -> Array:
    """The batch's array of engine records, for our compiled code to read."""
    return batch._started()
