"""Many games as native Gymnasium vector environments. Saved specs of `Rummy500Moves-v0` name this module."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from rummy500.agents.features.packed import MoveFeatures
from rummy500.env.engine.state import Array
from rummy500.env.environments.batch import whole_actions
from rummy500.env.environments.options import checked_render_mode, render_game
from rummy500.env.errors import MAX_SEED, Rummy500Error, checked_seed, plain, unknown, whole_number
from rummy500.env.games.game import View
from rummy500.env.rules import Rules
from rummy500.train.gym.games import LearnerGames, SlotGames, checked_options
from rummy500.train.gym.single import LearnerEnv, row_of

_MOST_STEPS = 2**63 - 1


def _autoreset_mode(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(plain(mode))
    except ValueError:
        raise Rummy500Error(unknown("autoreset_mode", mode, [each.value for each in AutoresetMode])) from None


def _step_limit(steps: int | None) -> int | None:
    """`gymnasium.make` takes -1 for no limit."""
    return None if plain(steps) in (None, -1) else whole_number("max_episode_steps", steps, 1, _MOST_STEPS)


def _with_flags(info: dict[str, Any], present: Array) -> dict[str, Any]:
    """Gymnasium marks which environments have a key in an array named after it."""
    return info | {f"_{key}": present.copy() for key in info}


class LearnerVectorEnv(VectorEnv):
    """Gives just what `num_envs` single environments would, but plays all the games together in compiled code."""

    metadata = LearnerEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        games: LearnerGames,
        render_mode: str | None,
        autoreset_mode: AutoresetMode | str,
        max_episode_steps: int | None,
    ) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self.max_episode_steps = _step_limit(max_episode_steps)
        self.autoreset_mode = _autoreset_mode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self.num_envs = games.size
        self.single_observation_space = games.observation_space()
        self.single_action_space = spaces.Discrete(games.choices)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._games = games
        self._followed: np.random.Generator | None = None  # `np_random` at the last reset. A caller may replace it.
        self._steps = np.zeros(self.num_envs, np.int64)
        self._over = np.zeros(self.num_envs, np.bool_)  # The episode has ended, and the game waits for its reset.

    @property
    def rules(self) -> Rules:
        return self._games.rules

    def reset(
        self, *, seed: int | Sequence[int | None] | Array | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Game i gets `seed + i`, or item i of a list or an array.

        `options["reset_mask"]` picks the games to reset, and `options["position"]` is one for all or a list.
        """
        given = checked_options(options, "position", "reset_mask")
        rows = self._chosen(given.get("reset_mask"))
        self._games.reset(rows, self._seeds(plain(seed)), given.get("position"))
        self._followed = self.np_random
        self._steps[rows] = 0
        self._over[rows] = False
        return self._show(np.zeros(self.num_envs, np.bool_))

    def step(self, actions: Any) -> tuple[Any, Array, Array, Array, dict[str, Any]]:
        games = self._games
        games.check_started()
        running = ~self._over
        rows = running.nonzero()[0]
        illegal = games.play(rows, self._checked(actions, rows))
        rewards = games.take_rewards(rows)
        terminated = games.arena.terminated & running
        truncated = games.arena.truncated & running
        self._steps += 1
        if self.max_episode_steps is not None:
            truncated |= running & (self._steps >= self.max_episode_steps)
        ended = terminated | truncated
        final = {}
        if self.autoreset_mode is not AutoresetMode.SAME_STEP:
            self._restart(self._over)
            self._over = ended
        elif ended.any():
            final = self._final_info(ended, illegal)
            illegal = np.zeros_like(illegal)
            self._restart(ended)
        observations, info = self._show(illegal)
        return observations, rewards, terminated, truncated, info | final

    def action_masks(self) -> Array:
        """For each game, true for each legal action."""
        return self._games.masks()

    def move_features(self, version: int | None = None) -> MoveFeatures:
        """The features of each game's legal moves. A game that has ended has none.

        The default version is the environment's `features`, or else one that sees the rules in force.
        """
        self._games.check_started()
        return self._games.move_features(self._games.all_rows, version)

    def view(self, index: int) -> View:
        """What the learner may know in one game."""
        return self._games.view(index)

    def render(self) -> Any:
        return tuple(render_game(self._games.game(row), self.render_mode) for row in range(self.num_envs))

    def _seeds(self, seed: int | Sequence[int | None] | None) -> Array:
        """For every game, the seed that it is given, or else the one that follows from its last."""
        if isinstance(seed, list | tuple | range):
            if len(seed) != self.num_envs:
                raise Rummy500Error(f"Give one seed or a list of {self.num_envs}, not {len(seed)}.")
            given = {row: checked_seed(each) for row, each in enumerate(seed) if each is not None}
        elif seed is not None:
            first = checked_seed(seed)  # type: ignore[arg-type]
            super().reset(seed=first)
            given = {row: (first + row) & MAX_SEED for row in range(self.num_envs)}
        else:
            given = {}
        if self._games.started and self.np_random is self._followed:
            seeds = self._games.episodes["seed"].copy()
        else:
            seeds = self.np_random.integers(MAX_SEED, size=self.num_envs, dtype=np.uint64)
        seeds[list(given)] = np.array(list(given.values()), np.uint64)
        return seeds

    def _chosen(self, reset_mask: Any) -> Array:
        if reset_mask is None:
            return self._games.all_rows
        self._games.check_started()
        chosen = np.asarray(reset_mask)
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
            raise Rummy500Error(f"reset_mask must be {self.num_envs} booleans, one a game.")
        return chosen.nonzero()[0]

    def _checked(self, actions: Any, rows: Array) -> Array:
        """The actions of the games that are running."""
        choices = whole_actions(actions, self.num_envs)[rows]
        if self.autoreset_mode is AutoresetMode.DISABLED and len(rows) < self.num_envs:
            raise Rummy500Error('Some episodes are over. Call reset(options={"reset_mask": ...}) for them first.')
        for index in ((choices < 0) | (choices >= self._games.choices)).nonzero()[0]:
            self._games.checked_choice(int(choices[index]), f"Game {rows[index]}'s action")
        return choices

    def _restart(self, chosen: Array) -> None:
        rows = chosen.nonzero()[0]
        self._games.restart(rows)
        self._steps[rows] = 0

    def _show(self, illegal: Array) -> tuple[Any, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        observations, info = self._games.observe(self._games.all_rows)
        return observations, _with_flags(info | {"illegal": illegal}, np.ones(self.num_envs, np.bool_))

    def _final_info(self, ended: Array, illegal: Array) -> dict[str, Any]:
        rows = ended.nonzero()[0]
        observations, ended_info = self._games.observe(rows)
        last = np.full(self.num_envs, None, object)
        for index, row in enumerate(rows):
            last[row] = row_of(observations, index)
        info = {"illegal": illegal}
        for key, values in ended_info.items():
            info[key] = np.zeros((self.num_envs, *values.shape[1:]), values.dtype)
            info[key][rows] = values
        return _with_flags({"final_obs": last, "final_info": _with_flags(info, ended)}, ended)


class MovesVectorEnv(LearnerVectorEnv):
    """Many of `Rummy500Moves-v0`, with its options."""

    def __init__(
        self,
        num_envs: int = 1,
        *,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        super().__init__(SlotGames(num_envs, **options), render_mode, autoreset_mode, max_episode_steps)
