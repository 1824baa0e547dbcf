"""Numbers that describe the mover's situation, the same for all of its moves."""

import math

import numpy as np

from rummy500.agents.features.columns import vector_record
from rummy500.agents.features.v1.estimates import mass, seat_plan
from rummy500.agents.features.v1.race import race_chance, win_chance
from rummy500.agents.hands.outs import outs
from rummy500.agents.hands.planner import Plan
from rummy500.env.engine.cards import FULL_BOARD, JOKER, Cards, load, plus, points_of, size_of
from rummy500.env.engine.intrinsics import popcount, scratch
from rummy500.env.engine.jit import kernel
from rummy500.env.engine.state import ALL, DEEP, DRAW, MAX_CARDS, MAX_SEATS, Record, as_int

POINTS = 50.0
SOME_CARDS = 8.0  # Units that keep most features near 1.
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
def _write_own(table: Record, hand: Cards, plan: Plan, estimates: Record, out: Record) -> None:
    rules = table.rules
    seat = table.seats[table.player]
    out.drawing = table.phase == DRAW
    out.owes = table.owes
    out.opened = seat.opened
    out.first_turn = seat.first_turn
    out.hand_size = seat.hand_size / SOME_CARDS
    out.hand_points = points_of(rules, hand) / POINTS
    out.jokers = hand.jokers
    out.exposed = size_of(load(seat.known)) / SOME_CARDS
    out.laid = seat.laid / (2 * POINTS)
    out.plan_points = plan.points / POINTS
    out.plan_left = size_of(plan.left) / SOME_CARDS
    out.plan_left_points = points_of(rules, plan.left) / POINTS
    with_pile = seat_plan(table, as_int(table.player), plus(hand, load(table.pile_cards)))
    out.pile_plan_points = (with_pile.points - plan.points) / POINTS
    out.pile_plan_left = size_of(with_pile.left) / SOME_CARDS
    out.stock_outs_mass = mass(estimates.in_stock[:], outs(rules, plan.left.once)) / 3


@kernel
def _write_next(table: Record, estimates: Record, out: Record) -> None:
    seat = table.seats[estimates.next_seat]
    known = load(seat.known)
    pile = load(table.pile_cards)
    out.next_size = seat.hand_size / SOME_CARDS
    out.next_few = 2 / (seat.hand_size + 1)
    out.next_opened = seat.opened
    out.next_first_turn = seat.first_turn
    out.next_known = size_of(known) / SOME_CARDS
    out.next_points = estimates.hand_points[estimates.next_seat] / POINTS
    out.next_jokers = max(estimates.next_holds[JOKER], known.jokers)
    out.next_plan_points = seat_plan(table, estimates.next_seat, known).points / POINTS
    out.next_pile_plan_points = seat_plan(table, estimates.next_seat, plus(known, pile)).points / POINTS
    out.next_pile_outs = mass(estimates.next_holds[:], outs(table.rules, known.once | pile.once))
    out.next_discards = popcount(seat.discarded) / SOME_CARDS
    out.next_left_pile = popcount(seat.passed) / SOME_CARDS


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
            cards = cards + seat.hand_size
            opened = opened + seat.opened
            laid = laid + seat.laid
            points = points + estimates.hand_points[index]
    out.fewest_cards = 2 / (fewest + 1)
    out.mean_cards = cards / others / SOME_CARDS
    out.others_opened = opened / others
    out.others_laid = laid / others / (2 * POINTS)
    out.others_points = points / others / POINTS


@kernel
def _write_table(table: Record, estimates: Record, out: Record) -> None:
    rules = table.rules
    pile = load(table.pile_cards)
    wants = table.wants
    out.pile_size = table.pile_size / SOME_CARDS
    out.pile_points = points_of(rules, pile) / POINTS
    out.pile_jokers = pile.jokers
    out.stock = table.stock_size / 30
    out.stock_low = 2 / (table.stock_size + 2)
    out.last_stock = table.stock_outs == rules.reshuffles
    out.idle = table.idle_turns / rules.stall_turns
    out.unseen_jokers = estimates.unseen.jokers / 2
    out.table_jokers = table.melded.jokers / 2
    out.open_ends = popcount((wants.low | wants.high | wants.sets) & FULL_BOARD) / SOME_CARDS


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
    out.own_gap = min(own_gap / _RACE_POINTS, 4.0)
    out.rival_gap = min(rival_gap / _RACE_POINTS, 4.0)
    out.own_near = _nearness(own_gap - held - plan.points)
    out.rival_near = _nearness(rival_gap - 2 * POINTS)
    out.chance = win_chance(table, seat)
    out.chance_if_over = race_chance(rules, scores, seat, _HAND_DOUBT)
    scores[seat] += plan.points + held - points_of(rules, plan.left)
    out.chance_if_laid = race_chance(rules, scores, seat, _HAND_DOUBT)
    scores[seat] += points_of(rules, plan.left)
    out.chance_if_out = race_chance(rules, scores, seat, _HAND_DOUBT)


@kernel
def _write_rules(rules: Record, out: Record) -> None:
    out.crowd = (rules.players - 2) / 3
    out.heads_up = rules.players == 2
    out.takes_all = rules.pile_draw == ALL
    out.takes_deep = rules.pile_draw == DEEP
    out.penalty = min(rules.pile_penalty / POINTS, 3.0)
    out.bonus = min(rules.going_out_bonus / POINTS, 3.0)
    out.closing = rules.closing_discard
    out.needs_meld = rules.layoff_needs_meld
    out.swaps = rules.joker_swap
    out.face_values = rules.face_values
    out.two_decks = rules.decks - 1
    out.deck_jokers = rules.jokers / 3
    out.wrap = rules.wrap
    out.runs_only = not rules.sets


@kernel
def write_state(table: Record, hand: Cards, plan: Plan, estimates: Record, out: Record) -> None:
    """`plan` is what the mover could lay at once."""
    _write_own(table, hand, plan, estimates, out)
    _write_next(table, estimates, out)
    _write_others(table, estimates, out)
    _write_table(table, estimates, out)
    _write_race(table, plan, estimates, out)
    _write_rules(table.rules, out)
