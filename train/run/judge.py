"""Measures a run's weights against its judge, and keeps the best."""

from rummy500.agents.trained.weights import Weights
from rummy500.env.engine.streams import derive_seeds
from rummy500.eval import Result
from rummy500.eval.evaluation import contests_against, play_contests
from rummy500.train.run.checkpoint import Checkpoint
from rummy500.train.run.config import Config
from rummy500.train.run.update import agent_of
from rummy500.train.run.user_code import UserCode

PLAY_OFF_FACTOR = 4
CURVE_DEALS, PLAY_OFF_DEALS, SUMMARY_DEALS = range(3)
_JUDGE_BRANCH = 1 << 40  # Of the run's seed, so that the judge's deals are not those of `eval --seed`.


def judge_seed(seed: int, deals: int) -> int:
    return int(derive_seeds(seed, 1, _JUDGE_BRANCH + deals)[0])


class Judge:
    def __init__(self, config: Config, code: UserCode, threads: int) -> None:
        self._config = config
        self._code = code
        self._threads = threads

    def play(self, weights: Weights, matches: int, seed: int, opponent: str | None = None) -> Result:
        agent = agent_of(weights, self._code)
        other = self._code.agent(opponent or self._config.settings.judge.strip())
        rules = self._config.tables[0]
        with self._code.seeded(self._config, seed):
            contests = contests_against(agent, [other], rules, matches, seed, network=self._code.network)
            return play_contests(contests, self._threads, progress=False)[0]

    def measure(self, state: Checkpoint) -> None:
        """Add a point to the curve. If this is interrupted, the checkpoint is as it was."""
        settings = self._config.settings
        result = self.play(state.weights, settings.judge_matches, judge_seed(settings.seed, CURVE_DEALS))
        improved = result.win_rate >= state.best_win_rate
        if state.progress >= 1 and state.best and not improved:
            improved = not self._clearly_better(state.best, state.weights)
        low, high = result.ci95
        point = {"decisions": state.decisions, "seconds": state.seconds, "win_rate": result.win_rate}
        state.history.append(point | {"low": low, "high": high})
        if improved:
            state.best = state.weights
            state.best_win_rate = result.win_rate

    def _clearly_better(self, best: Weights, last: Weights) -> bool:
        """The record may be luck, so it must also beat the final weights on fresh deals."""
        settings = self._config.settings
        matches = settings.judge_matches * PLAY_OFF_FACTOR
        seed = judge_seed(settings.seed, PLAY_OFF_DEALS)
        return self.play(best, matches, seed).win_rate > self.play(last, matches, seed).ci95[1]
