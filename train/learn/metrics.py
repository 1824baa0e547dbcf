"""The numbers that diagnose an update, under their usual names, and the signs in them that a run has gone wrong.

To add a metric, return it from `of_experience` if it is about the games played, or from `Fitter.fit` if it is about
the gradient steps. TensorBoard, `metrics.csv` and `on_update` then all get it.
"""

import math
from collections.abc import Sequence

import numpy as np

from rummy500.env.engine.state import Array
from rummy500.train.collect.batch import Batch
from rummy500.train.collect.returns import blend

Metrics = dict[str, float]
DIAGNOSTICS = ("entropy", "approx_kl", "clip_fraction", "explained_variance", "grad_norm", "learning_rate")
_COUNTERS = ("seed", "update", "decisions", "seconds", "win_rate", "format")
# The names that the trainer alone fills. A learner may report the two about its own ratios, as PPO does.
TAKEN = {*DIAGNOSTICS, *_COUNTERS} - {"approx_kl", "clip_fraction"}

_COLLAPSED_ENTROPY = 0.02
_DIVERGED_KL = 0.5
_UPDATES_IN_A_ROW = 3  # One odd update is no cause for alarm.
_LOST_WIN_RATE = 0.2


def of_experience(batches: Sequence[Batch], win_weight: float) -> Metrics:
    """The mean entropy of the policy that played, and the share of the returns' variance that the critic foresaw."""
    log_probs = np.concatenate([batch.log_probs() for batch in batches])
    returns = blend(np.concatenate([batch.returns for batch in batches]), win_weight)
    errors = np.concatenate([batch.advantages for batch in batches])
    return {
        "entropy": float(-(np.exp(log_probs) * log_probs).sum(dtype=np.float64) / len(returns)),
        "explained_variance": float(1 - errors.var() / returns.var()) if returns.var() else math.nan,
    }


def of_policy_change(log_ratios: Array, clip: float) -> Metrics:
    """From the log of each played move's new probability over its old. The estimate of KL is Schulman's."""
    with np.errstate(over="ignore"):
        changes = np.expm1(log_ratios.astype(np.float64))
    return {"approx_kl": float((changes - log_ratios).mean()), "clip_fraction": float((abs(changes) > clip).mean())}


def trouble(updates: Sequence[Metrics], curve: Sequence[Metrics]) -> dict[str, str]:
    """What is wrong with a run, by kind, given the metrics of its updates and its learning curve."""
    found = {}
    if len(recent := updates[-_UPDATES_IN_A_ROW:]) == _UPDATES_IN_A_ROW:
        if all(each.get("entropy", math.nan) < _COLLAPSED_ENTROPY for each in recent):
            found["collapsed"] = (
                f"The policy has collapsed: its entropy is {recent[-1]['entropy']:.4f}, so it no longer explores. "
                "Lower learning_rate, or raise entropy."
            )
        if all(each.get("approx_kl", math.nan) > _DIVERGED_KL for each in recent):
            found["diverged"] = (
                f"The policy is diverging: approx_kl is {recent[-1]['approx_kl']:.3g}, where a sound run stays below "
                "0.1. Lower learning_rate."
            )
    best = max(curve, key=lambda point: point["low"], default=None)
    if best and curve[-1]["high"] < best["low"] and curve[-1]["win_rate"] < best["win_rate"] - _LOST_WIN_RATE:
        found["fallen"] = (
            f"The policy has diverged: it won {best['win_rate']:.0%} against the judge, and now wins "
            f"{curve[-1]['win_rate']:.0%}. The best weights are kept. Lower learning_rate, or check the loss."
        )
    return found
