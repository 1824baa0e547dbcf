"""The compiled calls behind `BatchEnv`. Each works on the games from `start` to `stop`."""

import numpy as np

from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.jit import entry, kernel
from rummy500.env.engine.legal import is_listed, list_legal, mover_hand
from rummy500.env.engine.melds import OLDEST
from rummy500.env.engine.moves import play
from rummy500.env.engine.observe import write_mask, write_observation
from rummy500.env.engine.payoff import episode_is_over, is_truncated, write_rewards
from rummy500.env.engine.rounds import NEXT_EPISODE_BRANCH, deal, start_match
from rummy500.env.engine.sampling import fill_view
from rummy500.env.engine.state import Array, Record, record
from rummy500.env.engine.streams import below, derive

# Private to the batch, so that a user who writes to the mask cannot get an illegal move played.
LEGAL = record(count=np.int16, actions=(np.int16, ACTION_COUNT))
ALL_LEGAL = -1


@kernel
def restart(game: Record) -> None:
    """Start a new episode, with a seed that follows from the last one's."""
    start_match(game, derive(game.seed, NEXT_EPISODE_BRANCH))


@kernel
def refresh_legal(game: Record, legal: Record) -> None:
    legal.count = list_legal(game.table, mover_hand(game), legal.actions[:])


@entry
def first_illegal(legal: Array, actions: Array) -> int:
    for i in range(len(actions)):
        if not is_listed(legal[i].actions[:], legal[i].count + 0, actions[i]):
            return i
    return ALL_LEGAL


@entry
def step_games(
    games: Array,
    actions: Array,
    episode: int,
    reward: int,
    rewards: Array,
    done: Array,
    truncated: Array,
    start: int,
    stop: int,
) -> None:
    for i in range(start, stop):
        game = games[i]
        done[i] = truncated[i] = False
        if not play(game, actions[i], OLDEST):
            for seat in range(rewards.shape[1]):
                rewards[i, seat] = 0
            continue
        write_rewards(game.table, episode, reward, rewards[i])
        done[i], truncated[i] = episode_is_over(game.table, episode), is_truncated(game.table, episode)
        if done[i]:
            restart(game)
        else:
            deal(game)


@entry
def observe_games(
    games: Array, legal: Array, observations: Array, masks: Array, players: Array, start: int, stop: int
) -> None:
    for i in range(start, stop):
        game = games[i]
        players[i] = game.table.player
        refresh_legal(game, legal[i])
        write_observation(game.table, mover_hand(game), game.table.player + 0, observations[i])
        write_mask(legal[i].actions[:], legal[i].count + 0, masks[i])


@entry
def pick_random(legal: Array, streams: Array, out: Array) -> None:
    for i in range(len(out)):
        out[i] = legal[i].actions[below(streams[i], legal[i].count + 0)]


@entry
def take_mover_views(games: Array, rows: Array, views: Array) -> None:
    for i in range(len(rows)):
        fill_view(games[rows[i]], games[rows[i]].table.player + 0, views[i])
