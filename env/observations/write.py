"""Writes a seat's observation and action mask. `layout.py` names the parts, in the same order."""

import numpy as np

from rummy500.env.compiling.intrinsics import SPREAD_WIDTH, spread_bits
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.cards import (
    JOKER,
    KINDS_OF_CARD,
    NO_CARD,
    RANKS,
    REAL_CARDS,
    SUIT_BITS,
    SUITS,
    Cards,
    has,
    index_of,
    load,
    no_cards,
    single,
)
from rummy500.env.engine.legal import banned_card
from rummy500.env.engine.state import DRAW, MAX_CARDS, PLAY, Array, Record, as_int

CARDS_UNIT = 10  # Numbers of cards are given in tens.
POINTS_UNIT = 100
POINTS_LIMIT = 1000.0  # In units; far beyond any real game, but the space needs a bound.
SEAT_NUMBERS = 7


@kernel
def _put(out: Array, at: int, value: float | np.float32) -> None:
    out[np.uint64(at)] = value  # With a signed index, Numba would add code to count from the end.


@kernel
def _write_board(out: Array, at: int, once: int, twice: int) -> int:
    # Each store spills three values past its suit, which the next part then overwrites.
    for suit in range(SUITS):
        spread_bits(out, at + RANKS * suit, once >> (SUIT_BITS * suit), twice >> (SUIT_BITS * suit))
    return at + REAL_CARDS


@kernel
def _write_cards(out: Array, at: int, cards: Cards) -> int:
    _put(out, _write_board(out, at, cards.once, cards.twice), cards.jokers)
    return at + KINDS_OF_CARD


@kernel
def pile_slot(card: int, seen: int, jokers: int) -> int:
    """A pile card's place in `pile_order`, given the board of the cards above it and the jokers among them."""
    return 2 * REAL_CARDS + jokers if card == JOKER else index_of(card) + REAL_CARDS * has(seen, card)


@kernel
def _write_pile_order(out: Array, at: int, table: Record) -> int:
    """1 / depth for each copy in the pile: first copies, second copies, then the jokers."""
    for start in range(0, MAX_CARDS, SPREAD_WIDTH):
        spread_bits(out, at + start, 0, 0)
    seen = 0
    jokers = 0
    for depth in range(1, table.pile_size + 1):
        card = as_int(table.pile[np.uint64(table.pile_size - depth)])
        _put(out, at + pile_slot(card, seen, jokers), np.float32(1) / np.float32(depth))
        seen |= 1 << card
        jokers += card == JOKER
    return at + MAX_CARDS


@kernel
def _points(points: int) -> float:
    return min(max(points * (1 / POINTS_UNIT), -POINTS_LIMIT), POINTS_LIMIT)


@kernel
def seat_after(table: Record, seat: int, steps: int) -> int:
    """The seat that plays `steps` turns later, for less than a full circle."""
    return seat + steps - (table.rules.players if seat + steps >= table.rules.players else 0)


@kernel
def _write_seats(out: Array, at: int, table: Record, seat: int) -> int:
    players = table.rules.players
    for offset in range(as_int(players)):
        index = seat_after(table, seat, offset)
        other = table.seats[np.uint64(index)]
        place = at + offset
        _put(out, place, index == table.player)
        _put(out, place + players, other.hand_size * (1 / CARDS_UNIT))
        _put(out, place + 2 * players, _points(as_int(other.laid)))
        _put(out, place + 3 * players, _points(as_int(other.penalty)))
        _put(out, place + 4 * players, _points(as_int(other.score)))
        _put(out, place + 5 * players, other.opened)
        _put(out, place + 6 * players, other.first_turn)
    return at + SEAT_NUMBERS * players


@kernel
def _write_progress(out: Array, at: int, table: Record) -> None:
    rules = table.rules
    _put(out, at, table.phase == DRAW)
    _put(out, at + 1, table.phase == PLAY)
    _put(out, at + 2, table.owes)
    _put(out, at + 3, table.stock_size * (1 / CARDS_UNIT))
    _put(out, at + 4, table.pile_size * (1 / CARDS_UNIT))
    _put(out, at + 5, table.stock_outs / (rules.reshuffles + 1))
    _put(out, at + 6, table.idle_turns / rules.stall_turns)
    _put(out, at + 7, table.round / rules.max_rounds)


@kernel
def write_numbers(out: Array, at: int, table: Record, seat: int) -> None:
    """The parts that are not about cards, from `to_move` on."""
    _write_progress(out, _write_seats(out, at, table, seat), table)


@kernel
def write_observation(table: Record, hand: Cards, seat: int, out: Array) -> None:
    at = _write_cards(out, 0, hand)
    at = _write_cards(out, at, load(table.pile_cards))
    at = _write_pile_order(out, at, table)
    at = _write_cards(out, at, load(table.melded))
    for board in (table.wants.low, table.wants.high, table.wants.sets):
        at = _write_board(out, at, board, 0)
    at = _write_board(out, at, joker_places(table), 0)
    for offset in range(as_int(table.rules.players)):
        at = _write_cards(out, at, load(table.seats[seat_after(table, seat, offset)].known))
    for offset in range(as_int(table.rules.players)):
        board = table.seats[seat_after(table, seat, offset)].discarded
        at = _write_cards(out, at, Cards(board, 0, int(has(board, JOKER))))
    at = _write_cards(out, at, load(table.recycled))
    at = _write_cards(out, at, load(table.duty_cards))
    banned = banned_card(table, hand) if seat == table.player else NO_CARD
    at = _write_cards(out, at, no_cards() if banned == NO_CARD else single(banned))
    write_numbers(out, at, table, seat)


@kernel
def joker_places(table: Record) -> int:
    if table.rules.joker_swap or table.melded.jokers == 0:
        return table.wants.swaps
    places = 0
    for index in range(table.meld_count):
        places |= table.melds[index].jokers
    return places


@kernel
def write_mask(actions: Array, count: int, out: Array) -> None:
    for action in range(ACTION_COUNT):
        out[action] = 0
    for i in range(count):
        out[np.uint16(actions[i])] = 1
