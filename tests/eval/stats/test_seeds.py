"""The test across seeds, on simulated matches between seeds of known strength."""

import itertools

import numpy as np
import pytest
from scipy import special, stats

from rummy500.eval.stats.seeds import across_seeds, holm

TRIALS = 500
DEALS = 500
SPREAD = 0.15  # Between the seeds' strengths, as logits: nearly 4 points of win rate.


def p_value(rng, first, second, shared_luck=0.0):
    """Two matches a deal. `shared_luck` is how much a deal favours one group in all pairings at once."""
    logits = first[:, None, None] - second[None, :, None] + rng.normal(0, shared_luck, DEALS)
    wins = (rng.random((2, *logits.shape)) < special.expit(logits)).mean(axis=0)
    return across_seeds(2 * wins - 1, (-1, 1)).p_value


def alarms(seeds, spreads=(SPREAD, SPREAD), gap=0.0, shared_luck=0.0):
    rng = np.random.default_rng(0)
    strengths = ((rng.normal(gap, spreads[0], seeds[0]), rng.normal(0, spreads[1], seeds[1])) for _ in range(TRIALS))
    return np.mean([p_value(rng, *pair, shared_luck) < 0.05 for pair in strengths])


@pytest.mark.parametrize(
    "case",
    [
        {"seeds": (3, 3)},
        {"seeds": (5, 5)},
        {"seeds": (2, 2)},
        {"seeds": (2, 8), "spreads": (2 * SPREAD, 2 * SPREAD)},
        {"seeds": (3, 3), "spreads": (0, 0)},
        {"seeds": (3, 3), "spreads": (SPREAD, SPREAD / 3)},
        {"seeds": (5, 5), "spreads": (0, 0), "shared_luck": 2.0},
    ],
)
def test_equal_groups_are_seldom_called_different(case):
    assert alarms(**case) <= stats.binom.ppf(0.95, TRIALS, 0.05) / TRIALS


@pytest.mark.parametrize(("seeds", "power"), [(3, 0.65), (5, 0.95)])
def test_a_gap_of_three_deviations_is_usually_found(seeds, power):
    assert alarms((seeds, seeds), gap=3 * SPREAD) > power


def test_the_correction_keeps_the_error_rate_among_four_groups():
    rng = np.random.default_rng(0)
    trials = rng.normal(0, 2 * SPREAD, (200, 4, 3))
    p_values = [[p_value(rng, *pair) for pair in itertools.combinations(groups, 2)] for groups in trials]
    assert np.mean([min(holm(each)) < 0.05 for each in p_values]) <= 0.05
    assert np.mean([min(each) < 0.05 for each in p_values]) > 0.1


def test_without_luck_it_is_welchs_test_and_students_interval():
    first = np.array([0.5, 0.62, 0.57])
    second = np.array([0.41, 0.5, 0.42, 0.47])
    deals = np.zeros(100_000)
    found = across_seeds((first[:, None] - second)[..., None] + deals, (-1, 1))
    welch = stats.ttest_ind(first, second, equal_var=False)
    assert (found.p_value, *found.ci95) == pytest.approx((welch.pvalue, *welch.confidence_interval()), rel=1e-3)
    student = stats.ttest_1samp(first, 0).confidence_interval()
    assert across_seeds(first[:, None] + deals, (0, 1)).ci95 == pytest.approx(student, rel=1e-3)


def test_a_sweep_counts_only_if_there_were_enough_deals():
    assert across_seeds(np.ones((3, 3, 1)), (-1, 1)).p_value > 0.05
    assert across_seeds(np.ones((3, 3, 50)), (-1, 1)).p_value < 0.001
    assert across_seeds(np.zeros((3, 3, 50)), (-1, 1)).p_value == 1


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    assert holm([0.6, 0.7]) == [1, 1]
    assert holm([]) == []
