"""Duplicate matches. Match m is deal m // players, with the agent in seat m % players."""

import json
import os
import threading
from typing import Any, NamedTuple

import numpy as np

from rummy500.agents.adapter import Adapter, AgentError
from rummy500.agents.text.agent import TextAgent
from rummy500.agents.trained.scorer import TrainedAgent
from rummy500.env.engine.state import Array
from rummy500.env.engine.streams import STREAM, derive_seeds
from rummy500.env.games.game import Game
from rummy500.env.rules import Rules
from rummy500.eval.arena.loop import Arena, reserve_game_numbers
from rummy500.eval.arena.seating import JOINER, Opponents, opponent_list, seated
from rummy500.eval.errors import EvaluationError
from rummy500.eval.matches.tally import tallies_of
from rummy500.eval.matches.text_counts import TextCounter

LARGEST_BATCH = 1024
GAME_NUMBERS = 3072  # Of a pairing: enough for a batch, or for all the single matches that can be under way at once.
# Branches of an evaluation's seed, far from those that deal a batch's games: training never sees these cards.
_DEALS, _STREAMS, _AGENTS = range(1 << 40, (1 << 40) + 3)


def _seeds(seed: int, branch: int, count: int, first: int = 0) -> Array:
    return derive_seeds(int(derive_seeds(seed, 1, branch)[0]), count, first)


def deal_seeds(seed: int, players: int, matches: range) -> Array:
    """For each match, the seed of its `Game`."""
    deals = np.arange(matches.start, matches.stop) // players
    return _seeds(seed, _DEALS, int(deals[-1] - deals[0]) + 1, int(deals[0]))[deals - deals[0]]


def agent_seed(seed: int, index: int) -> int:
    """For a user's class. It has 32 bits, which every library's generator takes."""
    return int(_seeds(seed, _AGENTS, 1, index)[0]) >> 32


class Side:
    """An agent, or one for each opposing seat, under one name. Making it checks that they load and play the rules."""

    def __init__(
        self, sources: Opponents, rules: Rules, seed: int, name: str | None = None, network: Any = None
    ) -> None:
        self._sources = opponent_list(sources, rules)
        self._rules = rules
        self._seed = seed
        self._network = network
        self._used = False
        self.adapters = [self._load(place) for place in range(len(self._sources))]
        self.name = name or JOINER.join(adapter.name for adapter in self.adapters)
        if len(self.adapters) == 1:
            self.adapters[0].name = self.name

    def _load(self, place: int) -> Adapter:
        """Two of one class get different seeds."""
        return seated(self._sources[place], self._rules, self._seed ^ place, self._network)

    @property
    def weights(self) -> tuple[str, ...]:
        """The SHA-256 of each weights file that plays on this side."""
        trained = (adapter.agent for adapter in self.adapters if isinstance(adapter.agent, TrainedAgent))
        return tuple(dict.fromkeys(each for agent in trained for each in agent.networks.file_hashes))

    @property
    def has_text_agent(self) -> bool:
        return any(isinstance(adapter.agent, TextAgent) for adapter in self.adapters)

    def start_afresh(self) -> None:
        """A user's class is made anew for each pairing, so that no result depends on those before it."""
        for place, adapter in enumerate(self.adapters):
            if self._used and not adapter.built_in and isinstance(self._sources[place], str | os.PathLike):
                self.adapters[place] = Adapter(self._load(place).agent, adapter.name)
        self._used = True


class Played(NamedTuple):
    matches: range
    tallies: Array
    text_counts: Array
    moves: list[list[int]]  # Of each match, if they were asked for.


class Pairing:
    """An agent and its opponents. Any of their matches can be played on any thread, with the same outcome."""

    def __init__(self, agent: Side, opponent: Side, rules: Rules, seed: int, keep_moves: bool) -> None:
        self.sides = agent, opponent
        self.rules = rules
        self.seed = seed
        self.stop = threading.Event()
        self._keep_moves = keep_moves
        self._first_number = reserve_game_numbers(GAME_NUMBERS)

    @property
    def adapters(self) -> list[Adapter]:
        """The agent first."""
        return [adapter for side in self.sides for adapter in side.adapters]

    def seating(self, matches: range) -> Array:
        """matches × seats: who sits there, as an index of `adapters`. Opponents follow the agent in their order."""
        players = self.rules.players
        turns_after_agent = (np.arange(players) - np.array(matches)[:, None]) % players
        return np.minimum(turns_after_agent, len(self.adapters) - 1)

    def play(self, matches: range, first_game: int = 0) -> Played:
        """An agent keeps its memory by game, so matches that it plays at once need a different `first_game` each."""
        players = self.rules.players
        first_number = self._first_number + first_game
        moves: list[list[int]] = [[] for _ in matches] if self._keep_moves else []

        def keep(rows: Array, actions: Array) -> None:
            for row, action in zip(rows.tolist(), actions.tolist(), strict=True):
                moves[row].append(action)

        streams = _seeds(self.seed, _STREAMS, len(matches) * players, matches.start * players).view(STREAM)
        arena = Arena(
            self.rules,
            self.adapters,
            streams.reshape(-1, players),
            first_number=first_number,
            stop=self.stop,
            on_moves=keep if self._keep_moves else None,
        )
        rows = np.arange(len(matches), dtype=np.int64)
        seating = self.seating(matches)
        counter = TextCounter(self.adapters, seating, matches, first_number)
        arena.seat(rows, seating)
        arena.start(rows, deal_seeds(self.seed, players, matches))
        try:
            arena.run()
        except AgentError as error:
            raise self._report(error, arena.game(error.index), matches[error.index]) from error.__cause__
        return Played(matches, tallies_of(arena.games, np.array(matches) % players), counter.finish(), moves)

    def _report(self, error: AgentError, game: Game, match: int) -> EvaluationError:
        return EvaluationError(
            f"{error}\n"
            f"This was in match {match + 1} of seed {self.seed} ({self.rules}). "
            f"Game.from_position(rules, position, seed={game.seed}).view() is what it saw, with this position:\n"
            f"{json.dumps(game.position())}",
            game.seed,
            game.position(),
        )
