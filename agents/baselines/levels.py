"""The baselines: `random`, Let, Mellem and Svær. Their play is frozen; a change needs a new name."""

import numpy as np

from rummy500.agents.baselines.heuristics import HABITS, baseline_actions
from rummy500.agents.decisions import Decisions
from rummy500.agents.interface import BuiltInAgent
from rummy500.env.engine.state import Array

_DISCARDS = {"keep_outs": 2, "shed": -0.6}
LEVELS: dict[str, dict[str, float]] = {
    "random": {"at_random": True},
    "let": {"forgets": 0.39, "careless": 0.45, "pile_margin": 30, **_DISCARDS},
    "mellem": {
        **{"tries": 1, "top_margin": 1, "out_worth": 0.8, "pile_margin": 40, "pile_risk": 1, "card_worth": 6},
        "keep_outs": 2,
    },
    "svaer": {
        **{"tries": 12, "top_margin": 1, "out_worth": 0.3, "pile_margin": 12, "pile_risk": 1.2, "card_worth": 2.5},
        **{"caution": 12, **_DISCARDS},
    },
}


class Baseline(BuiltInAgent):
    """A heuristic player. Habits that a level does not name are zero."""

    def __init__(self, level: str, seed: int | None = None) -> None:
        super().__init__(seed)
        self.name = level
        self.habits = np.zeros(1, HABITS)
        for habit, value in LEVELS[level].items():
            self.habits[habit] = value

    def act_decisions(self, decisions: Decisions) -> Array:
        actions = np.empty(len(decisions), np.int64)
        baseline_actions(decisions.records, self.habits, self._streams_for(decisions), actions)
        return actions
