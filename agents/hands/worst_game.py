"""The game that fits a view and is worst for the mover's win: each opponent holds the cheapest cards that it could."""

from rummy500.env.compiling.intrinsics import copy_record, lowest
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.actions import DRAW_STOCK
from rummy500.env.engine.cards import (
    NO_CARD,
    Cards,
    board_of,
    copies,
    load,
    minus,
    plus,
    points_of,
    single,
    size_of,
    store,
)
from rummy500.env.engine.legal import mover_hand
from rummy500.env.engine.melds import OLDEST
from rummy500.env.engine.moves import play
from rummy500.env.engine.sampling import hidden_count, stock_candidates, unseen_cards
from rummy500.env.engine.state import Record, as_int


@kernel
def _cheapest(rules: Record, cards: Cards) -> int:
    board = board_of(cards)
    best = lowest(board)
    while board:
        if points_of(rules, single(lowest(board))) < points_of(rules, single(best)):
            best = lowest(board)
        board &= board - 1
    return best


@kernel
def _cheapest_hand(table: Record, unseen: Cards, seat: int) -> Cards:
    """Of the hands that this opponent could hold, one that costs it least."""
    hand = load(table.seats[seat].known)
    stock_or_hand = stock_candidates(table, unseen)
    only_hand = minus(unseen, stock_or_hand)
    spare = size_of(stock_or_hand) - table.stock_size  # The stock must keep enough of its candidates.
    for _ in range(hidden_count(table, seat)):
        card = _cheapest(table.rules, plus(only_hand, stock_or_hand) if spare > 0 else only_hand)
        hand = plus(hand, single(card))
        if copies(only_hand, card):
            only_hand = minus(only_hand, single(card))
        else:
            stock_or_hand = minus(stock_or_hand, single(card))
            spare -= 1
    return hand


@kernel
def write_worst_game(view: Record, drawn: int, game: Record) -> None:
    """Make the worst game that fits the view, after drawing this card from the stock unless it is NO_CARD.

    Two opponents may get the same cheap card, since it takes only one of them to spoil a win.
    """
    table = game.table
    copy_record(table, view.table)
    game.seed = 0
    store(game.hands[view.seat], load(view.hand))
    if drawn != NO_CARD:
        game.stock[table.stock_size - 1] = drawn
        play(game, as_int(DRAW_STOCK), as_int(OLDEST))
    unseen = unseen_cards(table, mover_hand(game), view.seat)
    for other in range(table.rules.players):
        if other != view.seat:
            store(game.hands[other], _cheapest_hand(table, unseen, other))
