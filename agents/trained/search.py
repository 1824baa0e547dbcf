"""`search`: a scorer's policy, overruled where looking ahead shows a clear gain."""

import numpy as np

from rummy500.agents.decisions import Decisions
from rummy500.agents.trained.lookahead import LookAhead
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.scorer import ScorerAgent
from rummy500.env.engine.state import Array
from rummy500.env.errors import Rummy500Error, whole_number

DEFAULT_ROLLOUTS = 30_000
MAX_ROLLOUTS = 10_000_000


class SearchAgent(ScorerAgent):
    """Spends at most `rollouts` on a move, in stages, dropping the candidates that fall clearly behind."""

    CANDIDATES = 4
    SCORE_GAP = 6.0  # Moves that the policy scores further below its best are not tried.
    STAGES = 4
    DROP_ERRORS = 1.5  # Standard errors behind the leader.
    OVERRULE_ERRORS = 1.0  # Standard errors ahead of the policy's move.

    def __init__(self, networks: Networks, seed: int | None = None, rollouts: int = DEFAULT_ROLLOUTS) -> None:
        super().__init__(networks, seed)
        if networks.plain:
            raise Rummy500Error("Search cannot run on a plain network, which has no belief. Give a scorer's weights.")
        fewest = 2 * self.STAGES * self.CANDIDATES
        self.rollouts = whole_number("The number of rollouts", rollouts, fewest, MAX_ROLLOUTS)

    def act_decisions(self, decisions: Decisions) -> Array:
        self.check_rules(decisions.rules)
        streams = self._streams_for(decisions)
        actions = np.empty(len(decisions), np.int64)
        for index in range(len(decisions)):
            actions[index] = self._search(decisions.take(np.array([index])), streams[index : index + 1])
        return actions

    def _candidates(self, decision: Decisions) -> Array:
        """The policy's favourite first."""
        scores = self.networks.scores(decision)
        order = np.argsort(-scores, kind="stable")[: self.CANDIDATES]
        return decision.actions[order[scores[order] >= scores.max() - self.SCORE_GAP]]

    def _search(self, decision: Decisions, stream: Array) -> int:
        actions = self._candidates(decision)
        look_ahead = LookAhead(self.networks, decision)
        chances = np.empty((0, len(actions)))
        for _ in range(self.STAGES):
            if len(actions) == 1:
                return int(actions[0])
            deals = self.rollouts // self.STAGES // len(actions)
            chances = np.concatenate([chances, look_ahead.chances(actions, deals, stream)])
            alive = self._still_in_question(chances)
            actions = actions[alive]
            chances = chances[:, alive]
        gain, error = _gains(chances, 0)
        return int(actions[(gain - self.OVERRULE_ERRORS * error).argmax()])

    def _still_in_question(self, chances: Array) -> Array:
        """The policy's move and the leader always are."""
        lead, error = _gains(chances, int(chances.mean(axis=0).argmax()))
        alive = lead + self.DROP_ERRORS * error > 0
        alive[0] = alive[lead.argmax()] = True
        return alive


def _gains(chances: Array, reference: int) -> tuple[Array, Array]:
    """Each column's mean gain over one of them on the same deals, and its standard error."""
    differences = chances - chances[:, [reference]]
    return differences.mean(axis=0), differences.std(axis=0) / np.sqrt(len(chances))
