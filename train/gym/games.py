"""A batch of games with a learner in one seat of each. Both Gymnasium environments are thin covers over it."""

import os
import warnings
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from gymnasium import spaces

from rummy500.agents.features.packed import MoveFeatures, features_of
from rummy500.agents.interface import Agent, CompiledAgent, answers_of, is_agent
from rummy500.agents.names import load_agent
from rummy500.env.batch import MAX_GAMES, mover_views
from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.state import Array
from rummy500.env.engine.streams import STREAM
from rummy500.env.errors import IllegalActionError, Rummy500Error, one_of, shown, whole_number
from rummy500.env.files import StrPath
from rummy500.env.game import Game, copy_of, game_of, new_games
from rummy500.env.observation import observation_bounds, observation_size
from rummy500.env.options import episode_code, forfeit_stake, reward_code
from rummy500.env.refusals import checked_action, refusal
from rummy500.env.rules import Rules
from rummy500.env.view import View, view_of
from rummy500.train.gym.calls import (
    ANY_SEAT,
    EPISODE,
    LEARNER,
    NOBODY_DUE,
    mark_legal,
    observe_learners,
    play_rows,
    start_episodes,
)

Opponents: TypeAlias = Agent | StrPath | Sequence[Agent | StrPath]
_MOST_DEALS = 1000  # In a row without a move for the learner.


def _loaded(source: object, rules: Rules) -> Agent:
    agent = load_agent(source, seed=0) if isinstance(source, str | os.PathLike) else source
    if not is_agent(agent):
        raise Rummy500Error(f"The opponent {shown(source)} is not an agent. Give a name, or an object with act(view).")
    if isinstance(agent, CompiledAgent):
        agent._check_rules(rules)
    return agent


def _seated(opponents: Opponents, rules: Rules) -> list[Agent]:
    """One agent for all the other seats, or one for each."""
    sources = list(opponents) if isinstance(opponents, list | tuple) else [opponents]
    if len(sources) not in (1, rules.players - 1):
        raise Rummy500Error(
            f"{len(sources)} opponents do not fit {rules.players} players. "
            "Give one for all the other seats or one for each, or change players."
        )
    return [_loaded(source, rules) for source in sources]


