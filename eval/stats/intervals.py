"""95% intervals. The unit is a deal with all its rotations, since matches on the same cards are not independent."""

import math
from statistics import NormalDist

import numpy as np

from rummy500.env.engine.state import Array

Interval = tuple[float, float]
UPPER_TAIL = 0.975
Z = NormalDist().inv_cdf(UPPER_TAIL)
_PADDING = np.array([0.0, 1.0])


def rate_interval(shares: Array) -> Interval:
    """The Agresti–Coull interval for the deals' mean share of wins, on the number of coin flips they are worth.

    The spread is measured with one swept and one lost deal added. So deals that happen to agree, as at 0% and
    100% or when there are few, give no false certainty.
    """
    rate = float(shares.mean())
    padded = np.concatenate([shares, _PADDING])
    flips = len(shares) * float(padded.mean() * (1 - padded.mean()) / padded.var())
    middle = (rate * flips + Z**2 / 2) / (flips + Z**2)
    reach = Z * math.sqrt(middle * (1 - middle) / (flips + Z**2))
    return max(middle - reach, 0.0), min(middle + reach, 1.0)


def ratio_interval(tops: Array, bottoms: Array) -> Interval:
    """Student's interval for sum(tops) / sum(bottoms), by the delta method. One deal gives no bounds."""
    from scipy.special import stdtrit

    deals = len(tops)
    ratio = float(tops.sum() / bottoms.sum())
    if deals < 2:
        return -math.inf, math.inf
    error = (tops - ratio * bottoms).std(ddof=1) / (bottoms.mean() * math.sqrt(deals))
    reach = float(stdtrit(deals - 1, UPPER_TAIL) * error)
    return ratio - reach, ratio + reach
