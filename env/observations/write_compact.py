"""Writes an observation in a few hundred bytes. `expand.py` turns them back, and follows the same order.

A row holds the boards of the parts that count cards, each pile card's depth, and then the other parts as they are.
"""

import numpy as np

from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.cards import JOKER, NO_CARD, Cards, load
from rummy500.env.engine.legal import banned_card
from rummy500.env.engine.state import MAX_CARDS, Array, Record, as_int
from rummy500.env.observations.write import joker_places, pile_slot, seat_after, write_numbers

BOARD_BYTES = 8
NUMBER_BYTES = 4


@kernel
def _put_board(boards: Array, at: int, board: int) -> int:
    boards[np.uint64(at)] = board
    return at + 1


@kernel
def _put_cards(boards: Array, at: int, cards: Cards) -> int:
    """The number of jokers takes the first board's last three bits, from the joker's own on."""
    at = _put_board(boards, at, cards.once | cards.jokers << JOKER)
    return _put_board(boards, at, cards.twice)


@kernel
def _pack_seats(table: Record, boards: Array, at: int) -> int:
    """Every seat's known cards, and then every seat's discards."""
    players = as_int(table.rules.players)
    discards_at = at + 2 * players
    seat = as_int(table.player)
    for _ in range(players):
        other = table.seats[np.uint64(seat)]
        at = _put_cards(boards, at, load(other.known))
        discards_at = _put_board(boards, discards_at, other.discarded)
        seat = seat_after(table, seat, 1)
    return discards_at


@kernel
def _pack_boards(table: Record, hand: Cards, boards: Array) -> int:
    at = _put_cards(boards, 0, hand)
    at = _put_cards(boards, at, load(table.pile_cards))
    at = _put_cards(boards, at, load(table.melded))
    at = _put_board(boards, at, table.wants.low)
    at = _put_board(boards, at, table.wants.high)
    at = _put_board(boards, at, table.wants.sets)
    at = _put_board(boards, at, joker_places(table))
    at = _pack_seats(table, boards, at)
    at = _put_cards(boards, at, load(table.recycled))
    at = _put_cards(boards, at, load(table.duty_cards))
    banned = banned_card(table, hand)
    return _put_board(boards, at, 0 if banned == NO_CARD else 1 << banned)


@kernel
def _pack_depths(table: Record, row: Array, at: int) -> None:
    for slot in range(MAX_CARDS):
        row[np.uint64(at + slot)] = 0
    seen = 0
    jokers = 0
    for depth in range(1, table.pile_size + 1):
        card = as_int(table.pile[np.uint64(table.pile_size - depth)])
        row[np.uint64(at + pile_slot(card, seen, jokers))] = depth
        seen |= 1 << card
        jokers += card == JOKER


@kernel
def pack_observation(table: Record, hand: Cards, row: Array) -> None:
    """Write what the mover sees."""
    boards = row.view(np.int64)
    _put_board(boards, len(boards) - 1, 0)  # The row may end in padding, which nothing else writes.
    depths_at = BOARD_BYTES * _pack_boards(table, hand, boards)
    _pack_depths(table, row, depths_at)
    write_numbers(row.view(np.float32), (depths_at + MAX_CARDS) // NUMBER_BYTES, table, as_int(table.player))
