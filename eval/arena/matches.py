"""Duplicate matches. Match m is deal m // players, with the agent in seat m % players."""

import json
import threading
from concurrent.futures import CancelledError
from typing import NamedTuple

import numpy as np

from rummy500.agents.baselines.heuristics import HABITS
from rummy500.agents.baselines.levels import Baseline
from rummy500.env.engine.state import Array
from rummy500.env.engine.streams import STREAM, derive_seeds
from rummy500.env.game import copy_of, game_of, new_games
from rummy500.env.refusals import refusal
from rummy500.env.rules import Rules
from rummy500.eval.arena.sides import Fault, Side
from rummy500.eval.arena.tally import ALL_PLAYED, TALLY, play_baselines, play_chosen
from rummy500.eval.errors import EvaluationError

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


class Played(NamedTuple):
    matches: range
    tallies: Array
    moves: list[list[int]]  # Of each match, if they were asked for.


class Pairing:
    """An agent and an opponent. Any of their matches can be played on any thread, with the same outcome."""

    def __init__(self, agent: Side, opponent: Side, rules: Rules, seed: int, keep_moves: bool) -> None:
        self.sides = (agent, opponent)
        self.rules = rules
        self.seed = seed
        self._keep_moves = keep_moves
        self.stop = threading.Event()
        self._inline = np.array([type(side.agent) is Baseline and not keep_moves for side in self.sides])
        self._habits = np.zeros(len(self.sides), HABITS)
        for index in np.flatnonzero(self._inline):
            self._habits[index] = self.sides[index].agent.habits[0]
        self._asked = np.flatnonzero(~self._inline).tolist()

    def play(self, matches: range) -> Played:
        players = self.rules.players
        count = len(matches)
        games = new_games(self.rules, deal_seeds(self.seed, players, matches))
        streams = _seeds(self.seed, _STREAMS, count * players, matches.start * players).view(STREAM)
        played = Played(matches, np.zeros(count, TALLY), [[] for _ in matches] if self._keep_moves else [])
        played.tallies["seat"] = np.arange(matches.start, matches.stop) % players
        streams = streams.reshape(count, players)
        due = np.empty(count, np.int64)
        while not play_baselines(games, played.tallies, streams, self._habits, self._inline, due):
            if self.stop.is_set():
                raise CancelledError
            for index in self._asked:
                if len(rows := (due == index).nonzero()[0]):
                    try:
                        self._step(self.sides[index], games, rows, streams, played)
                    except Fault as fault:
                        raise self._report(self.sides[index], fault, games, matches) from fault.__cause__
        return played

    def _step(self, side: Side, games: Array, rows: Array, streams: Array, played: Played) -> None:
        actions = side.choose(games, rows, streams, self.stop)
        refused = play_chosen(games, played.tallies, rows, actions)
        if refused != ALL_PLAYED:
            view = game_of(self.rules, copy_of(games, int(rows[refused]))).view()
            raise Fault(rows[refused], f"broke a rule. {refusal(view, int(actions[refused]))}")
        if self._keep_moves:
            for row, action in zip(rows.tolist(), actions.tolist(), strict=True):
                played.moves[row].append(action)

    def _report(self, side: Side, fault: Fault, games: Array, matches: range) -> EvaluationError:
        game = game_of(self.rules, copy_of(games, int(fault.row)))
        return EvaluationError(
            f"The agent {side.name} {fault}\n"
            f"This was in match {matches[fault.row] + 1} of seed {self.seed} ({self.rules}). "
            f"Game.from_position(rules, position, seed={game.seed}).view() is what it saw, with this position:\n"
            f"{json.dumps(game.position())}",
            game.seed,
            game.position(),
        )
