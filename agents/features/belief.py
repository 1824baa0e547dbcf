"""Where the unseen cards probably are. One small network, the same for every card, corrects the odds of an even deal.

It reads a context, which is the same for all cards and starts with those odds, and for each card the clues that hold.
"""

import math
from typing import NamedTuple

import numpy as np

from rummy500.agents.nets.mlp import Mlp, MlpShape, output
from rummy500.agents.nets.products import copy_values
from rummy500.env.compiling.intrinsics import lowest, scratch
from rummy500.env.compiling.jit import entry, kernel, vector_kernel
from rummy500.env.engine.cards import BOARD_BITS, JOKER, Cards, board_of, copies, has, load, minus
from rummy500.env.engine.sampling import hidden_count, unseen_cards
from rummy500.env.engine.state import Array, as_int
from rummy500.env.observations.write import seat_after

_WIDTH = 32
_SUMS = BOARD_BITS * _WIDTH
_LOGIT_LIMIT = 12.0


class Evidence(NamedTuple):
    """views × other seats, in turn after the viewer: what the belief network reads."""

    context: Array
    clues: Array  # For each clue, the board of the cards that it holds for.


class BeliefExamples(NamedTuple):
    """For each of some decisions, the evidence on the next seat's hand, and the truth."""

    context: Array
    clues: Array
    unseen: Array  # Copies of each card.
    held: Array  # Those of them that the seat holds.


def belief_shape(context: int, clues: int) -> MlpShape:
    return MlpShape(inputs=context + clues, width=_WIDTH, depth=1, outputs=1)


@vector_kernel
def _start_sums(net: Mlp, context: Array, sums: Array) -> None:
    copy_values(net.first_bias, sums, as_int(_WIDTH))
    for i in range(len(context)):
        for j in range(_WIDTH):
            sums[j] += context[i] * net.first[i, j]


@vector_kernel
def _add_clue(weights: Array, board: int, sums: Array) -> None:
    while board:
        at = np.uint64(lowest(board) * _WIDTH)
        board &= board - 1
        for j in range(_WIDTH):
            sums[at + np.uint64(j)] += weights[j]


@kernel
def _is_trained(net: Mlp) -> bool:
    """Until then its last layer is zero, and every deal is as likely."""
    for unit in range(_WIDTH):
        if net.last[0, unit] != 0:
            return True
    return net.last_bias[0] != 0


@kernel
def _chance(logit: float) -> float:
    return 1 / (1 + math.exp(np.float32(-min(max(logit, -_LOGIT_LIMIT), _LOGIT_LIMIT))))


@kernel
def _write_logits(net: Mlp, context: Array, clues: Array, board: int, out: Array) -> None:
    shared = scratch(_WIDTH, np.float32)
    sums = scratch(_SUMS, np.float32)
    _start_sums(net, context, shared)
    for card in range(BOARD_BITS):
        copy_values(shared, sums[card * _WIDTH :], as_int(_WIDTH))
    for clue in range(len(clues)):
        _add_clue(net.first[len(context) + clue], clues[clue] & board, sums)
    while board:
        card = lowest(board)
        board &= board - 1
        out[card] = context[0] + output(net, sums[card * _WIDTH :], as_int(0))


@kernel
def _logits_to_chances(board: int, by_card: Array) -> None:
    """In a loop of its own, the processor works on several cards at once."""
    while board:
        card = lowest(board)
        board &= board - 1
        by_card[card] = _chance(by_card[card])


@kernel
def _infer_hand(net: Mlp, context: Array, clues: Array, unseen: Cards, hidden: int, out: Array) -> None:
    board = board_of(unseen)
    if _is_trained(net):
        _write_logits(net, context, clues, board, out)
        _logits_to_chances(board, out)
    else:
        even = _chance(context[0])
        for card in range(BOARD_BITS):
            out[card] = even * has(board, card)
    expected = 1e-9
    while board:
        card = lowest(board)
        board &= board - 1
        expected += out[card] * copies(unseen, card)
    scale = np.float32(hidden / expected)
    for card in range(BOARD_BITS):
        out[card] = min(out[card] * scale, np.float32(1))


@entry
def _infer_hands(net: Mlp, views: Array, contexts: Array, clues: Array, out: Array) -> None:
    for i in range(len(views)):
        view = views[i]
        unseen = unseen_cards(view.table, load(view.hand), view.seat)
        for turn in range(contexts.shape[1]):
            other = seat_after(view.table, view.seat, turn + 1)
            _infer_hand(net, contexts[i, turn], clues[i, turn], unseen, hidden_count(view.table, other), out[i, other])


def hidden_chances(net: Mlp, views: Array, evidence: Evidence) -> Array:
    """views × seats × cards: the chance that a given unseen copy of the card is in the seat's hand."""
    chances = np.zeros((len(views), evidence.context.shape[1] + 1, BOARD_BITS), np.float32)
    _infer_hands(net, views, *evidence, chances)
    return chances


@entry
def _count_copies(games: Array, rows: Array, unseen_out: Array, held_out: Array) -> None:
    for i in range(len(rows)):
        game = games[rows[i]]
        mover = as_int(game.table.player)
        other = seat_after(game.table, mover, as_int(1))
        unseen = unseen_cards(game.table, load(game.hands[mover]), mover)
        held = minus(load(game.hands[other]), load(game.table.seats[other].known))
        for card in range(JOKER + 1):
            unseen_out[i, card] = copies(unseen, card)
            held_out[i, card] = copies(held, card)


def belief_examples(games: Array, rows: Array, evidence: Evidence) -> BeliefExamples:
    """`evidence` is that of these games' movers."""
    unseen = np.zeros((len(rows), BOARD_BITS), np.float32)
    held = np.zeros_like(unseen)
    _count_copies(games, rows, unseen, held)
    return BeliefExamples(evidence.context[:, 0], evidence.clues[:, 0], unseen, held)
