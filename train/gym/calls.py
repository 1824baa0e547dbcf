"""The compiled calls behind the Gymnasium environments."""

import numpy as np

from rummy500.env.compiling.jit import entry
from rummy500.env.engine.actions import DRAW_STOCK
from rummy500.env.engine.cards import load
from rummy500.env.engine.rounds import NEXT_EPISODE_BRANCH
from rummy500.env.engine.state import Array, as_int, record
from rummy500.env.engine.streams import below, derive
from rummy500.env.observations.write import write_mask, write_observation
from rummy500.eval.arena.stepping import ENDED, Games

ANY_SEAT = -1
SEAT_TO_MOVE = -2
_STREAM_BRANCH = 1 << 34

EPISODE = record(seed=np.uint64, seat=np.int64)  # The next episode's seed, and the learner's seat.


@entry
def draw_seating(
    records: Array, episodes: Array, rows: Array, seat: int, opponents: int, agents: Array, streams: Array
) -> None:
    """Use up each row's seed: it decides the learner's seat, the opponents' luck and the next seed.

    Fills `agents` and `streams` with a row for each of `rows`, as `Arena.seat` takes them.
    """
    players = agents.shape[1]
    for i in range(len(rows)):
        episode = episodes[rows[i]]
        stream = streams[i, 0]
        stream.state = derive(episode.seed, _STREAM_BRANCH)
        episode.seed = derive(episode.seed, NEXT_EPISODE_BRANCH)
        if seat == ANY_SEAT:
            episode.seat = below(stream, players)
        elif seat == SEAT_TO_MOVE:
            episode.seat = as_int(records[rows[i]].table.player)
        else:
            episode.seat = seat
        for other in range(players):
            agents[i, other] = min((other - episode.seat) % players, opponents)


@entry
def observe_learners(games: Games, episodes: Array, rows: Array, observations: Array, masks: Array) -> None:
    for i in range(len(rows)):
        row = rows[i]
        game = games.records[row]
        seat = episodes[row].seat
        write_observation(game.table, load(game.hands[seat]), seat, observations[i])
        if games.due[row] == ENDED:
            write_mask(games.legal[row], 0, masks[i])
            masks[i, DRAW_STOCK] = 1  # An empty mask would give a masked softmax NaNs.
        else:
            write_mask(games.legal[row], games.status[row].legal_count, masks[i])
