"""The estimates that every version builds on: quick plans, where the cards probably are, and who will win the match.

The released versions' values depend on them, so a better estimate is a new function and not a change.
"""

import math

import numpy as np

from rummy500.agents.hands.planner import Offer, Plan, best_plan, offer_for
from rummy500.env.compiling.intrinsics import lowest, scratch
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.cards import (
    ACE,
    BOARD_BITS,
    RANKS,
    Cards,
    board_of,
    copies,
    load,
    points_of,
    rank_of,
    rank_step,
    single,
    store,
    suit_step,
)
from rummy500.env.engine.sampling import unseen_cards
from rummy500.env.engine.state import CARDS, MAX_SEATS, Array, Record, as_int, record
from rummy500.env.observations.write import seat_after

FEATURE_BUDGET = 12  # Combinations of melds that a feature's plan may try.
_UNLIKELY = 0.01  # Expected copies in the stock.
_ROUND_GAIN = 90.0  # Points that the leader gains in a round of good play.
_ROUND_SPREAD = 75.0  # The logistic scale of one round's margin.
_OVERSHOOT = 0.5  # Rounds: the last one is played out, however near the target is.

_BY_CARD = (np.float32, BOARD_BITS)
# What the mover works out once for a decision, before it looks at any one move.
ESTIMATES = record(
    unseen=CARDS,
    next_seat=np.int64,
    next_holds=_BY_CARD,  # Chances, from 0 to 1.
    next_or_pile=_BY_CARD,
    others_hold=_BY_CARD,
    in_stock=_BY_CARD,  # Expected copies.
    likely=np.int64,  # The board of the cards that may well be in the stock.
    stock_points=_BY_CARD,
    hand_points=(np.float64, MAX_SEATS),  # Expected.
)


@kernel
def mass(by_card: Array, board: int) -> float:
    total = 0.0
    while board:
        total += by_card[lowest(board)]
        board &= board - 1
    return total


@kernel
def _run_chance(rules: Record, middle: int, chance: float) -> float:
    """The chance as given, unless no run can have this card in the middle."""
    return np.float64(chance) if rules.wrap or rank_of(middle) != ACE else 0.0


@kernel
def pair_chance(rules: Record, holds: Array, card: int) -> float:
    """Roughly the chance that someone who holds cards with these chances has two that meld with a real card."""
    below = rank_step(card, RANKS - 1)
    above = rank_step(card, 1)
    total = _run_chance(rules, above, holds[above] * holds[rank_step(card, 2)])
    total += _run_chance(rules, card, holds[below] * holds[above])
    total += _run_chance(rules, below, holds[rank_step(card, RANKS - 2)] * holds[below])
    if rules.sets:
        a = holds[suit_step(card, 1)]
        b = holds[suit_step(card, 2)]
        c = holds[suit_step(card, 3)]
        total += a * b + a * c + b * c - 2 * a * b * c
    return min(total, 1.5)


@kernel
def quick_plan(rules: Record, hand: Cards, offer: Offer) -> Plan:
    plan = best_plan(rules, hand, offer, False, FEATURE_BUDGET)
    return Plan(max(plan.points, 0), plan.first, plan.left)  # A hand that may not be left just lays nothing.


@kernel
def seat_plan(table: Record, seat: int, hand: Cards) -> Plan:
    """What a seat could lay at once from these cards."""
    return quick_plan(table.rules, hand, offer_for(table, seat))


@kernel
def _add_opponent(table: Record, other: int, hidden: Array, out: Record) -> None:
    unseen = load(out.unseen)
    known = load(table.seats[other].known)
    board = board_of(unseen) | board_of(known)
    points = float(points_of(table.rules, known))
    while board:
        card = lowest(board)
        board &= board - 1
        expected = hidden[card] * copies(unseen, card)
        holds = min(expected + copies(known, card), 1.0)
        points += expected * points_of(table.rules, single(card))
        out.in_stock[card] = max(out.in_stock[card] - expected, 0.0)
        out.others_hold[card] = min(out.others_hold[card] + holds, 1.0)
        if other == out.next_seat:
            out.next_holds[card] = holds
    out.hand_points[other] = points


@kernel
def write_estimates(table: Record, hand: Cards, chances: Array, out: Record) -> None:
    """`chances` are the belief's, by seat and card."""
    seat = as_int(table.player)
    unseen = unseen_cards(table, hand, seat)
    pile = board_of(load(table.pile_cards))
    store(out.unseen, unseen)
    out.next_seat = seat_after(table, seat, 1)
    out.hand_points[seat] = points_of(table.rules, hand)
    for card in range(BOARD_BITS):
        out.next_holds[card] = out.others_hold[card] = 0
        out.in_stock[card] = copies(unseen, card)
    for other in range(table.rules.players):
        if other != seat:
            _add_opponent(table, other, chances[other], out)
    likely = 0
    for card in range(BOARD_BITS):
        likely |= int(out.in_stock[card] > _UNLIKELY) << card
        out.next_or_pile[card] = max(out.next_holds[card], np.float32((pile >> card) & 1))
        out.stock_points[card] = out.in_stock[card] * points_of(table.rules, single(card))
    out.likely = likely


@kernel
def race_chance(rules: Record, scores: Array, seat: int, blur: float) -> float:
    """A rough formula for the seat's chance of winning the match. Only the features use it.

    `blur` is the doubt about the scores themselves, in points: 0 if they are final for the round.
    """
    best = scores[0]
    for other in range(rules.players):
        best = max(best, scores[other])
    rounds = (rules.target - best) / _ROUND_GAIN + _OVERSHOOT if best < rules.target else 0.0
    scale = max(math.sqrt(rounds * _ROUND_SPREAD**2 + blur**2), 1e-3)
    total = 0.0
    own = 0.0
    for other in range(rules.players):
        weight = 1.0 if scores[other] == best else math.exp((scores[other] - best) / scale)
        total += weight
        own = weight if other == seat else own
    return own / total


@kernel
def win_chance(table: Record, seat: int) -> float:
    """The formula's chance, from the totals of the finished rounds."""
    scores = scratch(MAX_SEATS, np.float64)
    for other in range(table.rules.players):
        scores[other] = table.seats[other].score
    return race_chance(table.rules, scores, seat, 0.0)
