"""Many decisions at once, as an agent is shown them."""

import copy
import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from rummy500.agents.features.packed import MoveFeatures, encode
from rummy500.agents.features.versions import chosen_version, feature_set
from rummy500.agents.moves import legal_of, mover_records, rows_of
from rummy500.env.compiling.jit import entry
from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.cards import load
from rummy500.env.engine.state import VIEW, Array
from rummy500.env.errors import Rummy500Error, whole_number
from rummy500.env.games.arrays import joined_records
from rummy500.env.games.game import View, view_from_records, view_history, view_records
from rummy500.env.games.history import MoveLog, StepLog, checked_history_length
from rummy500.env.observations.layout import observation_size
from rummy500.env.observations.write import write_observation
from rummy500.env.rules import Rules

_INT64 = np.iinfo(np.int64)


class Origins(NamedTuple):
    """Where each decision comes from."""

    game: Array
    new_round: Array
    new_match: Array


@entry
def _observe(views: Array, out: Array) -> None:
    for i in range(len(views)):
        write_observation(views[i].table, load(views[i].hand), views[i].seat, out[i])


class Decisions:
    """Decisions under one rule set, each from its mover's view. Nothing is worked out until it is asked for.

    Every array that it gives is a new one, which the caller may keep or change.
    An agent that keeps memory keeps it by `game` and `seat`, and clears it at `new_round` or `new_match`.
    """

    def __init__(
        self,
        rules: Rules,
        records: Array,
        log: Callable[[], MoveLog],
        origins: Origins | None = None,
        legal: tuple[Array, Array] | None = None,
    ) -> None:
        self._rules = rules
        self._make_log = log
        self._make_origins: Callable[[], Origins] | None = None if origins is None else lambda: origins
        self._given_legal = legal
        self.records = records  # The engine's views, for compiled code.
        self.streams: Array | None = None  # Random streams, so that our own agents' luck follows the game.

    @staticmethod
    def from_views(views: Sequence[View], games: Sequence[int] | None = None) -> "Decisions":
        """From movers' views under one rule set. `games` numbers their games; by default, 0, 1, 2 and so on."""
        views = list(views)  # They are read again later, when the caller may have changed its list.
        records = [mover_records(view) for view in views]
        if len({view.rules for view in views}) != 1 or (games is not None and len(games) != len(views)):
            raise Rummy500Error("Give one or more views under the same rules, and if any games, one for each.")
        decisions = Decisions(views[0].rules, joined_records(VIEW, records), lambda: _log_of(views))
        if games is not None:
            numbers = [whole_number("A game's number", game, _INT64.min, _INT64.max) for game in games]
            decisions._make_origins = lambda: _origins_of(views, numbers)
        return decisions

    def __len__(self) -> int:
        return len(self.records)

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def game(self) -> Array:
        """For each decision, a number that no other running game has. A later match may get it again."""
        return self._origins.game.copy()

    @property
    def seat(self) -> Array:
        return self.records["seat"].copy()

    @property
    def new_round(self) -> Array:
        """Whether this is the first that the seat is asked in its round."""
        return self._origins.new_round.copy()

    @property
    def new_match(self) -> Array:
        """Whether it is the first that the seat is asked in its match."""
        return self._origins.new_match.copy()

    @property
    def actions(self) -> Array:
        """The legal actions of all the decisions: decision i's are `actions[offsets[i] : offsets[i + 1]]`."""
        return self._legal()[0].copy()

    @property
    def offsets(self) -> Array:
        return self._legal()[1].copy()

    def observations(self) -> Array:
        """A row a decision, as the environments give it."""
        observations = np.empty((len(self), observation_size(self._rules.players)), np.float32)
        _observe(self.records, observations)
        return observations

    def masks(self) -> Array:
        actions, offsets = self._legal()
        masks = np.zeros((len(self), ACTION_COUNT), np.int8)
        masks[rows_of(offsets), actions] = 1
        return masks

    def features(self, version: int | None = None) -> MoveFeatures:
        """The move features, by default in a version that sees the rules."""
        known = feature_set(chosen_version(version, self._rules))
        return encode(known, self.records, self.actions, self.offsets)

    def history(self, length: int) -> Array:
        """decisions × length × 2: the round's last moves, each as its seat, counted from the mover's, and its action.

        The latest comes last, and -1 fills the places before the first.
        """
        return self._log.latest(np.arange(len(self), dtype=np.int64), self.seat, checked_history_length(length))

    def views(self) -> list[View]:
        return [view_from_records(self._rules, self.records[i : i + 1], self._log.packed(i)) for i in range(len(self))]

    def take(self, indices: Array) -> "Decisions":
        """Some of the decisions, each with its own `game` as before."""
        rows = np.arange(len(self))[indices]  # They are read again later, when the caller may have changed its own.
        part = Decisions(self._rules, self.records.take(rows), lambda: self._log.take(rows))
        part._make_origins = lambda: Origins(*(array[rows] for array in self._origins))
        return part

    def __reduce__(self) -> tuple[Any, ...]:
        """Functions that work things out later cannot be pickled, so their results are."""
        return Decisions, (self._rules, self.records, functools.partial(copy.copy, self._log), self._origins)

    @functools.cached_property
    def _log(self) -> MoveLog:
        return self._make_log()

    @functools.cached_property
    def _origins(self) -> Origins:
        return self._make_origins() if self._make_origins else _origins_of(self.views(), range(len(self)))

    def _legal(self) -> tuple[Array, Array]:
        if self._given_legal is None:
            self._given_legal = legal_of(self.records)
        return self._given_legal


def _origins_of(views: Sequence[View], games: Sequence[int]) -> Origins:
    """Without a loop that keeps count, a seat is new to a round until it has moved in it."""
    new_round = np.array([all(mover != view.seat for mover, _ in view.history) for view in views], np.bool_)
    first_round = np.array([view_records(view)["table"]["round"][0] == 0 for view in views], np.bool_)
    return Origins(np.array(games, np.int64), new_round, new_round & first_round)


def _log_of(views: Sequence[View]) -> MoveLog:
    return MoveLog.of([view_history(view) for view in views], views[0].rules.players)


def decision_of(view: View) -> Decisions:
    """One view's decision, made more quickly than by `from_views`."""
    records = mover_records(view)
    return Decisions(view.rules, records, lambda: _log_of([view]))


def batch_decisions(rules: Rules, records: Array, steps: StepLog, first_round: Array) -> Decisions:
    """The entry point of `BatchEnv.decisions`. `first_round` says whether each mover's round is its first."""
    games = np.arange(len(records), dtype=np.int64)

    def log() -> MoveLog:
        return MoveLog.of([steps.packed(game) for game in games.tolist()], rules.players)

    def origins() -> Origins:
        moves = steps.latest(records["seat"], int(steps.lengths.max()))
        new_round = ~(moves[:, :, 0] == 0).any(axis=1)  # Seats are counted from the mover's.
        return Origins(games, new_round, new_round & first_round)

    decisions = Decisions(rules, records, log)
    decisions._make_origins = origins
    return decisions


def move_log(decisions: Decisions) -> MoveLog:
    """Each decision's round so far, for our own look-ahead."""
    return decisions._log
