"""Looks ahead from a view: deals the hidden cards by the belief, lets the policy play on, and asks the critic."""

from typing import NamedTuple

import numpy as np

from rummy500.agents.action_features import MOVE
from rummy500.agents.belief import infer_hand
from rummy500.agents.critic_features import HIDDEN_SIZE, write_hidden
from rummy500.agents.encode import encode
from rummy500.agents.mlp import MAX_WIDTH, Mlp, add_rows, output, run_hidden, start_sums
from rummy500.agents.outlook import OUTLOOK
from rummy500.agents.policy import policy_action, score_moves
from rummy500.agents.race import CHANCE_SCALE, CHANCE_VALUE, win_chance
from rummy500.agents.state_features import STATE, STATE_SIZE
from rummy500.env.engine.cards import BOARD_BITS, Cards, load
from rummy500.env.engine.jit import entry, kernel
from rummy500.env.engine.legal import mover_hand
from rummy500.env.engine.machine import copy_record, scratch
from rummy500.env.engine.melds import OLDEST
from rummy500.env.engine.moves import play
from rummy500.env.engine.sampling import sample_game, unseen_cards
from rummy500.env.engine.state import DRAW, GAME, Array, Record

_CERTAIN = 0.02  # No card is quite sure to be in a hand, or out of it.


class Networks(NamedTuple):
    policy: Mlp
    belief: Mlp
    critic: Mlp


@kernel
def _judge(nets: Networks, game: Record) -> float:
    """The critic's chance that the mover wins the match."""
    outlook, state, no_actions = scratch(1, OUTLOOK)[0], scratch(1, STATE)[0], scratch(1, np.int16)[:0]
    hidden, sums = scratch(HIDDEN_SIZE, np.float32), scratch(MAX_WIDTH, np.float32)
    encode(nets.belief, game.table, mover_hand(game), no_actions, outlook, state, scratch(1, MOVE))
    write_hidden(game, load(outlook.unseen), hidden)
    start_sums(nets.critic, state.values[:], sums)
    add_rows(nets.critic.first, STATE_SIZE, hidden, HIDDEN_SIZE, sums)
    run_hidden(nets.critic, sums)
    return state.chance + output(nets.critic, sums, CHANCE_VALUE) / CHANCE_SCALE


@kernel
def _roll_out(nets: Networks, game: Record, action: int, turns: int) -> float:
    """The mover's chance after this action, judged at its draw `turns` turns on, or at the round's end."""
    table, seat = game.table, game.table.player + 0
    while not play(game, action, OLDEST):
        if table.player == seat and table.phase == DRAW:
            turns -= 1
            if turns == 0:
                return _judge(nets, game)
        action = policy_action(nets.policy, nets.belief, table, mover_hand(game))
    return win_chance(table, seat)


@kernel
def _write_odds(belief: Mlp, table: Record, hand: Cards, odds: Array) -> None:
    unseen = unseen_cards(table, hand, table.player + 0)
    for other in range(table.rules.players):
        if other != table.player:
            infer_hand(belief, table, hand, unseen, other, odds[other])
            for card in range(BOARD_BITS):
                odds[other, card] = (odds[other, card] + _CERTAIN / 10) / (1 + _CERTAIN - odds[other, card])


@entry
def look_ahead(
    nets: Networks, views: Array, actions: Array, turns: int, streams: Array, odds: Array, scores: Array, chances: Array
) -> None:
    """Fill `scores` with the policy's, and chances[deal, action] with rollouts. All actions get the same deals."""
    table, hand = views[0].table, load(views[0].hand)
    dealt, game = scratch(1, GAME)[0], scratch(1, GAME)[0]
    score_moves(nets.policy, nets.belief, table, hand, actions, scores)
    _write_odds(nets.belief, table, hand, odds)
    for deal in range(len(chances)):
        sample_game(table, hand, table.player + 0, odds, streams[0], dealt)
        for i in range(len(actions)):
            copy_record(game, dealt)
            chances[deal, i] = _roll_out(nets, game, actions[i] + 0, turns)
