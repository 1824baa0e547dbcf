"""How the match would stand if the round ended in one way or another. A gain is a change in the chance of winning."""

import math

import numpy as np

from rummy500.agents.features.estimates import race_chance, seat_plan, win_chance
from rummy500.env.compiling.intrinsics import scratch
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.cards import Cards, load, points_of, size_of
from rummy500.env.engine.state import MAX_SEATS, Array, Record, as_int
from rummy500.env.observations.write import seat_after

_HAND_DOUBT = 10.0  # Points by which a guess at the hidden hands may be off.
_ROUND_DOUBT = 50.0  # The same, for the rest of a round.
_STEP = 25.0  # Points.
_LARGEST_GAP = 1000.0
_LAST_DISCARD = 5  # Points that a seat which goes out does not lay.
_SURE = 1.0  # Points of doubt about the totals.
_SOON = 15.0
_LATER = 50.0


@kernel
def write_totals(table: Record, held: Array, out: Array) -> None:
    """Each seat's total, if the round ended with so many points in its hand."""
    for index in range(table.rules.players):
        seat = table.seats[index]
        out[index] = seat.score + seat.laid - seat.penalty - held[index]


@kernel
def chance_with(table: Record, totals: Array, seat: int, points: float, doubt: float) -> float:
    """The mover's chance, if that seat's total were so many points higher."""
    total = totals[seat]
    totals[seat] = total + points
    chance = race_chance(table.rules, totals, as_int(table.player), doubt)
    totals[seat] = total
    return chance


@kernel
def _ends_match(rules: Record, totals: Array) -> float:
    best = totals[0]
    for seat in range(rules.players):
        best = max(best, totals[seat])
    return 1 / (1 + math.exp(min((rules.target - best) / _HAND_DOUBT, 30.0)))


@kernel
def write_going_out(table: Record, laid: int, before: float, estimates: Record, out: Record) -> None:
    """If the mover laid so many points more, and was rid of the rest. `before` is its chance before the round."""
    rules = table.rules
    mover = as_int(table.player)
    totals = scratch(MAX_SEATS, np.float64)
    write_totals(table, estimates.hand_points[:], totals)
    totals[mover] += estimates.hand_points[mover] + laid + rules.going_out_bonus
    out.gain_if_out = race_chance(rules, totals, mover, _HAND_DOUBT) - before
    out.out_ends_match = _ends_match(rules, totals)


@kernel
def write_endings(table: Record, hand: Cards, laid: int, before: float, estimates: Record, out: Record) -> None:
    """If the round ended after the mover has laid so many points more, and while it holds this hand."""
    rules = table.rules
    mover = as_int(table.player)
    totals = scratch(MAX_SEATS, np.float64)
    write_totals(table, estimates.hand_points[:], totals)
    totals[mover] += estimates.hand_points[mover] - points_of(rules, hand) + laid
    bonus = float(rules.going_out_bonus * (size_of(hand) == 0))
    out.chance_if_ended = chance_with(table, totals, mover, bonus, _HAND_DOUBT)
    out.gain_if_ended = out.chance_if_ended - before
    swing = max(2 * estimates.hand_points[estimates.next_seat] - _LAST_DISCARD, 0.0) + rules.going_out_bonus
    out.gain_if_caught = chance_with(table, totals, estimates.next_seat, swing, 2 * _HAND_DOUBT) - before


@kernel
def write_standing(table: Record, estimates: Record, out: Record) -> None:
    rules = table.rules
    mover = as_int(table.player)
    totals = scratch(MAX_SEATS, np.float64)
    write_totals(table, estimates.hand_points[:], totals)
    now = race_chance(rules, totals, mover, _ROUND_DOUBT)
    out.own_stake = chance_with(table, totals, mover, _STEP, _ROUND_DOUBT) - now
    out.next_stake = now - chance_with(table, totals, estimates.next_seat, _STEP, _ROUND_DOUBT)
    rival = -np.inf
    for seat in range(rules.players):
        if seat != mover:
            rival = max(rival, table.seats[seat].score)
    out.own_start_gap = min(rules.target - table.seats[mover].score, _LARGEST_GAP)
    out.rival_start_gap = min(rules.target - rival, _LARGEST_GAP)
    out.next_gap = min(rules.target - totals[estimates.next_seat], _LARGEST_GAP)
    out.begins_next = (table.round + 1) % rules.players == mover


@kernel
def write_truth(game: Record, out: Record) -> None:
    """For the critic alone: how the match stands with the true hands."""
    table = game.table
    rules = table.rules
    mover = as_int(table.player)
    following = seat_after(table, mover, 1)
    held = scratch(MAX_SEATS, np.float64)
    planned = scratch(MAX_SEATS, np.float64)  # What laying its plan would add to a seat's total.
    left = scratch(MAX_SEATS, np.float64)
    totals = scratch(MAX_SEATS, np.float64)
    for seat in range(rules.players):
        hand = load(game.hands[seat])
        plan = seat_plan(table, seat, hand)
        held[seat] = points_of(rules, hand)
        left[seat] = points_of(rules, plan.left)
        planned[seat] = plan.points + held[seat] - left[seat]
    write_totals(table, held, totals)
    before = win_chance(table, mover)
    out.ended = race_chance(rules, totals, mover, _SURE) - before
    out.mover_out = chance_with(table, totals, mover, planned[mover] + left[mover], _SURE) - before
    totals[mover] += planned[mover]
    out.next_out = chance_with(table, totals, following, planned[following] + left[following], _SOON) - before
    for seat in range(rules.players):
        totals[seat] += planned[seat] * (seat != mover)
    out.all_laid = race_chance(rules, totals, mover, _SOON) - before
    for seat in range(rules.players):
        totals[seat] += left[seat]
    out.played_on = race_chance(rules, totals, mover, _LATER) - before
