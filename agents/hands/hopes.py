"""Quick bounds on what a turn can still come to. They may hope for too much, but never for too little."""

from rummy500.agents.hands.outs import count_in, outs
from rummy500.env.compiling.intrinsics import popcount
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.cards import ACE_POINTS, ACES, Cards, load, plus, points_of, shift_up
from rummy500.env.engine.legal import mover_hand
from rummy500.env.engine.melds import step_down, step_up
from rummy500.env.engine.rounds import standing
from rummy500.env.engine.state import DRAW, Record

# A joker joins at most two stretches of cards that have no meld without it, and such a stretch has at most two cards.
_STRETCHES_A_JOKER = 2
_CARDS_A_JOKER = 4


@kernel
def _swappable(table: Record, hand: Cards) -> int:
    """The most jokers that the hand could take from the table."""
    return min(count_in(hand, table.wants.swaps), table.melded.jokers)


@kernel
def _layable(table: Record, held: int) -> int:
    """The held cards that could be melded, laid off or swapped in without the help of a joker."""
    layable = held & (outs(table.rules, held) | table.wants.sets | table.wants.swaps)
    below = held & table.wants.low
    above = held & table.wants.high
    reached_below = 0
    reached_above = 0
    while below | above:
        reached_below |= below
        reached_above |= above
        below = held & step_down(table.rules, below) & ~reached_below
        above = held & step_up(table.rules, above) & ~reached_above
    return layable | reached_below | reached_above


@kernel
def stuck_cards(table: Record, hand: Cards) -> int:
    """How many cards of the hand cannot be laid without a joker."""
    return count_in(hand, ~_layable(table, hand.once))


@kernel
def could_go_out(table: Record, hand: Cards) -> bool:
    """After the draw: whether the jokers and one discard could rid the hand of the cards that fit nowhere."""
    stuck = hand.once & ~_layable(table, hand.once)
    jokers = hand.jokers + _swappable(table, hand)
    stretches = popcount(stuck & ~shift_up(stuck, 1))
    return stretches <= _STRETCHES_A_JOKER * jokers + 1 and count_in(hand, stuck) <= _CARDS_A_JOKER * jokers + 1


@kernel
def could_end_with_cards_left(table: Record) -> bool:
    """After the draw: whether a discard could end the round by a stall, or because the stock has run out."""
    rules = table.rules
    if not table.progressed and table.idle_turns + 1 >= rules.stall_turns:
        return True
    no_new_stock = table.stock_outs >= rules.reshuffles or table.pile_size == 0
    return bool(table.stock_size == 0 and rules.reshuffles > 0 and no_new_stock)


@kernel
def _swing(table: Record, hand: Cards) -> int:
    """The most that swaps, and aces that end up low or high, could add to a score or take from it."""
    rules = table.rules
    aces = count_in(hand, ACES) + count_in(load(table.melded), ACES)
    return _swappable(table, hand) * rules.joker_points + aces * abs(rules.low_ace_points - ACE_POINTS)


@kernel
def highest_total(table: Record, hand: Cards) -> int:
    """A total that the mover cannot pass by the end of this turn."""
    rules = table.rules
    seat = table.seats[table.player]
    total = seat.score + seat.laid - seat.penalty + rules.going_out_bonus
    if table.phase == DRAW:
        hand = plus(hand, load(table.pile_cards))
        total += max(ACE_POINTS, rules.low_ace_points) + rules.joker_points  # For a card from the stock.
    return total + points_of(rules, hand) + _swing(table, hand)


@kernel
def could_win(game: Record) -> bool:
    """After the draw: whether the mover could reach the target this turn, and pass all the others."""
    table = game.table
    hand = mover_hand(game)
    highest = highest_total(table, hand)
    if highest < table.rules.target:
        return False
    swing = _swing(table, hand)
    for other in range(table.rules.players):
        if other != table.player and table.seats[other].score + standing(game, other) - swing >= highest:
            return False
    return True
