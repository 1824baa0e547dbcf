"""The compiled part of an evaluation: playing moves, and counting what happens in each match."""

import numpy as np

from rummy500.agents.baselines.heuristics import baseline_action
from rummy500.env.engine.actions import (
    ACTION_COUNT,
    ACTIONS,
    DRAW_STOCK,
    DRAW_TOP,
    is_discard,
    is_draw,
    is_swap,
    spent,
)
from rummy500.env.engine.cards import board_of
from rummy500.env.engine.episodes import round_margin
from rummy500.env.engine.intrinsics import scratch
from rummy500.env.engine.jit import entry, kernel
from rummy500.env.engine.legal import is_listed, list_legal, mover_hand
from rummy500.env.engine.melds import OLDEST
from rummy500.env.engine.moves import play
from rummy500.env.engine.rounds import deal
from rummy500.env.engine.state import MATCH_OVER, NOBODY, Array, Record, as_int, record

AGENT, OPPONENT, FINISHED = range(3)  # The two sides, and whose move it is in a match that is over.
ALL_PLAYED = -1
_MOVES_A_CALL = 50_000  # So that Python soon gets to see a Ctrl-C.

SIDE = record(
    wins=np.int32,
    turns=np.int32,
    top_draws=np.int32,
    pile_draws=np.int32,
    swaps=np.int32,
    closes=np.int32,
    discards=np.int32,  # Those that another turn followed.
    feeds=np.int32,
)
TALLY = record(
    sides=(SIDE, 2),
    margin=np.float64,  # The agent's, summed over the rounds.
    offered=np.int64,  # As a board: the latest discard, until it is passed over or laid.
    rounds=np.int32,
    seat=np.int32,  # The agent's.
)


@kernel
def _side_of(tally: Record, seat: int) -> int:
    return AGENT if seat == tally.seat else OPPONENT


@kernel
def _count_move(table: Record, tally: Record, action: int) -> None:
    side = tally.sides[_side_of(tally, as_int(table.player))]
    if is_draw(action):
        side.turns += 1
        side.top_draws += action == DRAW_TOP
        side.pile_draws += action > DRAW_TOP
        if action == DRAW_STOCK:
            tally.offered = 0
    elif is_discard(action):
        side.discards += 1
        tally.offered = 1 << ACTIONS[action].card
    else:
        side.swaps += is_swap(action)
        if tally.offered & board_of(spent(action)):
            previous = (table.player + table.rules.players - 1) % table.rules.players
            tally.sides[_side_of(tally, previous)].feeds += 1
            tally.offered = 0


@kernel
def _move(game: Record, tally: Record, action: int) -> None:
    table = game.table
    seat = as_int(table.player)
    _count_move(table, tally, action)
    if not play(game, action, OLDEST):
        return
    side = tally.sides[_side_of(tally, seat)]
    side.closes += table.seats[seat].hand_size == 0
    side.discards -= is_discard(action)
    tally.rounds += 1
    tally.margin += round_margin(table, as_int(tally.seat))
    tally.offered = 0
    if table.phase != MATCH_OVER:
        deal(game)
    elif table.winner != NOBODY:
        tally.sides[_side_of(tally, as_int(table.winner))].wins = 1


@kernel
def _side_to_move(table: Record, tally: Record) -> int:
    return FINISHED if table.phase == MATCH_OVER else _side_of(tally, as_int(table.player))


@entry
def play_baselines(games: Array, tallies: Array, streams: Array, habits: Array, inline: Array, due: Array) -> bool:
    """Make the moves of the `inline` sides, and set `due` to the side that is then to move. True if all is over."""
    moves = 0
    finished = 0
    for i in range(len(games)):
        game = games[i]
        tally = tallies[i]
        side = _side_to_move(game.table, tally)
        while side != FINISHED and inline[side] and moves < _MOVES_A_CALL:
            stream = streams[i, game.table.player]
            _move(game, tally, baseline_action(game.table, mover_hand(game), habits[side], stream))
            side = _side_to_move(game.table, tally)
            moves = moves + 1
        due[i] = side
        finished += side == FINISHED
    return finished == len(games)


@entry
def play_chosen(games: Array, tallies: Array, rows: Array, actions: Array) -> int:
    """Play actions[i] in match rows[i]. Returns the i of the first that is illegal, or ALL_PLAYED."""
    legal = scratch(ACTION_COUNT, np.int16)
    for i in range(len(rows)):
        game = games[rows[i]]
        if not is_listed(legal, list_legal(game.table, mover_hand(game), legal), actions[i]):
            return i
        _move(game, tallies[rows[i]], actions[i])
    return ALL_PLAYED
