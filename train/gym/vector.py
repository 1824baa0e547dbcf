"""`Rummy500-v0` as a native Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from rummy500.agents.features.packed import MoveFeatures
from rummy500.env.batch import whole_actions
from rummy500.env.drawing.render import checked_render_mode, render_game
from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.state import Array
from rummy500.env.errors import MAX_SEED, Rummy500Error, checked_seed, unknown
from rummy500.env.files import StrPath
from rummy500.env.refusals import checked_action
from rummy500.env.rules import Rules
from rummy500.env.view import View
from rummy500.eval.arena.seating import Opponents
from rummy500.train.gym.games import LearnerGames
from rummy500.train.gym.single import OneSeatEnv


def _autoreset_mode(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        raise Rummy500Error(unknown("autoreset_mode", mode, [each.value for each in AutoresetMode])) from None


def _with_flags(info: dict[str, Any], present: Array) -> dict[str, Any]:
    """Gymnasium marks which environments have a key in an array named after it."""
    return info | {f"_{key}": present.copy() for key in info}


class OneSeatVectorEnv(VectorEnv):
    """Gives just what `num_envs` of `OneSeatEnv` would, but plays all the games together in compiled code."""

    metadata = OneSeatEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        opponents: Opponents = "svaer",
        rules: Rules | StrPath = "danish",
        players: int | None = None,
        seat: int | None = None,
        episode: str = "match",
        reward: str = "win",
        render_mode: str | None = None,
        illegal: str = "forfeit",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        self.rules = Rules.load(rules, players)
        self.render_mode = checked_render_mode(render_mode)
        self._autoreset = _autoreset_mode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self._autoreset}
        self._games = LearnerGames(num_envs, opponents, self.rules, seat, episode, reward, illegal)
        self.num_envs = self._games.size
        self.single_observation_space, self.single_action_space = self._games.spaces()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Game i gets `seed + i`, or item i of a list. `options["reset_mask"]` picks the games to reset."""
        chosen = self._chosen((options or {}).get("reset_mask"))
        seeds = self._seeds(seed)
        upcoming = self._games.episodes["seed"]
        if not self._games.started:
            upcoming[:] = self.np_random.integers(MAX_SEED, size=self.num_envs, dtype=np.uint64)
        rows = [row for row, given in enumerate(seeds) if given is not None and chosen[row]]
        upcoming[rows] = np.array([seeds[row] for row in rows], np.uint64)
        self._games.restart(chosen.nonzero()[0])
        return self._show(np.zeros(self.num_envs, np.bool_))

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        games = self._games
        games.check_started()
        moves = whole_actions(actions, self.num_envs)
        waiting = games.ended
        if self._autoreset is AutoresetMode.DISABLED and waiting.any():
            raise Rummy500Error('Some episodes are over. Call reset(options={"reset_mask": ...}) for them first.')
        rows = (~waiting).nonzero()[0]
        for index in rows[(moves[rows] < 0) | (moves[rows] >= ACTION_COUNT)]:
            checked_action(int(moves[index]), f"Game {index}'s action")
        illegal = games.play(rows, moves[rows])
        rewards = games.take_rewards(rows)
        final = {}
        terminated = games.terminated & ~waiting
        truncated = games.truncated & ~waiting
        if self._autoreset is AutoresetMode.SAME_STEP and (waiting := games.ended).any():
            final = self._final_info(waiting, illegal)
            illegal = np.zeros_like(illegal)
        games.restart(waiting.nonzero()[0])
        observations, info = self._show(illegal)
        return observations, rewards, terminated, truncated, info | final

    def action_masks(self) -> Array:
        """For each game, true for each legal action."""
        self._games.check_started()
        return self._games.observe()[1].view(np.bool_)

    def move_features(self) -> MoveFeatures:
        """The features of each game's legal moves. A game that waits for its reset has none."""
        return self._games.move_features()

    def view(self, index: int) -> View:
        """What the learner may know in one game."""
        return self._games.view(index)

    def render(self) -> Any:
        return tuple(render_game(self._games.game(row), self.render_mode) for row in range(self.num_envs))

    def _seeds(self, seed: int | Sequence[int | None] | None) -> list[int | None]:
        if seed is None:
            return []
        if not isinstance(seed, list | tuple):
            first = checked_seed(seed)  # type: ignore[arg-type]
            super().reset(seed=first)
            return [(first + row) & MAX_SEED for row in range(self.num_envs)]
        if len(seed) != self.num_envs:
            raise Rummy500Error(f"Give one seed or a list of {self.num_envs}, not {len(seed)}.")
        return [None if each is None else checked_seed(each) for each in seed]

    def _chosen(self, reset_mask: Any) -> Array:
        if reset_mask is None:
            return np.ones(self.num_envs, np.bool_)
        self._games.check_started()
        chosen = np.asarray(reset_mask)
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
            raise Rummy500Error(f"reset_mask must be {self.num_envs} booleans, one a game.")
        return chosen

    def _observe(self, illegal: Array) -> tuple[Array, dict[str, Any]]:
        observations, masks = self._games.observe()
        return observations, {"action_mask": masks, "seat": self._games.episodes["seat"].copy(), "illegal": illegal}

    def _show(self, illegal: Array) -> tuple[Array, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        observations, info = self._observe(illegal)
        return observations, _with_flags(info, np.ones(self.num_envs, np.bool_))

    def _final_info(self, ended: Array, illegal: Array) -> dict[str, Any]:
        observations, info = self._observe(illegal)
        last = np.full(self.num_envs, None, object)
        for row in ended.nonzero()[0]:
            last[row] = observations[row].copy()
        return _with_flags({"final_obs": last, "final_info": _with_flags(info, ended)}, ended)
