"""The one loop that seats agents at many games and plays them."""

import functools
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError

import numpy as np

from rummy500.agents.adapter import Adapter, AgentError
from rummy500.agents.baselines.levels import Baseline
from rummy500.agents.decisions import Decisions, Origins
from rummy500.agents.moves import offsets_of
from rummy500.env.engine.actions import ACTION_COUNT, NO_ACTION
from rummy500.env.engine.episodes import MATCH, MOVED, TERMINATED, TRUNCATED, WIN
from rummy500.env.engine.state import GAME, Array
from rummy500.env.environments.batch import mover_views
from rummy500.env.games.arrays import copy_of
from rummy500.env.games.game import Game, game_of
from rummy500.env.games.history import MoveLog, PackedHistory
from rummy500.env.games.refusals import refusal
from rummy500.env.rules import Rules, packed
from rummy500.eval.arena import stepping
from rummy500.eval.arena.counts import COUNTS
from rummy500.eval.arena.stepping import AGENT, ENDED, PAUSED, SEAT, STATUS, Games

# A call cannot be interrupted, so calls start small and grow for as long as they are quick.
_CALL_SECONDS = 0.25
_LARGEST_CALL = 4096
_CALL_GROWTH = 2

_numbering = threading.Lock()
_games_numbered = 0


def reserve_game_numbers(count: int) -> int:
    """The first of so many numbers, which no other arena gets. An agent may then sit in several at once."""
    global _games_numbered
    with _numbering:
        _games_numbered += count
        return _games_numbered - count


class Pace:
    """How many items fit into a given time. It drops at once and rises by steps. Results never depend on it."""

    def __init__(self, seconds: float, most: int, growth: float, first: int = 1) -> None:
        self._fitting = float(first)
        self._seconds = seconds
        self._most = most
        self._growth = growth

    @property
    def size(self) -> int:
        return max(int(self._fitting), 1)

    def note(self, items: int, seconds: float) -> None:
        self._fitting = min(items * self._seconds / max(seconds, 1e-9), self._growth * self._fitting, self._most)


