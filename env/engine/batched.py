"""The compiled calls behind `BatchEnv`."""

import numpy as np

from rummy500.env.engine.actions import ACTION_COUNT, NO_ACTION
from rummy500.env.engine.episodes import MOVED, TERMINATED, TRUNCATED, advance, restart
from rummy500.env.engine.intrinsics import prefetch
from rummy500.env.engine.jit import entry, kernel
from rummy500.env.engine.legal import is_listed, list_legal, mover_hand
from rummy500.env.engine.observe import write_mask, write_observation
from rummy500.env.engine.sampling import fill_view
from rummy500.env.engine.state import CARDS, Array, Record, as_int, record
from rummy500.env.engine.streams import below

# Private to the batch, so that a user who writes to the mask cannot get an illegal move played.
LEGAL = record(count=np.int16, actions=(np.int16, ACTION_COUNT))
ALL_LEGAL = -1
_BUSY_BYTES = 320  # The start of a table, as far as its second seat.
_TWO_HANDS_BYTES = 2 * CARDS.itemsize


@kernel
def refresh_legal(game: Record, legal: Record) -> None:
    legal.count = list_legal(game.table, mover_hand(game), legal.actions[:])


@entry
def first_illegal(legal: Array, actions: Array) -> int:
    for i in range(len(actions)):
        if not is_listed(legal[i].actions[:], as_int(legal[i].count), actions[i]):
            return i
    return ALL_LEGAL


@kernel
def _prefetch_game(game: Record, legal: Record) -> None:
    """The observations push the records out of the cache between steps."""
    prefetch(game.table, _BUSY_BYTES)
    prefetch(game.hands[0], _TWO_HANDS_BYTES)
    prefetch(legal, 1)


@entry
def step_games(
    games: Array,
    legal: Array,
    actions: Array,
    episode: int,
    reward: int,
    observations: Array,
    masks: Array,
    players: Array,
    rewards: Array,
    done: Array,
    truncated: Array,
    start: int,
    stop: int,
) -> None:
    """Play each game's action, unless it is NO_ACTION, and observe the game while it is still in the cache."""
    for i in range(start, stop):
        game = games[i]
        ahead = min(i + 1, stop - 1)
        _prefetch_game(games[ahead], legal[ahead])
        outcome = MOVED if actions[i] == NO_ACTION else advance(game, actions[i], episode, reward, rewards[i])
        if outcome >= TERMINATED:
            done[i] = True
            truncated[i] = outcome == TRUNCATED
            restart(game)
        players[i] = game.table.player
        write_observation(game.table, mover_hand(game), as_int(game.table.player), observations[i])
        refresh_legal(game, legal[i])
        write_mask(legal[i].actions[:], as_int(legal[i].count), masks[i])


@entry
def pick_random(legal: Array, streams: Array, out: Array) -> None:
    for i in range(len(out)):
        out[i] = legal[i].actions[below(streams[i], as_int(legal[i].count))]


@entry
def take_mover_views(games: Array, rows: Array, views: Array) -> None:
    for i in range(len(rows)):
        fill_view(games[rows[i]], as_int(games[rows[i]].table.player), views[i])
