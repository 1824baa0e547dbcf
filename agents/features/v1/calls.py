"""The compiled calls that give features to learners."""

import numpy as np

from rummy500.agents.features.v1.belief import write_clues, write_context
from rummy500.agents.features.v1.critic import write_hidden
from rummy500.agents.features.v1.encode import encode
from rummy500.agents.features.v1.estimates import ESTIMATES
from rummy500.agents.nets.mlp import Mlp
from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.cards import load, minus
from rummy500.env.engine.intrinsics import scratch
from rummy500.env.engine.jit import entry
from rummy500.env.engine.legal import list_legal, mover_hand
from rummy500.env.engine.observe import seat_after
from rummy500.env.engine.sampling import unseen_cards
from rummy500.env.engine.state import Array, as_int


@entry
def list_view_actions(views: Array, offsets: Array, actions: Array) -> None:
    """Pack the movers' legal actions. Only those that fit in `actions` are written."""
    legal = scratch(ACTION_COUNT, np.int16)
    offsets[0] = 0
    for i in range(len(views)):
        count = list_legal(views[i].table, load(views[i].hand), legal)
        offsets[i + 1] = offsets[i] + count
        for k in range(min(count, len(actions) - offsets[i])):
            actions[offsets[i] + k] = legal[k]


@entry
def encode_views(belief: Mlp, views: Array, offsets: Array, actions: Array, states: Array, moves: Array) -> None:
    estimates = scratch(1, ESTIMATES)[0]
    for i in range(len(views)):
        start = offsets[i]
        stop = offsets[i + 1]
        encode(
            belief, views[i].table, load(views[i].hand), actions[start:stop], estimates, states[i], moves[start:stop]
        )


@entry
def encode_hidden(games: Array, rows: Array, out: Array) -> None:
    for i in range(len(rows)):
        game = games[rows[i]]
        write_hidden(game, unseen_cards(game.table, mover_hand(game), as_int(game.table.player)), out[i])


@entry
def belief_examples(games: Array, rows: Array, contexts: Array, clues: Array, cards: Array) -> None:
    """For the next seat's hand: the mover's clues, and in `cards` the unseen cards and those that it truly holds."""
    for i in range(len(rows)):
        game = games[rows[i]]
        table = game.table
        hand = mover_hand(game)
        other = seat_after(table, as_int(table.player), 1)
        unseen = unseen_cards(table, hand, as_int(table.player))
        write_context(table, other, unseen, contexts[i])
        write_clues(table, hand, other, clues[i])
        held = minus(load(game.hands[other]), load(table.seats[other].known))
        cards[i, 0], cards[i, 1], cards[i, 2] = unseen
        cards[i, 3], cards[i, 4], cards[i, 5] = held
