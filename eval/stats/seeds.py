"""Means, intervals and tests in which the unit is a training seed.

The data is an array with an axis for each group of seeds, and a last axis for the deals. The seeds and the deals are
all random samples, so each axis adds to the variance of the overall mean. Without the deals' term, this is Student's
interval for one group of seeds, and Welch's t test on the rows' and the columns' means for two.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rummy500.env.engine.state import Array
from rummy500.eval.stats.intervals import UPPER_TAIL, Interval

FEWEST_SEEDS = 2  # One seed shows no spread.


class Estimate(NamedTuple):
    mean: float
    ci95: Interval
    p_value: float  # Two-sided, of the hypothesis that the true mean is 0.


def across_seeds(values: Array, limits: Interval) -> Estimate:
    """The mean of values that lie within `limits`. Each group needs at least FEWEST_SEEDS seeds."""
    from scipy.special import stdtr, stdtrit

    axes = range(values.ndim)
    means = [values.mean(axis=tuple(other for other in axes if other != axis)) for axis in axes]
    means[-1] = np.append(means[-1], limits)  # As in `rate_interval`: deals that all agree give no false certainty.
    spreads = np.array([each.var(ddof=1) for each in means])
    variances = spreads / values.shape
    freedoms = np.array([len(each) - 1 for each in means])
    satterthwaite = variances.sum() ** 2 / (variances**2 / freedoms).sum()
    freedom = min(satterthwaite, freedoms[:-1].sum())  # Many deals cannot make up for few seeds.
    # Welch's test gives too many false alarms for a small group against a large one. Student's pooled test is exact for
    # groups with the same settings, so its variance is the least that we accept.
    pooled = np.average(spreads[:-1], weights=freedoms[:-1]) / values.shape[:-1]
    error = math.sqrt(max(variances[:-1].sum(), pooled.sum()) + variances[-1])
    mean = float(values.mean())
    reach = float(stdtrit(freedom, UPPER_TAIL)) * error
    interval = max(mean - reach, limits[0]), min(mean + reach, limits[1])
    return Estimate(mean, interval, float(2 * stdtr(freedom, -abs(mean) / error)))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjusted p-values. Testing each at 5% gives at most a 5% chance of any false alarm among them."""
    order = np.argsort(p_values)
    tests_left = np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.array(p_values)[order] * tests_left)
    return adjusted.clip(max=1).tolist()
