"""The choice of a run's best weights."""

from types import SimpleNamespace

import pytest

from rummy500.train.run.checkpoint import Checkpoint
from rummy500.train.run.config import make_config
from rummy500.train.run.judge import Judge
from rummy500.train.run.user_code import UserCode


def best_of(curve, play_off):
    """Weights are numbered as they are measured. `play_off` has the win rates of some on fresh deals."""
    config = make_config({"decisions": len(curve), "judge_matches": 100})
    seeds = {}

    class Scripted(Judge):
        def play(self, weights, matches, seed, opponent=None):
            seeds.setdefault(matches, set()).add(seed)
            rate = curve[weights - 1] if matches == 100 else play_off[weights]
            return SimpleNamespace(win_rate=rate, ci95=(rate - 0.02, rate + 0.02))

    state = Checkpoint(config, None)
    for state.decisions in range(1, len(curve) + 1):
        state.weights = state.decisions
        Scripted(config, UserCode(), 1).measure(state)
    assert [point["win_rate"] for point in state.history] == curve
    assert not seeds[100] & seeds.get(400, set())
    return state.best


@pytest.mark.parametrize(
    ("curve", "play_off", "best"),
    [
        ([0.5, 0.6, 0.7], {}, 3),
        ([0.5, 0.7, 0.7], {}, 3),
        ([0.5, 0.8, 0.6, 0.7], {2: 0.75, 4: 0.70}, 2),
        ([0.5, 0.8, 0.6, 0.7], {2: 0.71, 4: 0.70}, 4),
        ([0.5, 0.8, 0.6, 0.7], {2: 0.60, 4: 0.70}, 4),
    ],
)
def test_an_earlier_record_stands_only_if_it_clearly_wins_again(curve, play_off, best):
    assert best_of(curve, play_off) == best
