"""From a game to one seat's view, and back to a game that fits what the seat knows."""

import numpy as np

from rummy500.env.compiling.intrinsics import copy_record, scratch
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.cards import (
    BOARD_BITS,
    Cards,
    list_cards,
    load,
    minus,
    plus,
    single,
    size_of,
    store,
    whole_deck,
)
from rummy500.env.engine.legal import list_legal, mover_hand
from rummy500.env.engine.state import MAX_CARDS, MAX_SEATS, PLAY, Array, Record, as_int
from rummy500.env.engine.streams import next_bits, shuffle, uniform

EVEN_ODDS = np.ones((MAX_SEATS, BOARD_BITS), np.float32)


@kernel
def fill_view(game: Record, seat: int, view: Record) -> None:
    copy_record(view.table, game.table)
    store(view.hand, load(game.hands[seat]))
    view.seat = seat


@kernel
def unseen_cards(table: Record, hand: Cards, seat: int) -> Cards:
    """The cards that the seat holding `hand` cannot place."""
    seen = plus(hand, plus(load(table.melded), load(table.pile_cards)))
    for other in range(table.rules.players):
        if other != seat:
            seen = plus(seen, load(table.seats[other].known))
    return minus(whole_deck(table.rules), seen)


@kernel
def hidden_count(table: Record, seat: int) -> int:
    """How many of a seat's cards the others have not seen."""
    return table.seats[seat].hand_size - size_of(load(table.seats[seat].known))


@kernel
def stock_candidates(table: Record, unseen: Cards) -> Cards:
    """After a reshuffle, only cards of the old pile can be in the stock."""
    recycled = load(table.recycled)
    return minus(unseen, minus(unseen, recycled)) if size_of(recycled) else unseen


@kernel
def _pick(pool: Array, count: int, odds: Array, stream: Record) -> int:
    """Move a card, chosen by its odds, to the end of the pool, and return it."""
    total = 0.0
    for i in range(count):
        total += odds[pool[i]]
    left = uniform(stream) * total
    chosen = 0
    while chosen < count - 1 and left >= odds[pool[chosen]]:
        left -= odds[pool[chosen]]
        chosen += 1
    pool[chosen], pool[count - 1] = pool[count - 1], pool[chosen]
    return as_int(pool[count - 1])


@kernel
def _deal_unseen(game: Record, seat: int, unseen: Cards, odds: Array, stream: Record) -> None:
    table = game.table
    pool = scratch(MAX_CARDS, np.int8)
    reshuffled = size_of(load(table.recycled)) > 0
    if reshuffled:
        shuffle(stream, game.stock, list_cards(stock_candidates(table, unseen), game.stock))
        for place in range(table.stock_size):
            unseen = minus(unseen, single(as_int(game.stock[place])))
    count = list_cards(unseen, pool)
    for other in range(table.rules.players):
        if other != seat:
            hand = load(table.seats[other].known)
            for _ in range(hidden_count(table, other)):
                hand = plus(hand, single(_pick(pool, count, odds[other], stream)))
                count -= 1
            store(game.hands[other], hand)
    if not reshuffled:
        for place in range(count):
            game.stock[place] = pool[place]
        shuffle(stream, game.stock, count)


@kernel
def sample_game(table: Record, hand: Cards, seat: int, odds: Array, stream: Record, game: Record) -> None:
    """Fill `game` from one seat's knowledge. odds[other, card] weighs the cards dealt to each other seat."""
    copy_record(game.table, table)
    game.seed = next_bits(stream)
    store(game.hands[seat], hand)
    unseen = unseen_cards(table, hand, seat)
    actions = scratch(ACTION_COUNT, np.int16)
    while True:
        _deal_unseen(game, seat, unseen, odds, stream)
        # A mover with a duty must be able to settle it. The true deal can, so this loop ends.
        if table.phase != PLAY or list_legal(game.table, mover_hand(game), actions):
            return
