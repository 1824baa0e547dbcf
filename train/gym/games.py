"""A batch of games with a learner in one seat of each. Both Gymnasium environments are thin covers over it."""

import warnings

import numpy as np
from gymnasium import spaces

from rummy500.agents.adapter import AgentError
from rummy500.agents.features.packed import MoveFeatures, features_of
from rummy500.env.batch import MAX_GAMES, mover_views
from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.episodes import TERMINATED, TRUNCATED
from rummy500.env.engine.state import Array
from rummy500.env.engine.streams import STREAM
from rummy500.env.errors import IllegalActionError, Rummy500Error, one_of, whole_number
from rummy500.env.game import Game, View
from rummy500.env.observation import observation_bounds, observation_size
from rummy500.env.options import episode_code, forfeit_stake, reward_code
from rummy500.env.refusals import refusal
from rummy500.env.rules import Rules
from rummy500.eval.arena.loop import Arena
from rummy500.eval.arena.seating import Opponents, opponent_list, seated
from rummy500.eval.arena.stepping import ENDED
from rummy500.train.gym.calls import ANY_SEAT, EPISODE, observe_learners, seat_learners

_MOST_DEALS = 1000  # In a row without a move for the learner.


class LearnerGames:
    """Between calls, every game waits for its learner or has ended."""

    def __init__(
        self, size: int, opponents: Opponents, rules: Rules, seat: int | None, episode: str, reward: str, illegal: str
    ) -> None:
        self.size = whole_number("num_envs", size, 1, MAX_GAMES)
        self.rules = rules
        self._seat = ANY_SEAT if seat is None else whole_number("seat", seat, 0, rules.players - 1)
        self._reward = reward_code(reward)
        self._forfeits = one_of("illegal", illegal, ("raise", "forfeit")) == "forfeit"
        self._opponents = [seated(source, rules, seed=0) for source in opponent_list(opponents, rules)]
        streams = np.zeros((self.size, 1), STREAM)
        self._arena = Arena(rules, [None, *self._opponents], streams, episode_code(episode), self._reward)
        self.episodes = np.zeros(self.size, EPISODE)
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
        return self._arena.ended

    @property
    def terminated(self) -> Array:
        return self._arena.games.status["outcome"] == TERMINATED

    @property
    def truncated(self) -> Array:
        return self._arena.games.status["outcome"] == TRUNCATED

    def restart(self, rows: Array) -> None:
        """Start these games' next episodes. One that ends before the learner has a move is passed over."""
        for _ in range(_MOST_DEALS):
            self._arena.start(rows, self.episodes["seed"][rows])
            seat_learners(self._arena.games, self.episodes, rows, self._seat, len(self._opponents))
            self._play_opponents()
            rows = rows[self.ended[rows]]
            if not len(rows):
                self._started = True
                return
        raise Rummy500Error("Under these rules, episodes end before the learner's first move. Choose an earlier seat.")

    def play(self, rows: Array, actions: Array) -> Array:
        """Play the learners' actions, and the opponents' answers. Returns which games' action was illegal."""
        legal = self._arena.are_legal(rows, actions)
        illegal = np.zeros(self.size, np.bool_)
        if not legal.all():
            self._forfeit(rows[~legal], int(actions[~legal][0]))
            illegal[rows[~legal]] = True
            rows = rows[legal]
            actions = actions[legal]
        self._arena.play(rows, actions)
        self._play_opponents()
        return illegal

    def take_rewards(self, rows: Array) -> Array:
        rewards = np.zeros(self.size)
        unpaid = self._arena.games.seats["reward"]
        learners = rows, self.episodes["seat"][rows]
        rewards[rows] = unpaid[learners]
        unpaid[learners] = 0
        return rewards

    def observe(self) -> tuple[Array, Array]:
        """New arrays of the learners' observations and masks."""
        observations = np.empty((self.size, observation_size(self.rules.players)), np.float32)
        masks = np.empty((self.size, ACTION_COUNT), np.int8)
        observe_learners(self._arena.games, self.episodes, observations, masks)
        return observations, masks

    def move_features(self) -> MoveFeatures:
        """A game that has ended has no moves, and a state of zeros."""
        self.check_started()
        live = ~self.ended
        features = features_of(mover_views(self._arena.games.records, live.nonzero()[0]))
        state = np.zeros((self.size, features.state.shape[1]), np.float32)
        state[live] = features.state
        return features._replace(state=state, offsets=features.offsets[np.r_[0, live.cumsum()]])

    def view(self, row: int) -> View:
        row = whole_number("index", row, 0, self.size - 1)
        return self.game(row).view(int(self.episodes["seat"][row]))

    def game(self, row: int) -> Game:
        self.check_started()
        return self._arena.game(row)

    def _forfeit(self, rows: Array, first_action: int) -> None:
        error = refusal(self._arena.game(int(rows[0])).view(), first_action)
        if not self._forfeits:
            raise error
        if not self._warned:
            warnings.warn(f"{error} That forfeits the episode; choose from the action mask.", stacklevel=4)
        self._warned = True
        games = self._arena.games
        games.seats["reward"][rows, self.episodes["seat"][rows]] -= forfeit_stake(self._reward, self.rules)
        games.status["outcome"][rows] = TERMINATED
        games.due[rows] = ENDED

    def _play_opponents(self) -> None:
        try:
            self._arena.run()
        except BaseException as error:  # Or the learner's next action would be played from an opponent's seat.
            self._arena.games.due[:] = ENDED
            self._started = False
            if isinstance(error, AgentError):
                raise _as_released(error) from None
            raise


def _as_released(error: AgentError) -> BaseException:
    """An opponent's own exception reaches the caller as it is, with a note that names the opponent."""
    if error.__cause__ is not None:
        error.__cause__.add_note(str(error))
        return error.__cause__
    return error if error.rule is None else IllegalActionError(str(error), error.rule)
