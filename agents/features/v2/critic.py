"""For the critic alone: how the match stands with the true hands."""

import numpy as np

from rummy500.agents.features.estimates import race_chance, seat_plan, win_chance
from rummy500.agents.features.v2.standing import chance_with, write_totals
from rummy500.env.compiling.intrinsics import scratch
from rummy500.env.compiling.jit import kernel
from rummy500.env.engine.cards import load, points_of
from rummy500.env.engine.state import MAX_SEATS, Record, as_int
from rummy500.env.observations.write import seat_after

_SURE = 1.0  # Points of doubt about the totals.
_SOON = 15.0
_LATER = 50.0


@kernel
def write_truth(game: Record, out: Record) -> None:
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
