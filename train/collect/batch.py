"""Decisions made in play, with what they turned out to be worth: what a learner is given."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from rummy500.agents.decisions import Decisions
from rummy500.agents.moves import best_moves, offsets_of, rows_of
from rummy500.agents.trained.networks import Inputs
from rummy500.env.engine.state import Array
from rummy500.env.games.game import View

_PER_MOVE = ("actions", "moves", "scores")


@dataclass
class Batch(Inputs):
    """NumPy arrays with a row a decision, but `actions`, `moves`, `scores` and `notes` have one a legal move."""

    scores: Array  # The policy's, when the decision was made.
    critic_inputs: Array
    values: Array  # The critic's, at that time.
    episode: Array  # The same number for all decisions of one seat in one round.
    choice: Array  # The place of the move played among the decision's moves, from 0.
    returns: Array  # What the critic should have said.
    advantages: Array  # The return less the value, with margin and chance blended by `win_weight`.
    sources: Array  # For `views`: the `Decisions` that it came from, and its place among them.
    notes: dict[str, Array] = field(default_factory=dict)  # What a learner keeps from `choose` for its losses.

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def counts(self) -> Array:
        """Each decision's number of moves."""
        return np.diff(self.offsets)

    @property
    def rows(self) -> Array:
        """For each move, its decision."""
        return rows_of(self.offsets)

    @property
    def chosen(self) -> Array:
        """For each decision, the row of the move played."""
        return self.offsets[:-1] + self.choice

    def views(self) -> list[View]:
        """Each decision as its mover saw it."""
        return [decisions.take(np.array([place])).views()[0] for decisions, place in self.sources]

    def log_probs(self) -> Array:
        """For each move, the log of the probability that the policy gave it when the decision was made."""
        starts = self.offsets[:-1]
        scores = self.scores - np.repeat(np.maximum.reduceat(self.scores, starts), self.counts)
        return scores - np.repeat(np.log(np.add.reduceat(np.exp(scores), starts)), self.counts)

    def argmax(self, numbers: Array) -> Array:
        """From a number for each move, the place of each decision's highest."""
        if np.shape(numbers) != self.actions.shape:
            raise ValueError(f"argmax takes a number for each of {len(self.actions)} moves, not {np.shape(numbers)}")
        return best_moves(numbers, self.offsets) - self.offsets[:-1]

    def log_softmax(self, scores: Tensor) -> Tensor:
        """Over each decision's own moves."""
        rows = torch.as_tensor(self.rows, device=scores.device)
        zeros = scores.new_zeros(len(self))
        scores = scores - zeros.scatter_reduce(0, rows, scores.detach(), "amax", include_self=False)[rows]
        return scores - zeros.index_add(0, rows, scores.exp()).log().index_select(0, rows)

    def only_moves(self, keep: Array) -> "Batch":
        """For scoring just the moves that are marked. `choice` loses its meaning."""
        counts = np.add.reduceat(keep, self.offsets[:-1], dtype=np.int64)
        rows = np.flatnonzero(keep)
        return _mapped(self, offsets_of(counts), lambda moves: moves.take(rows, 0), lambda decisions: decisions)


def sources_of(decisions: Decisions) -> Array:
    sources = np.empty((len(decisions), 2), object)
    sources[:, 0].fill(decisions)
    sources[:, 1] = range(len(decisions))
    return sources


def _mapped(
    batch: Batch, offsets: Array, per_move: Callable[[Array], Array], per_decision: Callable[[Array], Array]
) -> Batch:
    arrays = {name: (per_move if name in _PER_MOVE else per_decision)(getattr(batch, name)) for name in _ARRAYS}
    return Batch(offsets=offsets, notes={name: per_move(notes) for name, notes in batch.notes.items()}, **arrays)


def copy_of(batch: Batch) -> Batch:
    return _mapped(batch, batch.offsets.copy(), np.copy, np.copy)


def select(batch: Batch, keep: Array) -> Batch:
    """The decisions that are marked. It copies nothing if all are."""
    if keep.all():
        return batch
    counts = batch.counts
    move_rows = np.flatnonzero(np.repeat(keep, counts))
    rows = np.flatnonzero(keep)
    return _mapped(batch, offsets_of(counts[rows]), lambda a: a.take(move_rows, 0), lambda a: a.take(rows, 0))


def _span(batch: Batch, start: int, stop: int) -> Batch:
    offsets = batch.offsets[start : stop + 1]
    return _mapped(batch, offsets - offsets[0], lambda a: a[offsets[0] : offsets[-1]], lambda a: a[start:stop])


def join(parts: Sequence[Batch]) -> Batch:
    if len(parts) == 1:
        return parts[0]
    arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in _ARRAYS}
    notes = {name: np.concatenate([part.notes[name] for part in parts]) for name in parts[0].notes}
    return Batch(offsets=offsets_of(np.concatenate([part.counts for part in parts])), notes=notes, **arrays)


def split_evenly(batches: Sequence[Batch], count: int) -> list[list[Batch]]:
    """The same decisions in `count` shares of equal size, each in pieces that `join` makes one. Nothing is copied."""
    starts = offsets_of(np.array([len(batch) for batch in batches])).tolist()
    edges = [starts[-1] * share // count for share in range(count + 1)]
    shares: list[list[Batch]] = [[] for _ in range(count)]
    share = 0
    for batch, first in zip(batches, starts, strict=False):
        done = 0
        while done < len(batch):
            share += first + done == edges[share + 1]
            stop = min(len(batch), edges[share + 1] - first)
            shares[share].append(_span(batch, done, stop))
            done = stop
    return shares


_ARRAYS = [each.name for each in dataclasses.fields(Batch) if each.name not in ("offsets", "notes")]
