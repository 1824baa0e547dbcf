"""λ-returns. An episode is one seat's round, and its only reward comes at the end."""

import numpy as np

from rummy500.agents.trained.weights import CHANCE_VALUE, MARGIN_VALUE, VALUES
from rummy500.env.compiling.jit import entry
from rummy500.env.engine.state import Array


@entry
def _work_back(
    order: Array,
    episode: Array,
    values: Array,
    ended: Array,
    rewards: Array,
    gae_lambda: float,
    returns: Array,
    ready: Array,
) -> None:
    """`order` lists the decisions by episode, and within one by time."""
    for place in range(len(order) - 1, -1, -1):
        i = order[place]
        if place + 1 < len(order) and episode[order[place + 1]] == episode[i]:
            later = order[place + 1]
            ready[i] = ended[i] or gae_lambda < 1
            for value in range(VALUES):
                returns[i, value] = gae_lambda * returns[later, value] + (1 - gae_lambda) * values[later, value]
        else:
            ready[i] = ended[i]
            for value in range(VALUES):
                returns[i, value] = rewards[i, value] if ended[i] else values[i, value]


def lambda_returns(
    episode: Array, values: Array, finished: Array, rewards: Array, gae_lambda: float
) -> tuple[Array, Array]:
    """Each decision's return, given the `rewards` of the `finished` episodes, and whether it is known yet.

    A seat's latest decision waits for its next one. With a λ of 1, all wait for the round's end.
    """
    sorter = np.argsort(finished)
    ended = np.isin(episode, finished)
    paid = np.zeros((len(episode), VALUES), np.float32)
    paid[ended] = rewards[sorter[np.searchsorted(finished, episode[ended], sorter=sorter)]]
    returns = np.empty_like(paid)
    ready = np.empty(len(episode), np.bool_)
    _work_back(np.argsort(episode, kind="stable"), episode, values, ended, paid, float(gae_lambda), returns, ready)
    return returns, ready


def blend(values: Array, win_weight: float) -> Array:
    """One number from each row of the critic's values."""
    return (1 - win_weight) * values[:, MARGIN_VALUE] + win_weight * values[:, CHANCE_VALUE]
