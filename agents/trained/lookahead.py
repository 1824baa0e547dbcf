"""Looks ahead from a view: deals the hidden cards by the belief, lets the policy play on, and asks the critic."""

from typing import NamedTuple

import numpy as np

from rummy500.agents.features.v1.belief import infer_hand
from rummy500.agents.features.v1.critic import HIDDEN_SIZE, write_hidden
from rummy500.agents.features.v1.encode import encode
from rummy500.agents.features.v1.estimates import ESTIMATES
from rummy500.agents.features.v1.moves import MOVE
from rummy500.agents.features.v1.race import CHANCE_SCALE, CHANCE_VALUE, MARGIN_SCALE, MARGIN_VALUE, win_chance
from rummy500.agents.features.v1.state import STATE, STATE_SIZE
from rummy500.agents.nets.mlp import MAX_WIDTH, Mlp, add_rows, output, run_hidden, start_sums
from rummy500.agents.trained.policy import policy_action, score_moves
from rummy500.env.engine.cards import BOARD_BITS, Cards, load
from rummy500.env.engine.episodes import round_margin
from rummy500.env.engine.intrinsics import copy_record, scratch
from rummy500.env.engine.jit import entry, kernel
from rummy500.env.engine.legal import mover_hand
from rummy500.env.engine.melds import OLDEST
from rummy500.env.engine.moves import play
from rummy500.env.engine.sampling import sample_game, unseen_cards
from rummy500.env.engine.state import DRAW, GAME, Array, Record, as_int

_CERTAIN = 0.02  # No card is quite sure to be in a hand, or out of it.


class Networks(NamedTuple):
    policy: Mlp
    belief: Mlp
    critic: Mlp


class Worth(NamedTuple):
    """What a position is worth to a seat."""

    margin: float  # Of the round, in points.
    chance: float  # Of winning the match.


@kernel
def _ask_critic(nets: Networks, game: Record) -> Worth:
    estimates = scratch(1, ESTIMATES)[0]
    state = scratch(1, STATE)[0]
    no_actions = scratch(1, np.int16)[:0]
    hidden = scratch(HIDDEN_SIZE, np.float32)
    sums = scratch(MAX_WIDTH, np.float32)
    encode(nets.belief, game.table, mover_hand(game), no_actions, estimates, state, scratch(1, MOVE))
    write_hidden(game, load(estimates.unseen), hidden)
    start_sums(nets.critic, state.values[:], sums)
    add_rows(nets.critic.first, STATE_SIZE, hidden, HIDDEN_SIZE, sums)
    run_hidden(nets.critic, sums)
    margin = output(nets.critic, sums, MARGIN_VALUE)
    gained = output(nets.critic, sums, CHANCE_VALUE)
    return Worth(margin / MARGIN_SCALE, state.chance + gained / CHANCE_SCALE)


@kernel
def ends_rollout(game: Record, seat: int, action: int) -> bool:
    """Play a move of the seat's rollout. True if that ends the round, or brings the seat's next draw."""
    return play(game, action, OLDEST) or (game.table.player == seat and game.table.phase == DRAW)


@kernel
def judge(nets: Networks, game: Record, seat: int) -> Worth:
    """The worth of the position in which the seat's rollout has ended."""
    if game.table.phase == DRAW:
        return _ask_critic(nets, game)
    return Worth(round_margin(game.table, seat), win_chance(game.table, seat))


@kernel
def _roll_out(nets: Networks, game: Record, action: int) -> float:
    """The mover's chance after this action."""
    seat = as_int(game.table.player)
    while not ends_rollout(game, seat, action):
        action = policy_action(nets.policy, nets.belief, game.table, mover_hand(game))
    return judge(nets, game, seat).chance


@kernel
def _write_odds(belief: Mlp, table: Record, hand: Cards, odds: Array) -> None:
    unseen = unseen_cards(table, hand, as_int(table.player))
    for other in range(table.rules.players):
        if other != table.player:
            infer_hand(belief, table, hand, unseen, other, odds[other])
            for card in range(BOARD_BITS):
                odds[other, card] = (odds[other, card] + _CERTAIN / 10) / (1 + _CERTAIN - odds[other, card])


@entry
def look_ahead(
    nets: Networks, views: Array, actions: Array, streams: Array, odds: Array, scores: Array, chances: Array
) -> None:
    """Fill `scores` with the policy's, and chances[deal, action] with rollouts. All actions get the same deals."""
    table = views[0].table
    hand = load(views[0].hand)
    dealt = scratch(1, GAME)[0]
    game = scratch(1, GAME)[0]
    score_moves(nets.policy, nets.belief, table, hand, actions, scores)
    _write_odds(nets.belief, table, hand, odds)
    for deal in range(len(chances)):
        sample_game(table, hand, as_int(table.player), odds, streams[0], dealt)
        for i in range(len(actions)):
            copy_record(game, dealt)
            chances[deal, i] = _roll_out(nets, game, as_int(actions[i]))
