"""`Rummy500-v0`: one learner against other agents, as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np

from rummy500.env.drawing.render import FRAMES_A_SECOND, RENDER_MODES, checked_render_mode, render_game
from rummy500.env.engine.state import Array
from rummy500.env.errors import MAX_SEED, Rummy500Error, checked_seed
from rummy500.env.files import StrPath
from rummy500.env.refusals import checked_action
from rummy500.env.rules import Rules
from rummy500.env.view import View
from rummy500.eval.arena.seating import Opponents
from rummy500.train.gym.games import LearnerGames

_ONLY_ROW = np.zeros(1, np.int64)


class OneSeatEnv(gymnasium.Env[Array, np.int64]):
    """A step is one of the learner's moves, and all that the opponents do before its next."""

    metadata = {"render_modes": list(RENDER_MODES), "render_fps": FRAMES_A_SECOND}  # noqa: RUF012 (as in Gymnasium)

    def __init__(
        self,
        opponents: Opponents = "svaer",
        rules: Rules | StrPath = "danish",
        players: int | None = None,
        seat: int | None = None,
        episode: str = "match",
        reward: str = "win",
        render_mode: str | None = None,
        illegal: str = "forfeit",
    ) -> None:
        self.rules = Rules.load(rules, players)
        self.render_mode = checked_render_mode(render_mode)
        self._games = LearnerGames(1, opponents, self.rules, seat, episode, reward, illegal)
        self.observation_space, self.action_space = self._games.spaces()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        """The cards, the seat and the opponents' luck all follow from the last seed given."""
        seed = None if seed is None else checked_seed(seed)
        super().reset(seed=seed)
        if seed is None and not self._games.started:
            seed = int(self.np_random.integers(MAX_SEED, dtype=np.uint64))
        if seed is not None:
            self._games.episodes["seed"] = seed
        self._games.restart(_ONLY_ROW)
        return self._show(illegal=False)

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        games = self._games
        if games.ended[0]:
            raise Rummy500Error("No episode is running. Call reset() first.")
        illegal = games.play(_ONLY_ROW, np.array([checked_action(action)], np.int64))
        observation, info = self._show(bool(illegal[0]))
        terminated = bool(games.terminated[0])
        truncated = bool(games.truncated[0])
        return observation, float(games.take_rewards(_ONLY_ROW)[0]), terminated, truncated, info

    def action_masks(self) -> Array:
        """True for each legal action."""
        self._games.check_started()
        return self._mask.copy()

    def view(self) -> View:
        """What the learner may know. `move_features` and our own agents take this."""
        return self._games.view(0)

    def render(self) -> Any:
        return render_game(self._games.game(0), self.render_mode)

    def _show(self, illegal: bool) -> tuple[Array, dict[str, Any]]:
        (observation,), (mask,) = self._games.observe()
        self._mask = mask.astype(np.bool_)
        if self.render_mode == "human":
            self.render()
        return observation, {"action_mask": mask, "seat": int(self._games.episodes["seat"][0]), "illegal": illegal}
