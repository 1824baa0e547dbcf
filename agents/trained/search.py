"""`search`: plays a trained agent's advice. To save time it rolls out only the policy's favourites."""

import numpy as np

from rummy500.agents.decisions import Decisions
from rummy500.agents.hands.going_out import certain_wins
from rummy500.agents.trained.lookahead import LookAhead
from rummy500.agents.trained.networks import Networks, WithChampionsCritic
from rummy500.agents.trained.scorer import ScorerAgent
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
        actions = np.empty(len(decisions), np.int64)
        wins = certain_wins(decisions.records)
        for index in range(len(decisions)):
            if index in wins:
                actions[index] = wins[index].actions[0]
                continue
            look_ahead = LookAhead(self.networks, decisions.take(np.array([index])), streams[index : index + 1])
            actions[index] = look_ahead.best_action(self._rollouts)
        return actions
