"""The compiled part of the arena: it plays each game on until somebody in Python has to decide."""

from typing import NamedTuple

import numpy as np

from rummy500.agents.baselines.heuristics import HABITS, baseline_action
from rummy500.env.compiling.intrinsics import scratch
from rummy500.env.compiling.jit import entry, kernel
from rummy500.env.engine.actions import NO_ACTION, is_discard
from rummy500.env.engine.episodes import MOVED, TERMINATED, advance, round_margin
from rummy500.env.engine.legal import is_listed, list_legal, mover_hand
from rummy500.env.engine.rounds import deal, start_match
from rummy500.env.engine.state import MATCH_OVER, MAX_SEATS, ROUND_OVER, Array, as_int, record
from rummy500.env.games.history import log_move
from rummy500.eval.arena.counts import count_move

ENDED, PAUSED = -1, -2  # In `due`, in place of the agent that is to move.
_MOVES_A_CALL = 50_000  # So that Python soon gets to see a Ctrl-C.

AGENT = record(
    habits=HABITS,
    inline=np.bool_,  # It is a baseline with these habits, and plays without leaving compiled code.
    skips_forced=np.bool_,
)
SEAT = record(
    agent=np.int64,
    reward=np.float64,  # Summed until the caller takes it.
    margin=np.float64,  # Summed over the rounds.
    new_round=np.bool_,  # Until the seat is first asked in the round.
    new_match=np.bool_,
)
STATUS = record(
    outcome=np.int64,  # Of the latest move, as `advance` gives it.
    offered=np.int64,  # For `count_move`.
    legal_count=np.int64,
    moves=np.int64,  # Played in all.
)


class Games(NamedTuple):
    """Arrays with a row a game."""

    records: Array
    status: Array
    seats: Array
    counts: Array
    streams: Array  # A random stream for each seat, or one for them all.
    legal: Array  # The legal actions of the seat that is to be asked.
    due: Array


@kernel
def _begin_round(games: Games, lengths: Array, row: int) -> None:
    lengths[row] = 0
    games.status[row].offered = 0
    for seat in range(games.seats.shape[1]):
        games.seats[row, seat].new_round = True


@kernel
def _finish_round(games: Games, row: int, rewards: Array) -> None:
    for seat in range(games.seats.shape[1]):
        games.seats[row, seat].reward += rewards[seat]
        games.seats[row, seat].margin += round_margin(games.records[row].table, seat)


@kernel
def _move(games: Games, moves: Array, lengths: Array, row: int, action: int, episode: int, reward: int) -> None:
    game = games.records[row]
    status = games.status[row]
    mover = as_int(game.table.player)
    rewards = scratch(MAX_SEATS, np.float32)
    status.offered = count_move(game.table, games.counts[row], status.offered, action)
    status.moves += 1
    log_move(moves, lengths, row, mover, action)
    status.outcome = advance(game, action, episode, reward, rewards)
    if status.outcome != MOVED:
        games.counts[row, mover].discards -= is_discard(action)
        _finish_round(games, row, rewards)
        if status.outcome < TERMINATED:
            _begin_round(games, lengths, row)


@kernel
def _unasked_action(games: Games, agents: Array, row: int) -> int:
    """A baseline's move or a forced one. NO_ACTION if the mover is due to be asked, and its moves are listed."""
    game = games.records[row]
    mover = as_int(game.table.player)
    agent = agents[games.seats[row, mover].agent]
    if agent.inline:
        stream = games.streams[row, min(mover, games.streams.shape[1] - 1)]
        return baseline_action(game.table, mover_hand(game), agent.habits, stream)
    count = list_legal(game.table, mover_hand(game), games.legal[row])
    if count == 1 and agent.skips_forced:
        return as_int(games.legal[row, 0])
    games.status[row].legal_count = count
    games.due[row] = games.seats[row, mover].agent
    return NO_ACTION


@entry
def play_on(
    games: Games, moves: Array, lengths: Array, agents: Array, episode: int, reward: int, rows: Array, actions: Array
) -> bool:
    """Play each row's legal action or NO_ACTION, and all that follows unasked. False if a game is left PAUSED."""
    played = 0
    settled = True
    for i in range(len(rows)):
        row = rows[i]
        action = actions[i]
        games.due[row] = PAUSED
        while games.due[row] == PAUSED:
            if action != NO_ACTION:
                _move(games, moves, lengths, row, action, episode, reward)
                played += 1
            if games.status[row].outcome >= TERMINATED:
                games.due[row] = ENDED
            elif played < _MOVES_A_CALL and lengths[row] < moves.shape[1]:
                action = _unasked_action(games, agents, row)
            else:
                settled = False
                break
    return settled


@entry
def mark_legal(games: Games, rows: Array, actions: Array, out: Array) -> None:
    for i in range(len(rows)):
        out[i] = is_listed(games.legal[rows[i]], games.status[rows[i]].legal_count, actions[i])


@entry
def pack_legal(games: Games, rows: Array, offsets: Array, out: Array) -> None:
    for i in range(len(rows)):
        for place in range(offsets[i + 1] - offsets[i]):
            out[offsets[i] + place] = games.legal[rows[i], place]


@entry
def mark_asked(games: Games, rows: Array, new_round: Array, new_match: Array) -> None:
    """Say whether each mover is new to its round and its match. From now on it is not."""
    for i in range(len(rows)):
        seat = games.seats[rows[i], games.records[rows[i]].table.player]
        new_round[i] = seat.new_round
        new_match[i] = seat.new_match
        seat.new_round = seat.new_match = False


@entry
def deal_on(games: Games, lengths: Array, rows: Array, seeds: Array, new_matches: bool) -> None:
    """Start an episode in each row: the match's next round, or a new match from the row's seed."""
    for i in range(len(rows)):
        row = rows[i]
        game = games.records[row]
        if new_matches or game.table.phase == MATCH_OVER:
            start_match(game, seeds[i])
            for seat in range(games.seats.shape[1]):
                games.seats[row, seat].new_match = True
        elif game.table.phase == ROUND_OVER:
            deal(game)
        _begin_round(games, lengths, row)
        games.status[row].outcome = MOVED
        games.due[row] = PAUSED
