"""`Rummy500-v0`. Saved Gymnasium specs name this module, so the class must stay in it."""

from rummy500.env.rules import RulesSource
from rummy500.eval.arena.seating import Opponents
from rummy500.train.gym.games import LearnerGames
from rummy500.train.gym.single import LearnerEnv


class OneSeatEnv(LearnerEnv):
    """`Rummy500-v0`: the observation is the flat array, and an action is its id."""

    def __init__(
        self,
        opponents: Opponents = "svaer",
        rules: RulesSource = "danish",
        players: int | None = None,
        seat: int | None = None,
        episode: str = "match",
        reward: str = "win",
        render_mode: str | None = None,
        illegal: str = "forfeit",
        history: int = 0,
    ) -> None:
        games = LearnerGames(1, opponents, rules, players, seat, episode, reward, illegal, history)
        super().__init__(games, render_mode)
