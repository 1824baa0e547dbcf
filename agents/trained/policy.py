"""The move scorer's choice, in compiled code."""

import numpy as np

from rummy500.agents.features.v1.encode import encode
from rummy500.agents.features.v1.estimates import ESTIMATES
from rummy500.agents.features.v1.moves import MOVE, MOVE_SIZE
from rummy500.agents.features.v1.state import STATE, STATE_SIZE
from rummy500.agents.nets.mlp import MAX_WIDTH, Mlp, add_rows, copy_values, output, run_hidden, start_sums
from rummy500.env.engine.actions import ACTION_COUNT
from rummy500.env.engine.cards import Cards, load
from rummy500.env.engine.intrinsics import scratch
from rummy500.env.engine.jit import entry, kernel
from rummy500.env.engine.legal import list_legal
from rummy500.env.engine.state import Array, Record, as_int


@kernel
def score_moves(policy: Mlp, belief: Mlp, table: Record, hand: Cards, actions: Array, scores: Array) -> None:
    estimates = scratch(1, ESTIMATES)[0]
    state = scratch(1, STATE)[0]
    moves = scratch(ACTION_COUNT, MOVE)
    shared = scratch(MAX_WIDTH, np.float32)
    sums = scratch(MAX_WIDTH, np.float32)
    encode(belief, table, hand, actions, estimates, state, moves)
    start_sums(policy, state.values[:], shared)
    for i in range(len(actions)):
        copy_values(shared, sums, len(policy.first_bias))
        add_rows(policy.first, STATE_SIZE, moves[i].values[:], MOVE_SIZE, sums)
        run_hidden(policy, sums)
        scores[i] = output(policy, sums, 0)


@kernel
def policy_action(policy: Mlp, belief: Mlp, table: Record, hand: Cards) -> int:
    """The legal move with the highest score."""
    legal = scratch(ACTION_COUNT, np.int16)
    scores = scratch(ACTION_COUNT, np.float32)
    count = list_legal(table, hand, legal)
    best = 0
    if count > 1:
        score_moves(policy, belief, table, hand, legal[:count], scores)
    for i in range(1, count):
        best = i if scores[i] > scores[best] else best
    return as_int(legal[best])


@entry
def policy_actions(policy: Mlp, belief: Mlp, views: Array, out: Array) -> None:
    for i in range(len(views)):
        out[i] = policy_action(policy, belief, views[i].table, load(views[i].hand))
