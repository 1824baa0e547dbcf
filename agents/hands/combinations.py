"""Searches the combinations of new melds that a hand could open."""

from typing import NamedTuple

import numpy as np

from rummy500.agents.hands.lay_offs import finish, low_ace_change
from rummy500.env.compiling.intrinsics import scratch
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.actions import (
    ACTION_COUNT,
    ACTIONS,
    LAY_LOW,
    NO_ACTION,
    RUN,
    hand_after,
    spent,
)
from rummy500.env.engine.cards import (
    ACES,
    BOARD_BITS,
    FULL_BOARD,
    Cards,
    has,
    load,
    points_of,
    store,
)
from rummy500.env.engine.legal import list_openings, may_leave
from rummy500.env.engine.melds import (
    Wants,
    joined,
    load_wants,
    opening_wants,
    store_wants,
)
from rummy500.env.engine.state import CARDS, MAX_JOKERS, MAX_MELDS, WANTS, Array, Record, as_int, record

IMPOSSIBLE = -1_000_000  # In place of points.


class Plan(NamedTuple):
    points: int  # Or IMPOSSIBLE.
    first: int  # The swap or meld to start with. NO_ACTION if the plan has only lay-offs.
    left: Cards


# The search after some melds. Compiled code cannot recurse, so it keeps a stack of these.
_FRAME = record(
    hand=CARDS,
    wants=WANTS,
    most=np.int64,  # The plan's points if the rest of the hand were laid too, at its plain worth.
    next_opening=np.int64,
)
# Each number of jokers, as that many of the bits that no card has.
_SPARE_BITS = [1 << bit for bit in range(BOARD_BITS) if not has(FULL_BOARD, bit)]
_JOKER_BITS = np.array([sum(_SPARE_BITS[:jokers]) for jokers in range(MAX_JOKERS + 1)], np.int64)
_MAX_DEPTH = MAX_MELDS + 1


@kernel
def ace_change(rules: Record, action: int) -> int:
    """What a meld or lay-off gains by starting a run with an ace."""
    move = ACTIONS[action]
    starts_run = (move.kind == RUN) | (move.kind == LAY_LOW)
    first_card = int(starts_run) << move.card
    return low_ace_change(rules, first_card & move.real & ACES)


@kernel
def _put_naturals_first(openings: Array, count: int) -> None:
    """So that a search cut short has seen the melds that cost no joker."""
    placed = 0
    for i in range(count):
        if ACTIONS[as_int(openings[i])].jokers == 0:
            openings[placed], openings[i] = openings[i], openings[placed]
            placed += 1


@kernel
def _enter(frame: Record, hand: Cards, wants: Wants, most: int, next_opening: int) -> None:
    store(frame.hand, hand)
    store_wants(frame, wants)
    frame.most = most
    frame.next_opening = next_opening


@kernel
def _as_bits(cards: Cards) -> int:
    """The different cards and the jokers in one word, so that one step tells whether a hand holds a meld's cards."""
    return cards.once | _JOKER_BITS[np.uint64(cards.jokers)]


@kernel
def _next_opening(needs: Array, start: int, hand: Cards) -> int:
    """The first index from `start` whose needs the hand meets. The list ends with an entry that needs nothing."""
    missing = ~_as_bits(hand)
    while needs[np.uint64(start)] & missing:
        start += 1
    return start


@kernel
def search_melds(rules: Record, hand: Cards, wants: Wants, best: Plan, budget: int) -> Plan:
    """Depth first through the combinations of new melds, trying at most `budget` of them, for one that beats `best`."""
    openings = scratch(ACTION_COUNT, np.int16)
    needs = scratch(ACTION_COUNT, np.int64)
    frames = scratch(_MAX_DEPTH, _FRAME)
    count = list_openings(rules, hand, openings)
    if count == 0:
        return best
    if hand.jokers:
        _put_naturals_first(openings, count)
    for index in range(count):
        needs[index] = _as_bits(spent(as_int(openings[index])))
    needs[count] = 0
    _enter(frames[0], hand, wants, points_of(rules, hand), 0)
    depth = 0
    first = NO_ACTION
    while depth >= 0 and budget > 0:
        frame = frames[depth]
        index = frame.next_opening
        if index == count:
            depth -= 1
            continue
        budget -= 1
        frame.next_opening = _next_opening(needs, index + 1, load(frame.hand))
        action = as_int(openings[index])
        first = action if depth == 0 else first
        held = hand_after(load(frame.hand), action)
        most = frame.most + ace_change(rules, action)
        grown = joined(load_wants(frame), opening_wants(rules, action))
        loss, left = finish(rules, held, grown, True)
        if most - loss > best.points and may_leave(rules, held):
            best = Plan(most - loss, first, left)
        further = _next_opening(needs, index, held)  # With two decks the same meld can be laid again.
        if further < count:
            depth += 1
            _enter(frames[depth], held, grown, most, further)
    return best
