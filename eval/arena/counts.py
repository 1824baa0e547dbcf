"""Counts what each seat does, for the figures on style."""

import numpy as np

from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.actions import ACTIONS, DRAW_STOCK, DRAW_TOP, is_discard, is_draw, is_swap, spent
from rummy500.env.engine.cards import board_of
from rummy500.env.engine.state import Array, Record, record

COUNTS = record(
    turns=np.int32,
    top_draws=np.int32,
    pile_draws=np.int32,
    swaps=np.int32,
    closes=np.int32,
    discards=np.int32,  # Those that another turn followed.
    feeds=np.int32,
)


@kernel
def count_move(table: Record, counts: Array, offered: int, action: int) -> int:
    """Call before the move. `offered` is the latest discard as a board, until passed over or laid; returns the next."""
    own = counts[table.player]
    if is_draw(action):
        own.turns += 1
        own.top_draws += action == DRAW_TOP
        own.pile_draws += action > DRAW_TOP
        return 0 if action == DRAW_STOCK else offered
    move = ACTIONS[action]
    own.closes += table.seats[table.player].hand_size == move.size and not is_swap(action)
    if is_discard(action):
        own.discards += 1
        return 1 << move.card
    own.swaps += is_swap(action)
    if offered & board_of(spent(action)):
        counts[(table.player + table.rules.players - 1) % table.rules.players].feeds += 1
        return 0
    return offered
