"""Finds the melds, lay-offs and swaps that score most this turn.

The search tries every choice of swaps and every combination of new melds, and lays off what each leaves. It sees the
table only as the boards of wanted cards, so a plan is advice: what is legal is still the engine's to say.
"""

from typing import NamedTuple

import numpy as np

from rummy500.env.engine.actions import (
    ACTION_COUNT,
    ACTIONS,
    FIRST_SWAP,
    LAY_HIGH,
    LAY_LOW,
    NO_ACTION,
    RUN,
    SWAP,
    hand_after,
    is_meld,
    spent,
)
from rummy500.env.engine.cards import (
    ACE_POINTS,
    ACES,
    RANKS,
    Cards,
    board_points,
    has,
    index_of,
    load,
    minus,
    points_of,
    shift_down,
    size_of,
    store,
)
from rummy500.env.engine.intrinsics import lowest, popcount, scratch
from rummy500.env.engine.jit import kernel
from rummy500.env.engine.legal import list_openings, list_table_moves, may_lay_off, may_leave, settles, wants_any_meld
from rummy500.env.engine.melds import Wants, card_at, joined, lay_offs, load_wants, opening_wants, owner_slot
from rummy500.env.engine.runs import step_down, step_up
from rummy500.env.engine.state import CARDS, MAX_MELDS, WANTS, Array, Record, as_int, record

IMPOSSIBLE = -1_000_000


class Offer(NamedTuple):
    """What the table offers one seat."""

    wants: Wants
    own_jokers: int  # The places of the jokers that score for this seat.
    opened: bool


class Plan(NamedTuple):
    points: int  # Or IMPOSSIBLE.
    first: int  # The swap or meld to start with. NO_ACTION if the plan has only lay-offs.
    left: Cards


_FRAME = record(hand=CARDS, wants=WANTS, points=np.int64, next_opening=np.int64)
_MAX_DEPTH = MAX_MELDS + 1


@kernel
def offer_for(table: Record, seat: int) -> Offer:
    own = 0
    for index in range(table.meld_count if table.wants.swaps else 0):
        meld = table.melds[index]
        for place in range(meld.size if meld.jokers else 0):
            card = card_at(meld.is_run, as_int(meld.first), place)
            if has(meld.jokers, card) and meld.owners[owner_slot(meld.is_run, card)] == seat:
                own |= 1 << card
    return Offer(load_wants(table), own, table.seats[seat].opened)


@kernel
def _extended(rules: Record, wants: Wants, low: int, high: int, sets: int) -> Wants:
    """The wants after these cards have been laid low, high and on sets."""
    low_ends = (wants.low & ~low) | step_down(rules, low)
    high_ends = (wants.high & ~high) | step_up(rules, high)
    return Wants(low_ends, high_ends, wants.sets & ~sets, wants.swaps)


@kernel
def _extreme_card(rules: Record, board: int, sign: int) -> int:
    """As a board, the card worth most, or with sign -1 least."""
    best = board & -board
    while board:
        card = board & -board
        if sign * board_points(rules, card) > sign * board_points(rules, best):
            best = card
        board ^= card
    return best


@kernel
def _bridge(rules: Record, hand: Cards, wants: Wants) -> tuple[int, Wants]:
    """Spend the fewest jokers that let a run reach a held card. Returns their number, or 0, and the new wants."""
    low = wants.low
    high = wants.high
    for gap in range(1, hand.jokers + 1):
        low = step_down(rules, low)
        high = step_up(rules, high)
        if (low | high) & hand.once:
            card = _extreme_card(rules, (low | high) & hand.once, 1)
            if card & high:
                return gap, Wants(wants.low, wants.high & ~shift_down(card, gap) | card, wants.sets, wants.swaps)
            return gap, Wants(wants.low & ~shift_down(card, RANKS - gap) | card, wants.high, wants.sets, wants.swaps)
    return 0, wants


