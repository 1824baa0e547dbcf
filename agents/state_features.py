"""Numbers that describe the mover's situation, the same for all of its moves."""

import math

import numpy as np

from rummy500.agents.outlook import mass, seat_plan
from rummy500.agents.outs import outs
from rummy500.agents.planner import Plan
from rummy500.agents.race import race_chance, win_chance
from rummy500.agents.vectors import vector_record
from rummy500.env.engine.cards import FULL_BOARD, JOKER, Cards, load, plus, points_of, size_of
from rummy500.env.engine.jit import kernel
from rummy500.env.engine.machine import popcount, scratch
from rummy500.env.engine.state import ALL, DEEP, DRAW, MAX_CARDS, MAX_SEATS, Record

POINTS, SOME_CARDS = 50.0, 8.0  # Units that keep most features near 1.
_RACE_POINTS = 250.0
_HAND_DOUBT = 10.0  # Points by which a guess at the hidden hands may be off.
_NEAR_TARGET = 80.0

STATE_NAMES = (
    *("drawing", "owes", "opened", "first_turn", "hand_size", "hand_points", "jokers", "exposed", "laid"),
    *("plan_points", "plan_left", "plan_left_points", "pile_plan_points", "pile_plan_left", "stock_outs_mass"),
    *("next_size", "next_few", "next_opened", "next_first_turn", "next_known", "next_points", "next_jokers"),
    *("next_plan_points", "next_pile_plan_points", "next_pile_outs", "next_discards", "next_left_pile"),
    *("fewest_cards", "mean_cards", "others_opened", "others_laid", "others_points"),
    *("pile_size", "pile_points", "pile_jokers", "stock", "stock_low", "last_stock", "idle", "unseen_jokers"),
    *("table_jokers", "open_ends"),
    *("own_gap", "rival_gap", "chance", "chance_if_over", "chance_if_out", "chance_if_laid", "own_near", "rival_near"),
    *("crowd", "heads_up", "takes_all", "takes_deep", "penalty", "closing", "needs_meld", "swaps", "face_values"),
    *("bonus", "two_decks", "deck_jokers", "wrap", "runs_only"),
)
STATE = vector_record(STATE_NAMES)
STATE_SIZE = len(STATE_NAMES)


@kernel
def _write_own(table: Record, hand: Cards, plan: Plan, outlook: Record, out: Record) -> None:
    rules, seat = table.rules, table.seats[table.player]
    out.drawing, out.owes, out.opened, out.first_turn = table.phase == DRAW, table.owes, seat.opened, seat.first_turn
    out.hand_size, out.hand_points = seat.hand_size / SOME_CARDS, points_of(rules, hand) / POINTS
    out.jokers, out.exposed, out.laid = hand.jokers, size_of(load(seat.known)) / SOME_CARDS, seat.laid / (2 * POINTS)
    out.plan_points, out.plan_left = plan.points / POINTS, size_of(plan.left) / SOME_CARDS
    out.plan_left_points = points_of(rules, plan.left) / POINTS
    with_pile = seat_plan(table, table.player + 0, plus(hand, load(table.pile_cards)))
    out.pile_plan_points = (with_pile.points - plan.points) / POINTS
    out.pile_plan_left = size_of(with_pile.left) / SOME_CARDS
    out.stock_outs_mass = mass(outlook.in_stock[:], outs(rules, plan.left.once)) / 3


@kernel
def _write_next(table: Record, outlook: Record, out: Record) -> None:
    seat = table.seats[outlook.next_seat]
    known, pile = load(seat.known), load(table.pile_cards)
    out.next_size, out.next_few = seat.hand_size / SOME_CARDS, 2 / (seat.hand_size + 1)
    out.next_opened, out.next_first_turn, out.next_known = seat.opened, seat.first_turn, size_of(known) / SOME_CARDS
    out.next_points = outlook.hand_points[outlook.next_seat] / POINTS
    out.next_jokers = max(outlook.next_holds[JOKER], known.jokers)
    out.next_plan_points = seat_plan(table, outlook.next_seat, known).points / POINTS
    out.next_pile_plan_points = seat_plan(table, outlook.next_seat, plus(known, pile)).points / POINTS
    out.next_pile_outs = mass(outlook.next_holds[:], outs(table.rules, known.once | pile.once))
    out.next_discards, out.next_left_pile = popcount(seat.discarded) / SOME_CARDS, popcount(seat.passed) / SOME_CARDS


