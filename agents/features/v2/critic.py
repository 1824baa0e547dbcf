"""What the critic alone sees beyond version 1: how the match stands with the true hands."""

import numpy as np

from rummy500.agents.features.columns import write_scaled
from rummy500.agents.features.v1.critic import HIDDEN_SIZE as OLD_HIDDEN
from rummy500.agents.features.v1.encode import encode_hidden as encode_old_hidden
from rummy500.agents.features.v1.estimates import seat_plan
from rummy500.agents.features.v1.race import race_chance, win_chance
from rummy500.agents.features.v2.columns import TRUTH_COLUMNS
from rummy500.agents.features.v2.standing import chance_with, write_totals
from rummy500.env.compiling.intrinsics import scratch
from rummy500.env.compiling.jit import entry, kernel
from rummy500.env.engine.cards import load, points_of
from rummy500.env.engine.state import MAX_SEATS, Array, Record, as_int
from rummy500.env.observations.write import seat_after

HIDDEN_SIZE = OLD_HIDDEN + TRUTH_COLUMNS.size
_TRUTH = TRUTH_COLUMNS.raw
_TRUTH_FACTORS = TRUTH_COLUMNS.factors
_SURE = 1.0  # Points of doubt about the totals.
_SOON = 15.0
_LATER = 50.0


@kernel
def _write_truth(game: Record, out: Record) -> None:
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


@entry
def _add_truth(games: Array, rows: Array, out: Array) -> None:
    truth = scratch(1, _TRUTH)[0]
    for i in range(len(rows)):
        _write_truth(games[rows[i]], truth)
        write_scaled(truth.values[:], _TRUTH_FACTORS, out[i][OLD_HIDDEN:])


def encode_hidden(games: Array, rows: Array, out: Array) -> None:
    encode_old_hidden(games, rows, out)
    _add_truth(games, rows, out)