@kernel
def _lay_off_all(rules: Record, hand: Cards, wants: Wants) -> tuple[Cards, int]:
    """The cards left when all that fit are laid off, and the board of aces laid low."""
    left = hand
    tips = 0
    low_aces = 0
    while True:
        high = wants.high & left.once
        low = wants.low & left.once & ~high
        sets = 0 if high | low else wants.sets & left.once  # Runs first, as they go on.
        if high | low | sets:
            left = minus(left, Cards(high | low | sets, 0, 0))
            wants = _extended(rules, wants, low, high, sets)
            tips = tips & ~shift_down(high, 1) & ~shift_down(low, RANKS - 1) | high | low | sets
            low_aces |= low & ACES
            continue
        gap, wants = _bridge(rules, left, wants)
        if gap == 0:
            break
        left = Cards(left.once, left.twice, left.jokers - gap)
    room = left.jokers if wants.low | wants.high else min(left.jokers, popcount(wants.sets))
    left = Cards(left.once, left.twice, left.jokers - room)
    if may_leave(rules, left):
        return left, low_aces
    if tips:  # Hold back the cheapest card that nothing was laid beyond, to close with.
        kept = _extreme_card(rules, tips, -1)
        return Cards(kept, 0, left.jokers), low_aces & ~kept
    return Cards(0, 0, min(hand.jokers, 2)), 0


@kernel
def _finish(rules: Record, hand: Cards, wants: Wants, can_lay_off: bool) -> tuple[int, Cards]:
    """The points still to be had without a new meld, and the cards then left."""
    if not may_leave(rules, hand):
        return IMPOSSIBLE, hand
    left = hand
    points = 0
    if can_lay_off and (hand.jokers or lay_offs(wants) & hand.once):
        left, low_aces = _lay_off_all(rules, hand, wants)
        points = points_of(rules, hand) - points_of(rules, left)
        points += popcount(low_aces) * (rules.low_ace_points - ACE_POINTS)
    return points + (rules.going_out_bonus if size_of(left) <= 1 else 0), left


@kernel
def move_points(rules: Record, action: int, own_jokers: int) -> int:
    """What a meld, lay-off or swap adds to the mover's points on the table."""
    move = ACTIONS[action]
    points = points_of(rules, spent(action))
    if (move.kind == RUN or move.kind == LAY_LOW) and has(move.real & ACES, as_int(move.card)):
        points += rules.low_ace_points - ACE_POINTS
    return points - (rules.joker_points if move.kind == SWAP and move.real & own_jokers else 0)


@kernel
def _put_naturals_first(openings: Array, count: int) -> None:
    """So that a search cut short has seen the melds that cost no joker."""
    placed = 0
    for i in range(count):
        if ACTIONS[openings[i]].jokers == 0:
            openings[placed], openings[i] = openings[i], openings[placed]
            placed += 1


@kernel
def _enter(frame: Record, hand: Cards, wants: Wants, points: int, next_opening: int) -> None:
    store(frame.hand, hand)
    frame.wants.low, frame.wants.high, frame.wants.sets, frame.wants.swaps = wants
    frame.points = points
    frame.next_opening = next_opening


@kernel
def _search_melds(rules: Record, hand: Cards, wants: Wants, opened: bool, must_meld: bool, budget: int) -> Plan:
    """Depth first through the combinations of new melds, trying at most `budget` of them."""
    points, left = _finish(rules, hand, wants, may_lay_off(rules, opened))
    best = Plan(IMPOSSIBLE if must_meld else points, NO_ACTION, left)
    openings = scratch(ACTION_COUNT, np.int16)
    frames = scratch(_MAX_DEPTH, _FRAME)
    count = list_openings(rules, hand, openings)
    depth = 0
    if count == 0:
        return best
    _put_naturals_first(openings, count)
    _enter(frames[0], hand, wants, 0, 0)
    while depth >= 0 and budget > 0:
        frame = frames[depth]
        index = frame.next_opening
        if index == count:
            depth -= 1
            continue
        frame.next_opening += 1
        action = as_int(openings[index])
        held = load(frame.hand)
        if ACTIONS[action].real & ~held.once or ACTIONS[action].jokers > held.jokers:
            continue
        held = hand_after(held, action)
        laid = frame.points + move_points(rules, action, 0)
        grown = joined(load_wants(frame), opening_wants(rules, action))
        points, left = _finish(rules, held, grown, True)
        if points != IMPOSSIBLE and laid + points > best.points:
            best = Plan(laid + points, as_int(openings[frames[0].next_opening - 1]), left)
        depth = depth + 1
        budget = budget - 1
        _enter(frames[depth], held, grown, laid, index)  # With two decks the same meld can be laid again.
    return best


