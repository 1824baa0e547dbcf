"""`Rummy500-v0` as a vector environment. Saved Gymnasium specs name this module, so the class must stay in it."""

from gymnasium.vector import AutoresetMode

from rummy500.env.rules import RulesSource
from rummy500.eval.arena.seating import Opponents
from rummy500.train.gym.games import LearnerGames
from rummy500.train.gym.vector import LearnerVectorEnv


class OneSeatVectorEnv(LearnerVectorEnv):
    """Many of `Rummy500-v0`."""

    def __init__(
        self,
        num_envs: int = 1,
        opponents: Opponents = "svaer",
        rules: RulesSource = "danish",
        players: int | None = None,
        seat: int | None = None,
        episode: str = "match",
        reward: str = "win",
        render_mode: str | None = None,
        illegal: str = "forfeit",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        history: int = 0,
        max_episode_steps: int | None = None,
    ) -> None:
        games = LearnerGames(num_envs, opponents, rules, players, seat, episode, reward, illegal, history)
        super().__init__(games, render_mode, autoreset_mode, max_episode_steps)
