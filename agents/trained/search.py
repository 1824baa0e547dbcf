"""`search`: the champion's policy, overruled where looking ahead shows a clear gain."""

import numpy as np

from rummy500.agents.features.packed import legal_of
from rummy500.agents.trained.scorer import ScorerAgent
from rummy500.agents.trained.weights import Weights
from rummy500.env.engine.state import Array
from rummy500.env.errors import whole_number

DEFAULT_ROLLOUTS = 30_000
MAX_ROLLOUTS = 10_000_000


class SearchAgent(ScorerAgent):
    """Spends at most `rollouts` on a move, in stages, dropping the candidates that fall clearly behind."""

    CANDIDATES = 4
    SCORE_GAP = 6.0  # Moves that the policy scores further below its best are not tried.
    STAGES = 4
    DROP_ERRORS = 1.5  # Standard errors behind the leader.
    OVERRULE_ERRORS = 1.0  # Standard errors ahead of the policy's move.

    def __init__(self, weights: Weights, seed: int | None = None, rollouts: int = DEFAULT_ROLLOUTS) -> None:
        super().__init__(weights, seed)
        fewest = 2 * self.STAGES * self.CANDIDATES
        self._rollouts = whole_number("The number of rollouts", rollouts, fewest, MAX_ROLLOUTS)

    def _advice_rollouts(self) -> int:
        return self._rollouts

    def _choose(self, views: Array, streams: Array) -> Array:
        return np.array([self._search(views[i : i + 1], streams[i : i + 1]) for i in range(len(views))], np.int64)

    def _candidates(self, views: Array, streams: Array) -> Array:
        """The policy's favourite first."""
        actions = legal_of(views)[0]
        scores = self._look_ahead(views, actions, 0, streams)[0]
        order = np.argsort(-scores, kind="stable")[: self.CANDIDATES]
        return actions[order[scores[order] >= scores.max() - self.SCORE_GAP]]

    def _search(self, views: Array, streams: Array) -> int:
        actions = self._candidates(views, streams)
        chances = np.empty((0, len(actions)))
        for _ in range(self.STAGES):
            if len(actions) == 1:
                return int(actions[0])
            deals = self._rollouts // self.STAGES // len(actions)
            chances = np.concatenate([chances, self._look_ahead(views, actions, deals, streams)[1]])
            lead, error = _gains(chances, int(chances.mean(axis=0).argmax()))
            alive = lead + self.DROP_ERRORS * error > 0
            alive[0] = alive[lead.argmax()] = True
            actions = actions[alive]
            chances = chances[:, alive]
        gain, error = _gains(chances, 0)
        return int(actions[(gain - self.OVERRULE_ERRORS * error).argmax()])


def _gains(chances: Array, reference: int) -> tuple[Array, Array]:
    """Each column's mean gain over one of them on the same deals, and its standard error."""
    differences = chances - chances[:, [reference]]
    return differences.mean(axis=0), differences.std(axis=0) / np.sqrt(len(chances))