@kernel
def best_plan(rules: Record, hand: Cards, offer: Offer, must_meld: bool, budget: int) -> Plan:
    swappable = offer.wants.swaps & hand.once
    best = Plan(IMPOSSIBLE, NO_ACTION, hand)
    swaps = swappable
    while True:
        kept = minus(hand, Cards(swaps, 0, 0))
        held = Cards(kept.once, kept.twice, kept.jokers + popcount(swaps))
        plan = _search_melds(rules, held, offer.wants, offer.opened, must_meld, budget)
        points = plan.points + board_points(rules, swaps) - rules.joker_points * popcount(swaps & offer.own_jokers)
        if plan.points != IMPOSSIBLE and points > best.points:
            best = Plan(points, FIRST_SWAP + index_of(lowest(swaps)) if swaps else plan.first, plan.left)
        if swaps == 0:
            return best
        swaps = (swaps - 1) & swappable


@kernel
def offer_after(rules: Record, offer: Offer, action: int) -> Offer:
    """What the table offers once the seat has made a meld, lay-off or swap."""
    move = ACTIONS[action]
    wants = offer.wants
    card = 1 << move.card
    if is_meld(action):
        wants = joined(wants, opening_wants(rules, action))
    elif move.kind == SWAP:
        wants = Wants(wants.low, wants.high, wants.sets, wants.swaps & ~card)
    else:
        low = card * (move.kind == LAY_LOW)
        high = card * (move.kind == LAY_HIGH)
        wants = _extended(rules, wants, low, high, 0 if low | high else card)
        wants = joined(wants, Wants(0, 0, 0, move.named if rules.joker_swap else 0))
    return Offer(wants, offer.own_jokers | move.named, offer.opened or is_meld(action))


@kernel
def plan_after(rules: Record, hand: Cards, offer: Offer, action: int, must_meld: bool, budget: int) -> Plan:
    """The best plan that starts with this meld, lay-off or swap."""
    after = offer_after(rules, offer, action)
    rest = best_plan(rules, hand_after(hand, action), after, must_meld and not is_meld(action), budget)
    return Plan(max(rest.points + move_points(rules, action, offer.own_jokers), IMPOSSIBLE), action, rest.left)


@kernel
def dutiful_plan(table: Record, hand: Cards, offer: Offer, duty_cards: Cards, budget: int) -> Plan:
    """The mover's best plan after a pile draw. If the duty cannot be settled, the penalty is taken off."""
    rules = table.rules
    best = Plan(IMPOSSIBLE, NO_ACTION, hand)
    if wants_any_meld(duty_cards):
        best = best_plan(rules, hand, offer, True, budget)
    else:
        moves = scratch(ACTION_COUNT, np.int16)
        for i in range(list_table_moves(table, hand, moves)):
            if settles(rules, hand, duty_cards, as_int(moves[i])):
                plan = plan_after(rules, hand, offer, as_int(moves[i]), False, budget)
                best = plan if plan.points > best.points else best
    if best.points > IMPOSSIBLE:
        return best
    plan = best_plan(rules, hand, offer, False, budget)
    return Plan(plan.points - rules.pile_penalty, plan.first, plan.left)
