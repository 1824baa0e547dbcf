"""Tries several moves in a copy of the true game, so that the luck of the deal cancels between them."""

from rummy500.agents.heuristics import baseline_action
from rummy500.agents.lookahead import Networks, Worth, ends_rollout, judge
from rummy500.agents.policy import policy_action
from rummy500.agents.race import CHANCE_SCALE, CHANCE_VALUE, MARGIN_SCALE, MARGIN_VALUE
from rummy500.env.engine.jit import entry, kernel
from rummy500.env.engine.legal import mover_hand
from rummy500.env.engine.machine import copy_record, scratch
from rummy500.env.engine.state import GAME, Array, Record
from rummy500.env.engine.streams import STREAM


@kernel
def _roll_out(nets: Networks, game: Record, action: int, scripted: bool, habits: Record, stream: Record) -> Worth:
    table, seat = game.table, game.table.player + 0
    while not ends_rollout(game, seat, action):
        if scripted and table.player != seat:
            action = baseline_action(table, mover_hand(game), habits, stream)
        else:
            action = policy_action(nets.policy, nets.belief, table, mover_hand(game))
    return judge(nets, game, seat)


@entry
def try_moves(
    nets: Networks,
    games: Array,
    rows: Array,
    actions: Array,
    scripted: Array,
    habits: Array,
    streams: Array,
    out: Array,
) -> None:
    """out[i]: the worth of actions[i] in game rows[i], on the critic's scales.

    In a `scripted` game the other seats are baselines with that game's `habits`. In the rest they play the policy.
    """
    game, stream = scratch(1, GAME)[0], scratch(1, STREAM)[0]
    for i in range(len(rows)):
        row = rows[i]
        copy_record(game, games[row])
        copy_record(stream, streams[row])
        worth = _roll_out(nets, game, actions[i] + 0, scripted[row], habits[row], stream)
        out[i, MARGIN_VALUE], out[i, CHANCE_VALUE] = worth.margin * MARGIN_SCALE, worth.chance * CHANCE_SCALE
