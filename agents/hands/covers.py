"""Whether a hand's cards could all find a place: an exact cover of them by melds, lay-offs, swaps and one discard.

It asks only where each card ends up, and not in what order, so it is far quicker than trying the moves. It passes over
duties, over who may lay off, and over spare jokers. So it may find a cover that cannot be played, but misses none.
"""

from typing import NamedTuple

import numpy as np

from rummy500.agents.hands.outs import count_in, outs, run_outs, same_rank
from rummy500.env.compiling.intrinsics import popcount, scratch
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.cards import ACES, Cards, load, minus, shift_down, shift_up, store
from rummy500.env.engine.melds import step_down, step_up
from rummy500.env.engine.state import CARDS, MIN_MELD, Array, Record, as_int, record

# Past these limits, the search gives up.
_MOST_STEPS = 20_000
_MOST_WAITING = 1024
_MOST_ARMS = 128

# A joker joins at most two stretches of cards that have no meld without it, and such a stretch has at most two cards.
_STRETCHES_A_JOKER = 2
_CARDS_A_JOKER = 4


class Cover(NamedTuple):
    possible: bool  # True also if the search gave up.
    steps: int


class _Rest(NamedTuple):
    """What still needs a place. There is a joker more for each card that could be swapped, until it goes elsewhere."""

    cards: Cards
    may_discard: bool


_STORED_REST = record(cards=CARDS, may_discard=np.bool_)
_STACK = record(size=np.int64, overflowed=np.bool_, rests=(_STORED_REST, _MOST_WAITING))  # They wait to be tried.
# The part of a run on one side of a card. `tip` is the board of its furthest place.
_ARM = record(real=np.int64, jokers=np.int64, tip=np.int64, joins_table=np.bool_)


@kernel
def _laid_off_on_runs(table: Record, held: int) -> int:
    below = held & table.wants.low
    above = held & table.wants.high
    reached_below = 0
    reached_above = 0
    while below | above:
        reached_below |= below
        reached_above |= above
        below = held & step_down(table.rules, below) & ~reached_below
        above = held & step_up(table.rules, above) & ~reached_above
    return reached_below | reached_above


@kernel
def stuck_cards(table: Record, held: int) -> int:
    """The held cards that cannot be melded, laid off or swapped in without the help of a joker."""
    return held & ~(outs(table.rules, held) | table.wants.sets | table.wants.swaps | _laid_off_on_runs(table, held))


@kernel
def _is_hopeless(rest: _Rest, stuck: int) -> bool:
    jokers = rest.cards.jokers
    stretches = popcount(stuck & ~shift_up(stuck, 1))
    too_scattered = stretches > _STRETCHES_A_JOKER * jokers + rest.may_discard
    return too_scattered or count_in(rest.cards, stuck) > _CARDS_A_JOKER * jokers + rest.may_discard


@kernel
def _hardest_card(table: Record, held: int, stuck: int) -> int:
    """As a board, a card with few places to go. Placing it first shows soonest if there is no cover."""
    in_runs = run_outs(table.rules, held) | _laid_off_on_runs(table, held)
    board = stuck or held & ~in_runs or held
    return board & -board


@kernel
def _push(stack: Record, rest: _Rest, placed: int, jokers: int) -> None:
    """Add what is left when these real cards have been placed, if there are so many jokers to pay for it."""
    if jokers > rest.cards.jokers:
        return
    if stack.size == _MOST_WAITING:
        stack.overflowed = True
        return
    stored = stack.rests[stack.size]
    store(stored.cards, minus(rest.cards, Cards(placed, 0, jokers)))
    stored.may_discard = rest.may_discard
    stack.size += 1


@kernel
def _push_unswapped(table: Record, stack: Record, rest: _Rest, placed: int, jokers: int) -> None:
    """Each of these cards that could have been swapped costs a joker too."""
    _push(stack, rest, placed, jokers + popcount(placed & table.wants.swaps))


@kernel
def _pop(stack: Record) -> _Rest:
    stack.size -= 1
    stored = stack.rests[stack.size]
    return _Rest(load(stored.cards), stored.may_discard)


@kernel
def _add_arm(arms: Array, count: int, real: int, jokers: int, tip: int, ends: int) -> int:
    arm = arms[count]
    arm.real = real
    arm.jokers = jokers
    arm.tip = tip
    arm.joins_table = tip & ends != 0
    return count + 1


