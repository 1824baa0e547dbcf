"""The compiled calls behind the Gymnasium environments."""

import numpy as np

from rummy500.env.engine.actions import ACTION_COUNT, DRAW_STOCK
from rummy500.env.engine.cards import load
from rummy500.env.engine.episodes import episode_is_over, is_truncated, write_rewards
from rummy500.env.engine.intrinsics import scratch
from rummy500.env.engine.jit import entry
from rummy500.env.engine.legal import is_listed, list_legal, mover_hand
from rummy500.env.engine.melds import OLDEST
from rummy500.env.engine.moves import play
from rummy500.env.engine.observe import write_mask, write_observation
from rummy500.env.engine.rounds import NEXT_EPISODE_BRANCH, deal, start_match
from rummy500.env.engine.state import MAX_SEATS, Array, as_int, record
from rummy500.env.engine.streams import below, derive

ANY_SEAT = NOBODY_DUE = -1
LEARNER = 0  # In `due`, which counts seats from the learner's.
_STREAM_BRANCH = 1 << 34

# `seed` is the next episode's, and `reward` what the learner has not been paid yet.
EPISODE = record(seed=np.uint64, seat=np.int64, reward=np.float64, terminated=np.bool_, truncated=np.bool_)


@entry
def start_episodes(games: Array, episodes: Array, streams: Array, due: Array, rows: Array, seat: int) -> None:
    for row in rows:
        game = games[row]
        episode = episodes[row]
        start_match(game, episode.seed)
        streams[row].state = derive(game.seed, _STREAM_BRANCH)
        players = as_int(game.table.rules.players)
        episode.seed = derive(game.seed, NEXT_EPISODE_BRANCH)
        episode.seat = below(streams[row], players) if seat == ANY_SEAT else seat
        episode.reward = 0.0
        episode.terminated = False
        episode.truncated = False
        due[row] = (game.table.player - episode.seat) % players


@entry
def mark_legal(games: Array, rows: Array, actions: Array, out: Array) -> None:
    legal = scratch(ACTION_COUNT, np.int16)
    for i in range(len(rows)):
        game = games[rows[i]]
        out[i] = is_listed(legal, list_legal(game.table, mover_hand(game), legal), actions[i])


@entry
def play_rows(games: Array, episodes: Array, due: Array, rows: Array, actions: Array, kind: int, reward: int) -> None:
    """Play legal actions. A finished episode's cards stay where they lie."""
    rewards = scratch(MAX_SEATS, np.float32)
    for i in range(len(rows)):
        game = games[rows[i]]
        episode = episodes[rows[i]]
        if play(game, actions[i], OLDEST):
            write_rewards(game.table, kind, reward, rewards)
            episode.reward += rewards[episode.seat]
            if episode_is_over(game.table, kind):
                episode.truncated = is_truncated(game.table, kind)
                episode.terminated = not episode.truncated
                due[rows[i]] = NOBODY_DUE
                continue
            deal(game)
        due[rows[i]] = (game.table.player - episode.seat) % game.table.rules.players


@entry
def observe_learners(games: Array, episodes: Array, due: Array, observations: Array, masks: Array) -> None:
    legal = scratch(ACTION_COUNT, np.int16)
    for row in range(len(games)):
        table = games[row].table
        seat = episodes[row].seat
        hand = load(games[row].hands[seat])
        write_observation(table, hand, seat, observations[row])
        legal[0] = DRAW_STOCK  # After the end, since an empty mask would give a masked softmax NaNs.
        write_mask(legal, list_legal(table, hand, legal) if due[row] == LEARNER else 1, masks[row])
