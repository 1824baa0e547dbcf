"""Numbers that describe the mover's situation, the same for all of its moves."""

import math
from typing import NamedTuple

import numpy as np

from rummy500.agents.features.estimates import mass, race_chance, seat_plan, win_chance
from rummy500.agents.hands.outs import outs
from rummy500.agents.hands.planner import Plan
from rummy500.env.compiling.intrinsics import popcount, scratch
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.cards import FULL_BOARD, JOKER, Cards, load, plus, points_of, size_of
from rummy500.env.engine.state import ALL, DEEP, DRAW, MAX_CARDS, MAX_SEATS, Record, as_int

_LARGEST_GAP = 1000.0
_LARGEST_STAKE = 150
_GOOD_ROUND = 100.0
_HAND_DOUBT = 10.0  # Points by which a guess at the hidden hands may be off.
_NEAR_TARGET = 80.0


class Plans(NamedTuple):
    """What could be laid at once, by the mover and from the next seat's known cards."""

    own: Plan
    own_with_pile: Plan
    next: Plan
    next_with_pile: Plan


@kernel
def plans_for(table: Record, hand: Cards, next_seat: int) -> Plans:
    mover = as_int(table.player)
    pile = load(table.pile_cards)
    known = load(table.seats[next_seat].known)
    return Plans(
        seat_plan(table, mover, hand),
        seat_plan(table, mover, plus(hand, pile)),
        seat_plan(table, next_seat, known),
        seat_plan(table, next_seat, plus(known, pile)),
    )


@kernel
def _write_own(table: Record, hand: Cards, plans: Plans, estimates: Record, out: Record) -> None:
    rules = table.rules
    plan = plans.own
    seat = table.seats[table.player]
    out.drawing = table.phase == DRAW
    out.owes = table.owes
    out.opened = seat.opened
    out.first_turn = seat.first_turn
    out.hand_size = seat.hand_size
    out.hand_points = points_of(rules, hand)
    out.jokers = hand.jokers
    out.exposed = size_of(load(seat.known))
    out.laid = seat.laid
    out.plan_points = plan.points
    out.plan_left = size_of(plan.left)
    out.plan_left_points = points_of(rules, plan.left)
    out.pile_plan_points = plans.own_with_pile.points - plan.points
    out.pile_plan_left = size_of(plans.own_with_pile.left)
    out.stock_outs_mass = mass(estimates.in_stock[:], outs(rules, plan.left.once))


@kernel
def _write_next(table: Record, plans: Plans, estimates: Record, out: Record) -> None:
    seat = table.seats[estimates.next_seat]
    known = load(seat.known)
    pile = load(table.pile_cards)
    out.next_size = seat.hand_size
    out.next_few = 2 / (seat.hand_size + 1)
    out.next_opened = seat.opened
    out.next_first_turn = seat.first_turn
    out.next_known = size_of(known)
    out.next_points = estimates.hand_points[estimates.next_seat]
    out.next_jokers = max(estimates.next_holds[JOKER], known.jokers)
    out.next_plan_points = plans.next.points
    out.next_pile_plan_points = plans.next_with_pile.points
    out.next_pile_outs = mass(estimates.next_holds[:], outs(table.rules, known.once | pile.once))
    out.next_discards = popcount(seat.discarded)
    out.next_left_pile = popcount(seat.passed)


@kernel
def _write_others(table: Record, estimates: Record, out: Record) -> None:
    others = table.rules.players - 1
    fewest = MAX_CARDS
    cards = 0
    opened = 0
    laid = 0
    points = 0.0
    for index in range(table.rules.players):
        if index != table.player:
            seat = table.seats[index]
            fewest = min(fewest, seat.hand_size)
            cards += seat.hand_size
            opened += seat.opened
            laid += seat.laid
            points += estimates.hand_points[index]
    out.fewest_cards = 2 / (fewest + 1)
    out.mean_cards = cards / others
    out.others_opened = opened / others
    out.others_laid = laid / others
    out.others_points = points / others


@kernel
def _write_table(table: Record, estimates: Record, out: Record) -> None:
    rules = table.rules
    pile = load(table.pile_cards)
    wants = table.wants
    out.pile_size = table.pile_size
    out.pile_points = points_of(rules, pile)
    out.pile_jokers = pile.jokers
    out.stock = table.stock_size
    out.stock_low = 2 / (table.stock_size + 2)
    out.last_stock = table.stock_outs == rules.reshuffles
    out.idle = table.idle_turns / rules.stall_turns
    out.unseen_jokers = estimates.unseen.jokers
    out.table_jokers = table.melded.jokers
    out.open_ends = popcount((wants.low | wants.high | wants.sets) & FULL_BOARD)


@kernel
def _nearness(gap: float) -> float:
    return 1 / (1 + math.exp(min(gap / _NEAR_TARGET, 30.0)))


@kernel
def _write_race(table: Record, plan: Plan, estimates: Record, out: Record) -> None:
    rules = table.rules
    seat = as_int(table.player)
    scores = scratch(MAX_SEATS, np.float64)
    rival = -np.inf
    for index in range(rules.players):
        other = table.seats[index]
        scores[index] = other.score + other.laid - other.penalty - estimates.hand_points[index]
        rival = rival if index == seat else max(rival, scores[index])
    own_gap = rules.target - scores[seat]
    rival_gap = rules.target - rival
    held = estimates.hand_points[seat]
    out.own_gap = min(own_gap, _LARGEST_GAP)
    out.rival_gap = min(rival_gap, _LARGEST_GAP)
    out.own_near = _nearness(own_gap - held - plan.points)
    out.rival_near = _nearness(rival_gap - _GOOD_ROUND)
    out.chance = win_chance(table, seat)
    out.chance_if_over = race_chance(rules, scores, seat, _HAND_DOUBT)
    scores[seat] += plan.points + held - points_of(rules, plan.left)
    out.chance_if_laid = race_chance(rules, scores, seat, _HAND_DOUBT)
    scores[seat] += points_of(rules, plan.left)
    out.chance_if_out = race_chance(rules, scores, seat, _HAND_DOUBT)


@kernel
def _write_rules(rules: Record, out: Record) -> None:
    out.crowd = rules.players - 2
    out.heads_up = rules.players == 2
    out.takes_all = rules.pile_draw == ALL
    out.takes_deep = rules.pile_draw == DEEP
    out.penalty = min(rules.pile_penalty, _LARGEST_STAKE)
    out.bonus = min(rules.going_out_bonus, _LARGEST_STAKE)
    out.closing = rules.closing_discard
    out.needs_meld = rules.layoff_needs_meld
    out.swaps = rules.joker_swap
    out.face_values = rules.face_values
    out.two_decks = rules.decks - 1
    out.deck_jokers = rules.jokers
    out.wrap = rules.wrap
    out.runs_only = not rules.sets


@kernel
def write_state(table: Record, hand: Cards, plans: Plans, estimates: Record, out: Record) -> None:
    _write_own(table, hand, plans, estimates, out)
    _write_next(table, plans, estimates, out)
    _write_others(table, estimates, out)
    _write_table(table, estimates, out)
    _write_race(table, plans.own, estimates, out)
    _write_rules(table.rules, out)