class Arena:
    """Games whose seats each belong to one of `agents`. The caller makes the moves of an agent that is None.

    `seat` the agents, `start` or `place` some games, and `run` until each has ended or waits for the caller. Then
    take the waiting games' `decisions`, `play` them, and `run` again. An episode that has ended keeps its cards as
    they lay.

    The arena owns `games`, `records` and `log`. Callers may read them, and change them only through its methods.
    """

    def __init__(
        self,
        rules: Rules,
        agents: Sequence[Adapter | None],
        streams: Array,
        episode: int = MATCH,
        reward: int = WIN,
        *,
        skip_forced: bool = False,
        first_number: int | None = None,
        stop: threading.Event | None = None,
        on_moves: Callable[[Array, Array], None] | None = None,
    ) -> None:
        """`streams` has a row a game. With `skip_forced` the caller is not asked where it has no choice.

        Once `stop` is set, `run` raises CancelledError. `on_moves` is shown the rows and actions of every move.
        """
        self.rules = rules
        self.size = size = len(streams)
        self.log = MoveLog(size, rules.players)
        self.games = Games(
            records=np.zeros(size, GAME),
            status=np.zeros(size, STATUS),
            seats=np.zeros((size, rules.players), SEAT),
            counts=np.zeros((size, rules.players), COUNTS),
            streams=streams,
            legal=np.zeros((size, ACTION_COUNT), np.int16),
            due=np.full(size, ENDED, np.int64),
        )
        self.records = self.games.records
        self.records["table"]["rules"] = packed(rules)
        self._episode = episode
        self._reward = reward
        self._stop = stop
        self._on_moves = on_moves
        self._first_number = reserve_game_numbers(size) if first_number is None else first_number
        self._paused = False
        self._sort_agents(agents, skip_forced)

    def _sort_agents(self, agents: Sequence[Adapter | None], skip_forced: bool) -> None:
        """Decide which agents play inside compiled code, and which are asked from Python."""
        self._agents = np.zeros(len(agents), AGENT)
        self._asked: dict[int, Adapter] = {}
        self._paces: dict[int, Pace] = {}
        for index, adapter in enumerate(agents):
            if adapter is None:
                self._agents["skips_forced"][index] = skip_forced
            elif type(adapter.agent) is Baseline and not self._on_moves:
                self._agents["inline"][index] = True
                self._agents["habits"][index] = adapter.agent.habits[0]
            else:
                self._agents["skips_forced"][index] = adapter.built_in and not self._on_moves
                self._asked[index] = adapter
                if adapter.slow and adapter.thread_safe and self._stop:
                    self._paces[index] = Pace(_CALL_SECONDS, _LARGEST_CALL, _CALL_GROWTH)

    @property
    def ended(self) -> Array:
        return self.games.due == ENDED

    @property
    def terminated(self) -> Array:
        return self.games.status["outcome"] == TERMINATED

    @property
    def truncated(self) -> Array:
        return self.games.status["outcome"] == TRUNCATED

    @property
    def moves_played(self) -> int:
        """In all the games, by anybody."""
        return int(self.games.status["moves"].sum())

    def waiting_for(self, agent: int) -> Array:
        """The rows of the games in which this one of `agents` has to decide."""
        return (self.games.due == agent).nonzero()[0]

    def agents_at(self, rows: Array, seats: Array) -> Array:
        return self.games.seats["agent"][rows, seats]

    def streams_of(self, rows: Array) -> Array:
        """Copies of these games' random streams."""
        return self.games.streams[rows]

    def game(self, row: int) -> Game:
        return game_of(self.rules, copy_of(self.records, row), self.log.packed(row))

    def seat(self, rows: Array, agents: Array | int, streams: Array | None = None) -> None:
        """`agents` is rows × seats of indices, or one for all. Until then, the first agent has every seat.

        `streams` replace those from which the agents in these games draw their luck.
        """
        self.games.seats["agent"][rows] = agents
        if streams is not None:
            self.games.streams[rows] = streams

    def start(self, rows: Array, seeds: Array) -> None:
        """Deal new matches."""
        stepping.deal_on(self.games, self.log.lengths, rows, seeds, True)
        self._paused = True

    def go_on(self, rows: Array, seeds: Array) -> None:
        """After episodes of one round: deal the next, or where the match is over a new one from its seed."""
        stepping.deal_on(self.games, self.log.lengths, rows, seeds, False)
        self._paused = True

    def place(self, rows: Array, records: Array, histories: Sequence[PackedHistory] | None = None) -> None:
        """Start from games that are under way."""
        self.records[rows] = records
        self.games.seats["new_round"][rows] = self.games.seats["new_match"][rows] = True
        self.games.status["outcome"][rows] = MOVED
        self.games.status["offered"][rows] = 0
        self.games.due[rows] = PAUSED
        self.log.put(rows, histories or [b""] * len(rows))
        self._paused = True

    def decisions(self, rows: Array) -> Decisions:
        """What the movers of these games may know. Each counts as asked from now on."""
        games = self.games
        origins = Origins(rows + self._first_number, np.empty(len(rows), np.bool_), np.empty(len(rows), np.bool_))
        stepping.mark_asked(games, rows, origins.new_round, origins.new_match)
        offsets = offsets_of(games.status["legal_count"][rows])
        actions = np.empty(offsets[-1], np.int64)
        stepping.pack_legal(games, rows, offsets, actions)
        log = self.log.take(rows)
        return Decisions(self.rules, mover_views(games.records, rows), lambda: log, origins, (actions, offsets))

    def are_legal(self, rows: Array, actions: Array) -> Array:
        legal = np.empty(len(rows), np.bool_)
        stepping.mark_legal(self.games, rows, actions, legal)
        return legal

    def play(self, rows: Array, actions: Array) -> None:
        """Play a legal action in each of these games, and whatever follows that needs nobody's decision."""
        if self._on_moves:
            self._on_moves(rows, actions)
        self._play_on(rows, actions)

    def run(self) -> None:
        """Ask the agents until every game has ended or waits for the caller. An `AgentError`'s index is a row."""
        busy = True
        while busy:
            self._resume()
            busy = False
            for index, adapter in self._asked.items():
                if len(rows := self.waiting_for(index)):
                    self._ask_all(adapter, rows, self._paces.get(index))
                    busy = True

    def take_rewards(self, rows: Array) -> Array:
        """rows × seats: what has been earned in these games since it was last taken."""
        unpaid = self.games.seats["reward"]
        rewards = unpaid[rows]
        unpaid[rows] = 0
        return rewards

    def forfeit(self, rows: Array, seats: Array, stake: float) -> None:
        """End these games' episodes, and charge the stake to one seat in each."""
        self.games.seats["reward"][rows, seats] -= stake
        self.games.status["outcome"][rows] = TERMINATED
        self.games.due[rows] = ENDED

    def abandon(self) -> None:
        """Leave every game where it stands. None is played until it is started or placed again."""
        self.games.due[:] = ENDED

    def _play_on(self, rows: Array, actions: Array) -> None:
        log = self.log
        if not stepping.play_on(
            self.games, log.moves, log.lengths, self._agents, self._episode, self._reward, rows, actions
        ):
            self._paused = True

    def _resume(self) -> None:
        """Compiled code pauses games after many moves, and when their log is full."""
        while self._paused:
            self._check_stop()
            self._paused = False
            self.log.make_room()
            rows = (self.games.due == PAUSED).nonzero()[0]
            self._play_on(rows, np.full(len(rows), NO_ACTION, np.int64))

    def _check_stop(self) -> None:
        if self._stop and self._stop.is_set():
            raise CancelledError

    def _ask_all(self, adapter: Adapter, rows: Array, pace: Pace | None) -> None:
        while len(rows):
            self._check_stop()
            part = rows[: pace.size] if pace else rows
            began = time.perf_counter()
            self.play(part, self._ask_built_in(adapter, part) if adapter.built_in else self._ask_user(adapter, part))
            if pace:
                pace.note(len(part), time.perf_counter() - began)
            rows = rows[len(part) :]

    def _ask_built_in(self, adapter: Adapter, rows: Array) -> Array:
        """Its luck comes from the game's own streams, so that no result depends on how games are batched."""
        states = self.games.streams["state"]
        # It has no memory and keeps nothing, so it needs neither origins nor a copy of the log.
        decisions = Decisions(self.rules, mover_views(self.records, rows), functools.partial(self.log.take, rows))
        movers = rows, np.minimum(decisions.records["seat"], states.shape[1] - 1)
        decisions.streams = states[movers].view(self.games.streams.dtype)
        actions = adapter.act_decisions(decisions)
        states[movers] = decisions.streams["state"]
        return actions

    def _ask_user(self, adapter: Adapter, rows: Array) -> Array:
        try:
            actions = adapter.act_decisions(self.decisions(rows))
        except AgentError as error:
            error.index = int(rows[error.index])
            raise
        for index in np.flatnonzero(~self.are_legal(rows, actions)):
            refused = refusal(self.game(rows[index]).view(), int(actions[index]))
            raise AgentError(adapter.name, f"broke a rule. {refused}", int(rows[index]), refused.rule)
        return actions
