"""The baselines: `random`, Let, Mellem and Svær. Their play is frozen; a change needs a new name."""

import numpy as np

from rummy500.agents.base import CompiledAgent
from rummy500.agents.heuristics import HABITS, baseline_actions
from rummy500.env.engine.state import Array

_SENSIBLE = {"keep_outs": 2.0, "shed": 0.2}
LEVELS: dict[str, dict[str, float]] = {
    "random": {"at_random": True},
    "let": _SENSIBLE | {"forgets": 0.3, "careless": 0.45, "pile_margin": 60},
    "mellem": _SENSIBLE | {"tries": 1, "pile_margin": 20, "pile_risk": 3, "out_worth": 1},
    "svaer": _SENSIBLE | {"tries": 8, "pile_risk": 1, "out_worth": 1, "caution": 10},
}


class Baseline(CompiledAgent):
    """A heuristic player. Habits that a level does not name are zero."""

    def __init__(self, level: str, seed: int | None = None) -> None:
        super().__init__(seed)
        self.name = level
        self.habits = np.zeros(1, HABITS)
        for habit, value in LEVELS[level].items():
            self.habits[habit] = value

    def _choose(self, views: Array, streams: Array) -> Array:
        actions = np.empty(len(views), np.int64)
        baseline_actions(views, self.habits, streams, actions)
        return actions
