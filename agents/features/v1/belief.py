"""Where the unseen cards probably are, judged by what each seat has taken, discarded and left lying.

One small network, the same for every card, corrects the odds of an even deal.
"""

import math

import numpy as np

from rummy500.agents.features.columns import write_scaled
from rummy500.agents.features.v1.columns import CONTEXT_COLUMNS
from rummy500.agents.hands.outs import neighbours, outs, same_rank, set_outs
from rummy500.agents.nets.mlp import Mlp, MlpShape, copy_values, output, start_sums
from rummy500.env.engine.cards import (
    ACES,
    BOARD_BITS,
    FULL_BOARD,
    JOKER,
    NO_CARD,
    TEN_TO_KING,
    Cards,
    board_of,
    copies,
    load,
    size_of,
)
from rummy500.env.engine.intrinsics import lowest, popcount, scratch
from rummy500.env.engine.jit import kernel, vector_kernel
from rummy500.env.engine.melds import lay_offs, load_wants
from rummy500.env.engine.sampling import hidden_count
from rummy500.env.engine.state import TOP_OR_ALL, Array, Record

BELIEF_WIDTH = 32
CLUES = 30  # The boards that `write_clues` gives.
CONTEXT_SIZE = CONTEXT_COLUMNS.size
_CONTEXT = CONTEXT_COLUMNS.raw
_CONTEXT_SCALES = CONTEXT_COLUMNS.scales
EVEN_LOGIT = CONTEXT_COLUMNS.names.index("even_logit")
BELIEF_SHAPE = MlpShape(inputs=CONTEXT_SIZE + CLUES, width=BELIEF_WIDTH, depth=1, outputs=1)
_SUMS = BOARD_BITS * BELIEF_WIDTH
_LOGIT_LIMIT = 12.0


@kernel
def _write_near(board: int, out: Array, at: int) -> int:
    real = board & FULL_BOARD
    out[at] = same_rank(real)
    out[at + 1] = neighbours(real, 1)
    out[at + 2] = neighbours(real, 2)
    return at + 3


@kernel
def write_clues(table: Record, hand: Cards, other: int, out: Array) -> None:
    """Boards of the cards that stand in some relation to what the other seat has shown."""
    rules = table.rules
    seat = table.seats[other]
    wants = load_wants(table)
    passed = seat.passed & FULL_BOARD
    known = seat.known.once
    at = _write_near(seat.discarded, out, 0)
    at = _write_near(0 if seat.last_discard == NO_CARD else 1 << seat.last_discard, out, at)
    at = _write_near(known, out, at)
    at = _write_near(passed, out, at)
    at = _write_near(hand.once, out, at)
    at = _write_near(table.melded.once, out, at)
    kinds = (ACES, TEN_TO_KING, 1 << JOKER, board_of(load(table.recycled)))
    shown = (seat.discarded, seat.unlaid, lay_offs(wants), wants.swaps)
    melding = (
        outs(rules, known),
        outs(rules, passed),
        outs(rules, passed | known),
        set_outs(rules, hand.once | passed),
    )
    for board in kinds + shown + melding:
        out[at] = board
        at += 1


@kernel
def write_context(table: Record, other: int, unseen: Cards, context: Array) -> None:
    out = scratch(1, _CONTEXT)[0]
    seat = table.seats[other]
    hidden = hidden_count(table, other)
    out.even_logit = math.log((hidden + 0.01) / (size_of(unseen) - hidden + 0.01))
    out.hidden = hidden
    out.known = seat.hand_size - hidden
    out.few_cards = 2 / (seat.hand_size + 1)
    out.opened = seat.opened
    out.laid = seat.laid
    out.discards = popcount(seat.discarded)
    out.stock = table.stock_size
    out.pile = table.pile_size
    out.crowd = table.rules.players - 2
    out.free_top = table.rules.pile_draw == TOP_OR_ALL
    out.closing = table.rules.closing_discard
    write_scaled(out.values[:], _CONTEXT_SCALES, context)


@vector_kernel
def _add_clue(weights: Array, board: int, sums: Array) -> None:
    while board:
        at = np.uint64(lowest(board) * BELIEF_WIDTH)
        board &= board - 1
        for j in range(BELIEF_WIDTH):
            sums[at + np.uint64(j)] += weights[j]


@kernel
def infer_hand(net: Mlp, table: Record, hand: Cards, unseen: Cards, other: int, out: Array) -> None:
    """out[card]: the chance that a given unseen copy of the card is in the other seat's hand."""
    context = scratch(CONTEXT_SIZE, np.float32)
    clues = scratch(CLUES, np.int64)
    shared = scratch(BELIEF_WIDTH, np.float32)
    sums = scratch(_SUMS, np.float32)
    write_context(table, other, unseen, context)
    write_clues(table, hand, other, clues)
    start_sums(net, context, shared)
    for card in range(BOARD_BITS):
        out[card] = 0
        copy_values(shared, sums[card * BELIEF_WIDTH :], BELIEF_WIDTH)
    for clue in range(CLUES):
        _add_clue(net.first[CONTEXT_SIZE + clue], clues[clue] & board_of(unseen), sums)
    board = board_of(unseen)
    expected = 1e-9
    while board:
        card = lowest(board)
        board &= board - 1
        logit = context[EVEN_LOGIT] + output(net, sums[card * BELIEF_WIDTH :], 0)
        out[card] = 1 / (1 + math.exp(np.float32(-min(max(logit, -_LOGIT_LIMIT), _LOGIT_LIMIT))))
        expected += out[card] * copies(unseen, card)
    scale = np.float32(hidden_count(table, other) / expected)
    for card in range(BOARD_BITS):
        out[card] = min(out[card] * scale, np.float32(1))