class Tables:
    """Between calls, every game waits for its learner or has ended."""

    def __init__(
        self, size: int, opponents: Opponents, rules: Rules, seat: int | None, episode: str, reward: str, illegal: str
    ) -> None:
        self.size = whole_number("num_envs", size, 1, MAX_GAMES)
        self.rules = rules
        self._seat = ANY_SEAT if seat is None else whole_number("seat", seat, 0, rules.players - 1)
        self._episode = episode_code(episode)
        self._reward = reward_code(reward)
        self._forfeits = one_of("illegal", illegal, ("raise", "forfeit")) == "forfeit"
        self._opponents = _seated(opponents, rules)
        self.games = new_games(rules, np.zeros(self.size, np.uint64))
        self.episodes = np.zeros(self.size, EPISODE)
        self._streams = np.zeros(self.size, STREAM)
        self._due = np.full(self.size, NOBODY_DUE, np.int64)
        self._started = self._warned = False

    def spaces(self) -> tuple[spaces.Box, spaces.Discrete]:
        return spaces.Box(*observation_bounds(self.rules.players)), spaces.Discrete(ACTION_COUNT)

    @property
    def started(self) -> bool:
        return self._started

    def check_started(self) -> None:
        if not self._started:
            raise Rummy500Error("The environment has no game yet. Call reset() first.")

    @property
    def ended(self) -> Array:
        return self._due == NOBODY_DUE

    def restart(self, rows: Array) -> None:
        """Start these games' next episodes. One that ends before the learner has a move is passed over."""
        for _ in range(_MOST_DEALS):
            start_episodes(self.games, self.episodes, self._streams, self._due, rows, self._seat)
            self._play_opponents()
            rows = rows[self._due[rows] == NOBODY_DUE]
            if not len(rows):
                self._started = True
                return
        raise Rummy500Error("Under these rules, episodes end before the learner's first move. Choose an earlier seat.")

    def play(self, rows: Array, actions: Array) -> Array:
        """Play the learners' actions, and the opponents' answers. Returns which games' action was illegal."""
        legal = self._legal(rows, actions)
        illegal = np.zeros(self.size, np.bool_)
        if not legal.all():
            self._forfeit(rows[~legal], int(actions[~legal][0]))
            illegal[rows[~legal]] = True
            rows = rows[legal]
            actions = actions[legal]
        play_rows(self.games, self.episodes, self._due, rows, actions, self._episode, self._reward)
        self._play_opponents()
        return illegal

    def take_rewards(self, rows: Array) -> Array:
        rewards = np.zeros(self.size)
        unpaid = self.episodes["reward"]
        rewards[rows] = unpaid[rows]
        unpaid[rows] = 0
        return rewards

    def observe(self) -> tuple[Array, Array]:
        """New arrays of the learners' observations and masks."""
        observations = np.empty((self.size, observation_size(self.rules.players)), np.float32)
        masks = np.empty((self.size, ACTION_COUNT), np.int8)
        observe_learners(self.games, self.episodes, self._due, observations, masks)
        return observations, masks

    def move_features(self) -> MoveFeatures:
        """A game that has ended has no moves, and a state of zeros."""
        self.check_started()
        live = ~self.ended
        features = features_of(mover_views(self.games, live.nonzero()[0]))
        state = np.zeros((self.size, features.state.shape[1]), np.float32)
        state[live] = features.state
        return features._replace(state=state, offsets=features.offsets[np.r_[0, live.cumsum()]])

    def view(self, row: int) -> View:
        self.check_started()
        row = whole_number("index", row, 0, self.size - 1)
        return view_of(self.rules, self.games, row, int(self.episodes["seat"][row]))

    def game(self, row: int) -> Game:
        self.check_started()
        return game_of(self.rules, copy_of(self.games, row))

    def _legal(self, rows: Array, actions: Array) -> Array:
        legal = np.empty(len(rows), np.bool_)
        mark_legal(self.games, rows, actions, legal)
        return legal

    def _mover_view(self, row: int) -> View:
        return view_of(self.rules, self.games, row, int(self.games["table"]["player"][row]))

    def _forfeit(self, rows: Array, first_action: int) -> None:
        error = refusal(self._mover_view(int(rows[0])), first_action)
        if not self._forfeits:
            raise error
        if not self._warned:
            warnings.warn(f"{error} That forfeits the episode; choose from the action mask.", stacklevel=4)
        self._warned = True
        self.episodes["reward"][rows] -= forfeit_stake(self._reward, self.rules)
        self.episodes["terminated"][rows] = True
        self._due[rows] = NOBODY_DUE

    def _play_opponents(self) -> None:
        try:
            self._play_until_learners()
        except BaseException:  # Or the learner's next action would be played from an opponent's seat.
            self._due[:] = NOBODY_DUE
            self._started = False
            raise

    def _play_until_learners(self) -> None:
        shared = len(self._opponents) == 1
        while (self._due > LEARNER).any():
            for offset, agent in enumerate(self._opponents, 1):
                rows = (self._due > LEARNER if shared else self._due == offset).nonzero()[0]
                if len(rows):
                    actions = self._choose(agent, rows) if isinstance(agent, CompiledAgent) else self._ask(agent, rows)
                    play_rows(self.games, self.episodes, self._due, rows, actions, self._episode, self._reward)

    def _choose(self, agent: CompiledAgent, rows: Array) -> Array:
        states = self._streams["state"][rows]
        actions = agent._choose(mover_views(self.games, rows), states.view(STREAM))
        self._streams["state"][rows] = states
        return actions

    def _ask(self, agent: Agent, rows: Array) -> Array:
        """A user's agent, whose answers must be checked."""
        answers = answers_of(agent, [self._mover_view(row) for row in rows.tolist()])
        if len(answers) != len(rows):
            raise Rummy500Error(f"An opponent gave {len(answers)} actions for {len(rows)} views. Return one for each.")
        actions = np.array([checked_action(answer, "An opponent's action") for answer in answers], np.int64)
        for index in np.flatnonzero(~self._legal(rows, actions)):
            error = refusal(self._mover_view(int(rows[index])), int(actions[index]))
            raise IllegalActionError(f"An opponent broke a rule. {error}", error.rule)
        return actions
