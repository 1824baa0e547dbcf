"""Quick bounds on what a turn can still come to. They may hope for too much, but never for too little."""

from rummy500.agents.hands.outs import count_in
from rummy500.env.compiling.intrinsics import lowest
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.cards import ACE_POINTS, ACES, Cards, board_of, load, plus, points_of, single
from rummy500.env.engine.legal import mover_hand
from rummy500.env.engine.melds import owner_slot
from rummy500.env.engine.rounds import standing
from rummy500.env.engine.state import DRAW, Record, as_int


@kernel
def could_end_with_cards_left(table: Record) -> bool:
    """After the draw: whether a discard could end the round by a stall, or because the stock has run out."""
    rules = table.rules
    if not table.progressed and table.idle_turns + 1 >= rules.stall_turns:
        return True
    no_new_stock = table.stock_outs >= rules.reshuffles or table.pile_size == 0
    return bool(table.stock_size == 0 and rules.reshuffles > 0 and no_new_stock)


@kernel
def _ace_swing(table: Record, hand: Cards) -> int:
    """The most that aces which end up low or high could add to a score or take from it."""
    aces = count_in(hand, ACES) + count_in(load(table.melded), ACES)
    return aces * abs(table.rules.low_ace_points - ACE_POINTS)


@kernel
def _lost_to_swaps(table: Record, hand: Cards, seat: int) -> int:
    """The points of the seat's jokers on the table that this hand could swap."""
    swaps = hand.once & table.wants.swaps
    jokers = 0
    for index in range(as_int(table.meld_count) if swaps else 0):
        meld = table.melds[index]
        places = meld.jokers & swaps
        while places:
            jokers += meld.owners[owner_slot(meld.is_run, lowest(places))] == seat
            places &= places - 1
    return jokers * table.rules.joker_points


@kernel
def highest_total(table: Record, hand: Cards) -> int:
    """A total that the mover cannot pass by the end of this turn. Swapping a joker of its own gains it nothing."""
    rules = table.rules
    seat = table.seats[table.player]
    total = seat.score + seat.laid - seat.penalty + rules.going_out_bonus
    if table.phase == DRAW:
        hand = plus(hand, load(table.pile_cards))
        total += max(ACE_POINTS, rules.low_ace_points) + rules.joker_points  # For a card from the stock.
    for other in range(rules.players):
        total += _lost_to_swaps(table, hand, other) if other != table.player else 0
    return total + points_of(rules, hand) + _ace_swing(table, hand)


@kernel
def points_to_spare(game: Record, total: int) -> int:
    """After the draw: the most that the mover could leave unlaid, and still reach this total and pass the others."""
    table = game.table
    hand = mover_hand(game)
    for other in range(table.rules.players):
        if other != table.player:
            loss = _lost_to_swaps(table, hand, other) + _ace_swing(table, hand)
            total = max(total, table.seats[other].score + standing(game, other) - loss + 1)
    return highest_total(table, hand) - total


@kernel
def worth_at_most(rules: Record, cards: Cards, points: int) -> int:
    """The board of those of the cards that are worth no more than these points."""
    board = board_of(cards)
    found = 0
    while board:
        card = lowest(board)
        board &= board - 1
        found |= int(points_of(rules, single(card)) <= points) << card
    return found
