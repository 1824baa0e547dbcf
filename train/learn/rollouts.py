"""Tries several moves in a copy of the true game, so that the luck of the deal cancels between them."""

from rummy500.agents.baselines.heuristics import baseline_action
from rummy500.agents.features.v1.race import CHANCE_SCALE, CHANCE_VALUE, MARGIN_SCALE, MARGIN_VALUE
from rummy500.agents.trained.lookahead import Networks, Worth, ends_rollout, judge
from rummy500.agents.trained.policy import policy_action
from rummy500.env.engine.intrinsics import copy_record, scratch
from rummy500.env.engine.jit import entry, kernel
from rummy500.env.engine.legal import mover_hand
from rummy500.env.engine.state import GAME, Array, Record, as_int
from rummy500.env.engine.streams import STREAM


@kernel
def _roll_out(nets: Networks, game: Record, action: int, scripted: bool, habits: Record, stream: Record) -> Worth:
    table = game.table
    seat = as_int(table.player)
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
    game = scratch(1, GAME)[0]
    stream = scratch(1, STREAM)[0]
    for i in range(len(rows)):
        row = rows[i]
        copy_record(game, games[row])
        copy_record(stream, streams[row])
        worth = _roll_out(nets, game, as_int(actions[i]), scripted[row], habits[row], stream)
        out[i, MARGIN_VALUE] = worth.margin * MARGIN_SCALE
        out[i, CHANCE_VALUE] = worth.chance * CHANCE_SCALE
