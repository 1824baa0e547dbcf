"""The compiled calls behind `BatchEnv`."""

import numpy as np

from rummy500.env.compiling.intrinsics import lowest, prefetch
from rummy500.env.compiling.jit import entry, kernel
from rummy500.env.engine.actions import ACTION_COUNT, ACTIONS, NO_ACTION
from rummy500.env.engine.episodes import DEALT, MOVED, TERMINATED, TRUNCATED, advance, restart
from rummy500.env.engine.legal import is_listed, list_legal, mover_hand
from rummy500.env.engine.sampling import fill_view
from rummy500.env.engine.state import CARDS, MELD, Array, Record, as_int, record
from rummy500.env.engine.streams import below
from rummy500.env.games.history import move_code
from rummy500.env.observations.write import write_mask, write_observation
from rummy500.env.observations.write_compact import pack_observation

ALL_LEGAL = -1
_BUSY_BYTES = 320  # The start of a table, as far as its second seat.
_TWO_HANDS_BYTES = 2 * CARDS.itemsize
_FIRST_MELDS_BYTES = 5 * MELD.itemsize
_GAMES_AHEAD = 3
_CARD = record(card=np.int8)  # Only a record can be prefetched.
_USUAL_LIST = 16


@entry
def accept_legal(legal: Array, starts: Array, counts: Array, actions: Array, accepted: Array) -> int:
    """Copy the actions as far as they are legal. Returns the first game whose action is not, or ALL_LEGAL."""
    for i in range(len(actions)):
        listed = legal[starts[i] :]
        count = as_int(counts[i])
        if not (_is_among_first(listed, count, actions[i]) or is_listed(listed, count, actions[i])):
            return i
        accepted[i] = actions[i]
    return ALL_LEGAL


@kernel
def _is_among_first(listed: Array, count: int, action: int) -> bool:
    """A loop of fixed length has no branch for the processor to guess wrong, and few lists are longer."""
    matches = 0
    for place in range(_USUAL_LIST):
        matches |= int(listed[place] == action) << place
    return matches != 0 and lowest(matches) < count


@kernel
def _prefetch_table(game: Record) -> None:
    """The caller's work pushes the records out of the cache between steps."""
    prefetch(game.table, _BUSY_BYTES)
    prefetch(game.hands[0], _TWO_HANDS_BYTES)


@kernel
def _prefetch_move(game: Record, action: int) -> None:
    """What a move may touch beyond that. The table says where, so it must have arrived."""
    table = game.table
    prefetch(ACTIONS[action], 1)
    prefetch(game.stock.view(_CARD)[table.stock_size - 1], 1)
    prefetch(table.pile.view(_CARD)[table.pile_size - 1], 1)
    prefetch(table.melds[0], _FIRST_MELDS_BYTES)


@kernel
def _play_on(game: Record, action: int, episode: int, reward: int, rewards: Array) -> int:
    """`advance`, and start again if the episode ends. NO_ACTION stands for the deal of a reset."""
    for seat in range(len(rewards)):
        rewards[seat] = 0
    outcome = DEALT if action == NO_ACTION else advance(game, action, episode, reward, rewards)
    if outcome >= TERMINATED:
        restart(game)
    return outcome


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
    packed: Array,
    observations: Array,
    masks: Array,
    players: Array,
    rewards: Array,
    done: Array,
    truncated: Array,
    start: int,
    stop: int,
) -> int:
    """Play each game's action, and observe the game while it is still in the cache. Count the legal actions.

    Either `packed` or `observations` has no rows. The legal actions lie end to end, in this stretch's room.
    """
    listed = start * ACTION_COUNT
    for i in range(start, stop):
        ahead = min(i + _GAMES_AHEAD, stop - 1)
        _prefetch_table(games[min(ahead + _GAMES_AHEAD, stop - 1)])
        _prefetch_move(games[ahead], as_int(actions[ahead]))

        game = games[i]
        action = as_int(actions[i])
        moves[i] = move_code(as_int(game.table.player), action)
        outcome = _play_on(game, action, episode, reward, rewards[i])
        move_counts[i] = move_counts[i] + 1 if outcome == MOVED else 0
        done[i] = outcome >= TERMINATED
        truncated[i] = outcome == TRUNCATED
        players[i] = game.table.player

        hand = mover_hand(game)
        count = list_legal(game.table, hand, legal[listed:])
        if len(packed):
            pack_observation(game.table, hand, packed[i])
        else:
            write_observation(game.table, hand, as_int(game.table.player), observations[i])
            write_mask(legal[listed:], count, masks[i])
        legal_starts[i] = listed
        legal_counts[i] = count
        listed += count
    return listed - start * ACTION_COUNT


@entry
def publish_legal(legal: Array, starts: Array, counts: Array, out: Array, offsets: Array) -> None:
    """Copy the legal actions, without the gaps between the threads' stretches."""
    total = 0
    copied = 0
    offsets[0] = 0
    for i in range(len(counts)):
        total += counts[i]
        offsets[i + 1] = total
        end = starts[i] + counts[i]
        if i + 1 == len(counts) or starts[i + 1] != end:
            for place in range(copied, total):
                out[np.uint64(place)] = legal[np.uint64(place + end - total)]
            copied = total


@entry
def pick_random(legal: Array, starts: Array, counts: Array, streams: Array, out: Array) -> None:
    for i in range(len(out)):
        out[i] = legal[starts[i] + below(streams[i], as_int(counts[i]))]


@entry
def take_mover_views(games: Array, rows: Array, views: Array) -> None:
    for i in range(len(rows)):
        fill_view(games[rows[i]], as_int(games[rows[i]].table.player), views[i])
