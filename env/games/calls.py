"""The compiled calls behind `Game`, `View` and the AEC environment. Each takes an array of one record."""

import numpy as np

from rummy500.env.compiling.intrinsics import copy_record, scratch
from rummy500.env.compiling.jit import entry, kernel
from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.cards import load
from rummy500.env.engine.episodes import write_rewards
from rummy500.env.engine.legal import is_listed, list_legal, mover_hand
from rummy500.env.engine.melds import OLDEST, accepts, credit, refresh_wants
from rummy500.env.engine.moves import play
from rummy500.env.engine.rounds import deal, start_match
from rummy500.env.engine.sampling import EVEN_ODDS, fill_view, sample_game
from rummy500.env.engine.state import Array, Record
from rummy500.env.engine.streams import STREAM, derive
from rummy500.env.observations.write import write_mask, write_observation

REFUSED = -1
ROUND_ENDED = -2  # From `try_move`, in place of the next player.
_SAMPLING_BRANCH = 1 << 32  # Keeps a sample apart from the deals of the same seed.


@entry
def start_games(games: Array, seeds: Array) -> None:
    for i in range(len(games)):
        start_match(games[i], seeds[i])


@entry
def deal_next(games: Array) -> None:
    deal(games[0])


@entry
def try_move(games: Array, action: int, meld: int) -> int:
    """Play the move if it is legal, and return the next player. `meld` is OLDEST or a meld's index."""
    game = games[0]
    actions = scratch(ACTION_COUNT, np.int16)
    table = game.table
    if not is_listed(actions, list_legal(table, mover_hand(game), actions), action):
        return REFUSED
    if meld != OLDEST and not (0 <= meld < table.meld_count and accepts(table.rules, table.melds[meld], action)):
        return REFUSED
    return ROUND_ENDED if play(game, action, meld) else table.player


@entry
def copy_game(source: Array, index: int, target: Array) -> None:
    copy_record(target[0], source[index])


@entry
def take_view(games: Array, index: int, seat: int, views: Array) -> None:
    fill_view(games[index], seat, views[0])


@kernel
def _list_for_seat(view: Record, out: Array) -> int:
    return list_legal(view.table, load(view.hand), out) if view.seat == view.table.player else 0


@entry
def view_legal(views: Array, out: Array) -> int:
    return _list_for_seat(views[0], out)


@entry
def view_observe(views: Array, observation: Array, mask: Array) -> None:
    view = views[0]
    actions = scratch(ACTION_COUNT, np.int16)
    write_observation(view.table, load(view.hand), view.seat, observation)
    write_mask(actions, _list_for_seat(view, actions), mask)


@entry
def game_observe(games: Array, seat: int, observation: Array, mask: Array) -> None:
    table = games[0].table
    hand = load(games[0].hands[seat])
    actions = scratch(ACTION_COUNT, np.int16)
    write_observation(table, hand, seat, observation)
    write_mask(actions, list_legal(table, hand, actions) if seat == table.player else 0, mask)


@entry
def view_sample(views: Array, seed: np.uint64, games: Array) -> None:
    view = views[0]
    stream = scratch(1, STREAM)[0]
    stream.state = derive(seed, _SAMPLING_BRANCH)
    sample_game(view.table, load(view.hand), view.seat, EVEN_ODDS, stream, games[0])


@entry
def view_takers(views: Array, action: int) -> int:
    """A bit for each meld that would take this lay-off or swap."""
    table = views[0].table
    takers = 0
    for index in range(table.meld_count):
        takers |= accepts(table.rules, table.melds[index], action) << index
    return takers


@entry
def tally_melds(games: Array) -> None:
    """Work out the points and wants of melds that were put on the table directly."""
    table = games[0].table
    for index in range(table.meld_count):
        credit(table, table.melds[index], 1)
    refresh_wants(table)


@entry
def round_rewards(games: Array, episode: int, reward: int, out: Array) -> None:
    write_rewards(games[0].table, episode, reward, out)
