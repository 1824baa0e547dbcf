"""`search`: a trained agent that lets its policy's favourite moves race in rollouts, and plays the winner."""

import numpy as np

from rummy500.agents.decisions import Decisions
from rummy500.agents.hands.going_out import certain_wins
from rummy500.agents.moves import best_moves, rows_of
from rummy500.agents.trained.lookahead import LookAhead
from rummy500.agents.trained.networks import Networks, WithChampionsCritic
from rummy500.agents.trained.race import Race, run_races
from rummy500.agents.trained.scorer import ScorerAgent
from rummy500.agents.trained.search_params import DEFAULT_PARAMS
from rummy500.agents.trained.trials import TrialRunner
from rummy500.env.engine.state import Array
from rummy500.env.errors import whole_number

SEARCH_VERSION = 2  # Goes up with every release that changes how `search` plays.
DEFAULT_ROLLOUTS = 256
MIN_ROLLOUTS = 32
MAX_ROLLOUTS = 10_000_000


class SearchAgent(ScorerAgent):
    """Spends at most `rollouts` on a move, and none where the policy has one clear favourite or a win is certain."""

    slow = True

    def __init__(self, networks: Networks, seed: int | None = None, rollouts: int = DEFAULT_ROLLOUTS) -> None:
        super().__init__(networks if networks.can_look_ahead else WithChampionsCritic(networks), seed)
        self._rollouts = whole_number("The number of rollouts", rollouts, MIN_ROLLOUTS, MAX_ROLLOUTS)
        self.advice_rollouts = max(self.advice_rollouts, self._rollouts)

    def act_decisions(self, decisions: Decisions) -> Array:
        self.check_rules(decisions.rules)
        streams = self._streams_for(decisions)
        scores = self.networks.scores(decisions)
        offsets = decisions.offsets
        actions = decisions.actions[best_moves(scores, offsets)]
        wins = certain_wins(decisions.records)
        for row, way in wins.items():
            actions[row] = way.actions[0]

        def race(row: int) -> Race:
            own_scores = scores[offsets[row] : offsets[row + 1]]
            decision = decisions.take(np.array([row]))
            look_ahead = LookAhead(self.networks, decision, streams[row : row + 1], scores=own_scores)
            return Race(look_ahead, self._rollouts)

        in_doubt = [row for row in _with_rivals(scores, offsets) if row not in wins]
        for start in range(0, len(in_doubt), DEFAULT_PARAMS.races_at_once):
            rows = in_doubt[start : start + DEFAULT_PARAMS.races_at_once]
            actions[rows] = run_races([race(row) for row in rows], TrialRunner(self.networks, decisions.rules))
        return actions


def _with_rivals(scores: Array, offsets: Array) -> list[int]:
    """The decisions in which a second move's score is close to the best."""
    rows = rows_of(offsets)
    close = scores >= scores[best_moves(scores, offsets)][rows] - DEFAULT_PARAMS.score_gap
    return np.flatnonzero(np.bincount(rows[close]) > 1).tolist()
