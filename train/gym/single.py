"""One learner against other agents, as a Gymnasium environment. Saved specs of `Rummy500Moves-v0` name this module."""

from typing import Any

import gymnasium
import numpy as np

from rummy500.env.engine.state import Array
from rummy500.env.environments.options import FRAMES_A_SECOND, RENDER_MODES, checked_render_mode, render_game
from rummy500.env.errors import MAX_SEED, Rummy500Error, checked_seed
from rummy500.env.games.game import View
from rummy500.env.rules import Rules
from rummy500.train.gym.games import LearnerGames, SlotGames, checked_options


def row_of(observations: Array | dict[str, Array], row: int) -> Any:
    """One game's observation, from those of many."""
    if isinstance(observations, dict):
        return {key: part[row] for key, part in observations.items()}
    return observations[row]


class LearnerEnv(gymnasium.Env[Any, np.int64]):
    """A step is one of the learner's moves, and all that the opponents do before its next."""

    metadata = {"render_modes": list(RENDER_MODES), "render_fps": FRAMES_A_SECOND}  # noqa: RUF012 (as in Gymnasium)

    def __init__(self, games: LearnerGames, render_mode: str | None) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space = games.observation_space()
        self.action_space = gymnasium.spaces.Discrete(games.choices)
        self._games = games
        self._followed: np.random.Generator | None = None  # `np_random` at the last reset. A caller may replace it.

    @property
    def rules(self) -> Rules:
        return self._games.rules

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """Start from `options["position"]` if given. Cards, seat and opponents' luck follow from the last seed."""
        games = self._games
        position = checked_options(options, "position").get("position")
        seed = None if seed is None else checked_seed(seed)
        super().reset(seed=seed)
        if seed is None and not (games.started and self.np_random is self._followed):
            seed = int(self.np_random.integers(MAX_SEED, dtype=np.uint64))
        seeds = games.episodes["seed"].copy() if seed is None else np.array([seed], np.uint64)
        games.reset(games.all_rows, seeds, position)
        self._followed = self.np_random
        return self._show(illegal=False)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        games = self._games
        if games.arena.ended[0]:
            raise Rummy500Error("No episode is running. Call reset() first.")
        illegal = games.play(games.all_rows, np.array([games.checked_choice(action)], np.int64))
        observation, info = self._show(bool(illegal[0]))
        reward = float(games.take_rewards(games.all_rows)[0])
        return observation, reward, bool(games.arena.terminated[0]), bool(games.arena.truncated[0]), info

    def action_masks(self) -> Array:
        """True for each legal action."""
        return self._games.masks()[0]

    def view(self) -> View:
        """What the learner may know. `move_features` and our own agents take this."""
        return self._games.view(0)

    def render(self) -> Any:
        return render_game(self._games.game(0), self.render_mode)

    def _show(self, illegal: bool) -> tuple[Any, dict[str, Any]]:
        observations, infos = self._games.observe(self._games.all_rows)
        if self.render_mode == "human":
            self.render()
        info = row_of(infos, 0)
        info["seat"] = int(info["seat"])
        info["illegal"] = illegal
        return row_of(observations, 0), info


class MovesEnv(LearnerEnv):
    """`Rummy500Moves-v0`: the observation is the legal moves' features, and an action is a slot.

    It takes the options of `OneSeatEnv`, and `slots`, `features` and `skip_forced`.
    """

    def __init__(self, *, render_mode: str | None = None, **options: Any) -> None:
        super().__init__(SlotGames(1, **options), render_mode)
