"""Teaches the belief network from games in which the hands are known."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from rummy500.agents.features.v1.belief import CLUES, CONTEXT, CONTEXT_SIZE
from rummy500.agents.features.v1.calls import belief_examples
from rummy500.env.engine.cards import JOKER, Cards
from rummy500.env.engine.state import Array
from rummy500.train.learn.networks import Model

_CARDS = len(Cards._fields)


class Examples(NamedTuple):
    contexts: Array
    clues: Array
    cards: Array  # The mover's unseen cards, then those of them that the next seat holds.


def examples_from(games: Array, rows: Array) -> Examples:
    count = len(rows)
    contexts = np.empty((count, CONTEXT_SIZE), np.float32)
    clues = np.empty((count, CLUES), np.int64)
    examples = Examples(contexts, clues, np.empty((count, 2 * _CARDS), np.int64))
    belief_examples(games, rows, contexts.reshape(-1).view(CONTEXT), clues, examples.cards)
    return examples


def _bits(boards: Array) -> Array:
    """Boards with a last axis added: one value a card."""
    return np.unpackbits(boards.astype("<i8")[..., None].view(np.uint8), axis=-1, bitorder="little")


def _copies(cards: Array) -> Array:
    copies = _bits(cards[:, :2]).sum(axis=1, dtype=np.float32)
    copies[:, JOKER] = cards[:, 2]
    return copies


def belief_loss(model: Model, examples: Examples) -> Tensor:
    """The cross-entropy for each unseen card."""
    unseen, held = (model.tensor(_copies(cards)) for cards in np.hsplit(examples.cards, 2))
    clues = model.tensor(_bits(examples.clues)).transpose(1, 2).float()
    logits = model.belief_logits(model.tensor(examples.contexts), clues)
    total = torch.nn.functional.binary_cross_entropy_with_logits(
        logits, held / unseen.clamp(min=1), unseen, reduction="sum"
    )
    return total / unseen.sum().clamp(min=1)
