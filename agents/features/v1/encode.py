"""Puts a decision's features together."""

from rummy500.agents.features.v1.estimates import quick_plan, write_estimates
from rummy500.agents.features.v1.moves import write_move
from rummy500.agents.features.v1.state import write_state
from rummy500.agents.hands.planner import offer_for
from rummy500.agents.nets.mlp import Mlp
from rummy500.env.engine.cards import Cards
from rummy500.env.engine.jit import kernel
from rummy500.env.engine.state import Array, Record, as_int

FEATURE_VERSION = 1  # Stored with weights. Any change to a feature's value needs a new one.


@kernel
def encode(
    belief: Mlp, table: Record, hand: Cards, actions: Array, estimates: Record, state: Record, moves: Array
) -> None:
    """Write the mover's estimates, its state features, and a record of `moves` for each of `actions`."""
    offer = offer_for(table, as_int(table.player))
    now = quick_plan(table.rules, hand, offer)
    write_estimates(belief, table, hand, estimates)
    write_state(table, hand, now, estimates, state)
    for i in range(len(actions)):
        write_move(table, hand, now, offer, as_int(actions[i]), estimates, state, moves[i])
