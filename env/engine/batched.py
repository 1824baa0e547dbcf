"""The compiled calls behind `BatchEnv`."""

import numpy as np

from rummy500.env.engine.actions import ACTION_COUNT, NO_ACTION
from rummy500.env.engine.compact import pack_observation
from rummy500.env.engine.episodes import MOVED, TERMINATED, TRUNCATED, advance, restart
from rummy500.env.engine.intrinsics import prefetch
from rummy500.env.engine.jit import entry, kernel
from rummy500.env.engine.legal import list_legal, mover_hand
from rummy500.env.engine.observe import write_mask, write_observation
from rummy500.env.engine.sampling import fill_view
from rummy500.env.engine.state import CARDS, Array, Record, as_int
from rummy500.env.engine.streams import below
from rummy500.env.history import log_move

ALL_LEGAL = -1
_BUSY_BYTES = 320  # The start of a table, as far as its second seat.
_TWO_HANDS_BYTES = 2 * CARDS.itemsize
_GAMES_AHEAD = 4


@entry
def first_illegal(legal: Array, starts: Array, counts: Array, actions: Array) -> int:
    for i in range(len(actions)):
        found = False
        for place in range(starts[i], starts[i] + counts[i]):
            found |= legal[np.uint64(place)] == actions[i]
        if not found:
            return i
    return ALL_LEGAL


@kernel
def _prefetch_game(game: Record) -> None:
    """The caller's work pushes the records out of the cache between steps."""
    prefetch(game.table, _BUSY_BYTES)
    prefetch(game.hands[0], _TWO_HANDS_BYTES)


@entry
def step_games(
    games: Array,
    actions: Array,
    episode: int,
    reward: int,
    moves: Array,
    move_counts: Array,
    legal: Array,
    legal_starts: Array,
    legal_counts: Array,
    observations: Array,
    masks: Array,
    packed: Array,
    packed_boards: Array,
    packed_numbers: Array,
    players: Array,
    rewards: Array,
    done: Array,
    truncated: Array,
    start: int,
    stop: int,
) -> tuple[int, int]:
    """Play each game's action, unless it is NO_ACTION, and observe the game while it is still in the cache.

    Either `packed` or `observations` has no rows. The legal actions lie end to end, and this returns where.
    """
    listed = start * ACTION_COUNT
    for i in range(start, stop):
        game = games[i]
        table = game.table
        _prefetch_game(games[min(i + _GAMES_AHEAD, stop - 1)])
        for seat in range(rewards.shape[1]):
            rewards[i, seat] = 0
        outcome = MOVED
        if actions[i] != NO_ACTION:
            log_move(moves, move_counts, i, as_int(table.player), actions[i])
            outcome = advance(game, actions[i], episode, reward, rewards[i])
        if outcome != MOVED:
            move_counts[i] = 0
        if outcome >= TERMINATED:
            restart(game)
        done[i] = outcome >= TERMINATED
        truncated[i] = outcome == TRUNCATED
        players[i] = table.player
        hand = mover_hand(game)
        own_legal = legal[listed:]
        count = list_legal(table, hand, own_legal)
        legal_starts[i] = listed
        legal_counts[i] = count
        listed += count
        if len(packed):
            pack_observation(table, hand, packed[i], packed_boards[i], packed_numbers[i])
        else:
            write_observation(table, hand, as_int(table.player), observations[i])
            write_mask(own_legal, count, masks[i])
    return start * ACTION_COUNT, listed


@entry
def pick_random(legal: Array, starts: Array, counts: Array, streams: Array, out: Array) -> None:
    for i in range(len(out)):
        out[i] = legal[starts[i] + below(streams[i], counts[i])]


@entry
def take_mover_views(games: Array, rows: Array, views: Array) -> None:
    for i in range(len(rows)):
        fill_view(games[rows[i]], as_int(games[rows[i]].table.player), views[i])