@kernel
def _write_others(table: Record, outlook: Record, out: Record) -> None:
    others, fewest, cards, opened, laid, points = table.rules.players - 1, MAX_CARDS, 0, 0, 0, 0.0
    for index in range(table.rules.players):
        if index != table.player:
            seat = table.seats[index]
            fewest, cards, opened = min(fewest, seat.hand_size), cards + seat.hand_size, opened + seat.opened
            laid, points = laid + seat.laid, points + outlook.hand_points[index]
    out.fewest_cards, out.mean_cards, out.others_opened = 2 / (fewest + 1), cards / others / SOME_CARDS, opened / others
    out.others_laid, out.others_points = laid / others / (2 * POINTS), points / others / POINTS


@kernel
def _write_table(table: Record, outlook: Record, out: Record) -> None:
    rules, pile, wants = table.rules, load(table.pile_cards), table.wants
    out.pile_size, out.pile_points = table.pile_size / SOME_CARDS, points_of(rules, pile) / POINTS
    out.pile_jokers, out.stock, out.stock_low = pile.jokers, table.stock_size / 30, 2 / (table.stock_size + 2)
    out.last_stock, out.idle = table.stock_outs == rules.reshuffles, table.idle_turns / rules.stall_turns
    out.unseen_jokers, out.table_jokers = outlook.unseen.jokers / 2, table.melded.jokers / 2
    out.open_ends = popcount((wants.low | wants.high | wants.sets) & FULL_BOARD) / SOME_CARDS


@kernel
def _nearness(gap: float) -> float:
    return 1 / (1 + math.exp(min(gap / _NEAR_TARGET, 30.0)))


@kernel
def _write_race(table: Record, plan: Plan, outlook: Record, out: Record) -> None:
    rules, seat, scores, rival = table.rules, table.player + 0, scratch(MAX_SEATS, np.float64), -np.inf
    for index in range(rules.players):
        other = table.seats[index]
        scores[index] = other.score + other.laid - other.penalty - outlook.hand_points[index]
        rival = rival if index == seat else max(rival, scores[index])
    own_gap, rival_gap, held = rules.target - scores[seat], rules.target - rival, outlook.hand_points[seat]
    out.own_gap, out.rival_gap = min(own_gap / _RACE_POINTS, 4.0), min(rival_gap / _RACE_POINTS, 4.0)
    out.own_near, out.rival_near = _nearness(own_gap - held - plan.points), _nearness(rival_gap - 2 * POINTS)
    out.chance, out.chance_if_over = win_chance(table, seat), race_chance(rules, scores, seat, _HAND_DOUBT)
    scores[seat] += plan.points + held - points_of(rules, plan.left)
    out.chance_if_laid = race_chance(rules, scores, seat, _HAND_DOUBT)
    scores[seat] += points_of(rules, plan.left)
    out.chance_if_out = race_chance(rules, scores, seat, _HAND_DOUBT)


@kernel
def _write_rules(rules: Record, out: Record) -> None:
    out.crowd, out.heads_up = (rules.players - 2) / 3, rules.players == 2
    out.takes_all, out.takes_deep = rules.pile_draw == ALL, rules.pile_draw == DEEP
    out.penalty, out.bonus = min(rules.pile_penalty / POINTS, 3.0), min(rules.going_out_bonus / POINTS, 3.0)
    out.closing, out.needs_meld, out.swaps = rules.closing_discard, rules.layoff_needs_meld, rules.joker_swap
    out.face_values, out.two_decks, out.deck_jokers = rules.face_values, rules.decks - 1, rules.jokers / 3
    out.wrap, out.runs_only = rules.wrap, not rules.sets


@kernel
def write_state(table: Record, hand: Cards, plan: Plan, outlook: Record, out: Record) -> None:
    """`plan` is what the mover could lay at once."""
    _write_own(table, hand, plan, outlook, out)
    _write_next(table, outlook, out)
    _write_others(table, outlook, out)
    _write_table(table, outlook, out)
    _write_race(table, plan, outlook, out)
    _write_rules(table.rules, out)
