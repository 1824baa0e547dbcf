"""Decisions made in play, and what they turned out to be worth."""

from typing import NamedTuple

import numpy as np

from rummy500.agents.features.v1.race import VALUES
from rummy500.env.engine.jit import entry
from rummy500.env.engine.state import Array


class Decisions(NamedTuple):
    """A row a decision, but the first four fields have a row for each of a decision's legal moves."""

    actions: Array
    moves: Array  # Features. No columns for a plain network.
    tried: Array  # Whether the move gets a rollout.
    worth: Array  # What that rollout found.
    counts: Array  # Of legal moves.
    state: Array  # State features, or the observation.
    hidden: Array  # For the critic alone.
    episode: Array  # The same number for all decisions of one seat in one round.
    choice: Array  # Among the decision's moves.
    log_chance: Array  # Of that choice, when it was made.
    values: Array  # The critic's, at that time.

    def where(self, keep: Array) -> "Decisions":
        keep_moves = np.repeat(keep, self.counts)
        per_move = self[:_PER_MOVE]
        per_decision = self[_PER_MOVE:]
        return Decisions(*(a.compress(keep_moves, axis=0) for a in per_move), *(a[keep] for a in per_decision))

    def only_moves(self, keep: Array) -> "Decisions":
        """For scoring just these moves. `choice` loses its meaning."""
        kept = Decisions(*(a[keep] for a in self[:_PER_MOVE]), *self[_PER_MOVE:])
        return kept._replace(counts=np.add.reduceat(keep, self.offsets, dtype=np.int64))

    def part(self, start: int, stop: int) -> "Decisions":
        first = self.counts[:start].sum()
        last = self.counts[:stop].sum()
        return Decisions(*(a[first:last] for a in self[:_PER_MOVE]), *(a[start:stop] for a in self[_PER_MOVE:]))

    @property
    def offsets(self) -> Array:
        """The row of each decision's first move."""
        return self.counts.cumsum() - self.counts


_PER_MOVE = 4


def join(parts: list[Decisions]) -> Decisions:
    return parts[0] if len(parts) == 1 else Decisions(*map(np.concatenate, zip(*parts, strict=True)))


@entry
def _work_back(
    order: Array,
    episode: Array,
    values: Array,
    ended: Array,
    rewards: Array,
    smoothing: float,
    returns: Array,
    ready: Array,
) -> None:
    """`order` lists the decisions by episode, and within one by time."""
    for place in range(len(order) - 1, -1, -1):
        i = order[place]
        if place + 1 < len(order) and episode[order[place + 1]] == episode[i]:
            later = order[place + 1]
            ready[i] = ended[i] or smoothing < 1
            for v in range(VALUES):
                returns[i, v] = smoothing * returns[later, v] + (1 - smoothing) * values[later, v]
        else:
            ready[i] = ended[i]
            for v in range(VALUES):
                returns[i, v] = rewards[i, v] if ended[i] else values[i, v]


def lambda_returns(decisions: Decisions, episodes: Array, rewards: Array, smoothing: float) -> tuple[Array, Array]:
    """Each decision's return, given the rewards of the episodes that have ended, and whether it is known yet.

    A seat's latest decision waits for its next one. With a smoothing of 1, all wait for the round's end.
    """
    count = len(decisions.episode)
    sorter = np.argsort(episodes)
    ended = np.isin(decisions.episode, episodes)
    paid = np.zeros((count, VALUES), np.float32)
    paid[ended] = rewards[sorter[np.searchsorted(episodes, decisions.episode[ended], sorter=sorter)]]
    returns = np.empty((count, VALUES), np.float32)
    ready = np.empty(count, np.bool_)
    order = np.argsort(decisions.episode, kind="stable")
    _work_back(order, decisions.episode, decisions.values, ended, paid, float(smoothing), returns, ready)
    return returns, ready