@kernel
def _list_arms(table: Record, cards: Cards, card: int, upwards: bool, arms: Array) -> int:
    """Every way on from the card, with a held card or a joker in each place. Returns _MOST_ARMS if they do not fit."""
    ends = table.wants.low if upwards else table.wants.high
    count = _add_arm(arms, as_int(0), as_int(0), as_int(0), card, ends)
    index = 0
    while index < count:
        if count + 2 >= _MOST_ARMS:
            return _MOST_ARMS
        arm = arms[index]
        if index == 0:  # An ace closes a run only when the run comes to it.
            place = shift_up(card, 1) if upwards else shift_down(card, 1)
        else:
            place = ~card & (step_up(table.rules, arm.tip) if upwards else step_down(table.rules, arm.tip))
        if place & cards.once:
            count = _add_arm(arms, count, arm.real | place, arm.jokers, place, ends)
        if place and arm.jokers < cards.jokers:
            count = _add_arm(arms, count, arm.real, arm.jokers + 1, place, ends)
        index += 1
    return count


@kernel
def _ends_well(arm: Record, card: int) -> bool:
    """A joker at the tip is wasted, unless it reaches a run on the table."""
    return bool(arm.joins_table or arm.tip & (arm.real | card))


@kernel
def _push_run(table: Record, stack: Record, rest: _Rest, card: int, low: Record, high: Record) -> None:
    if card & ACES and not table.rules.wrap and low.tip != card and high.tip != card:
        return
    real = low.real | card | high.real
    jokers = low.jokers + high.jokers
    if low.joins_table or high.joins_table:
        _push_unswapped(table, stack, rest, real, jokers)
    elif real != card:  # A new meld needs two real cards.
        _push_unswapped(table, stack, rest, real, max(jokers, MIN_MELD - popcount(real)))


@kernel
def _push_runs(table: Record, stack: Record, rest: _Rest, card: int) -> None:
    below = scratch(_MOST_ARMS, _ARM)
    above = scratch(_MOST_ARMS, _ARM)
    lows = _list_arms(table, rest.cards, card, False, below)
    highs = _list_arms(table, rest.cards, card, True, above)
    if max(lows, highs) == _MOST_ARMS:
        stack.overflowed = True
        return
    for low in range(lows):
        for high in range(highs if _ends_well(below[low], card) else 0):
            if _ends_well(above[high], card):
                _push_run(table, stack, rest, card, below[low], above[high])


@kernel
def _push_sets(table: Record, stack: Record, rest: _Rest, card: int) -> None:
    mates = same_rank(card) & rest.cards.once if table.rules.sets else 0
    chosen = mates
    while chosen:
        real = card | chosen
        _push_unswapped(table, stack, rest, real, max(MIN_MELD - popcount(real), 0))
        chosen = (chosen - 1) & mates


@kernel
def _push_places(table: Record, stack: Record, rest: _Rest, card: int, spare: int) -> None:
    """Every way to place the card, which is given as a board. The last that is pushed is tried first."""
    if rest.may_discard and card & spare:
        _push_unswapped(table, stack, _Rest(rest.cards, False), card, as_int(0))
    _push_sets(table, stack, rest, card)
    _push_runs(table, stack, rest, card)
    if card & (table.wants.sets | table.wants.swaps):
        _push(stack, rest, card, as_int(0))


@kernel
def find_cover(table: Record, hand: Cards, spare: int) -> Cover:
    """`spare` is the board of the cards of which one may be discarded."""
    stack = scratch(1, _STACK)[0]
    stack.size = 0
    stack.overflowed = False
    with_swaps = Cards(hand.once, hand.twice, hand.jokers + count_in(hand, table.wants.swaps))
    _push(stack, _Rest(with_swaps, spare != 0), as_int(0), as_int(0))
    steps = 0
    while stack.size > 0 and not stack.overflowed:
        steps += 1
        rest = _pop(stack)
        held = rest.cards.once
        if held == 0 or steps == _MOST_STEPS:
            return Cover(True, steps)
        stuck = stuck_cards(table, held)
        if not _is_hopeless(rest, stuck):
            _push_places(table, stack, rest, _hardest_card(table, held, stuck), spare)
    return Cover(stack.overflowed, steps)
