"""Puts a decision's features together."""

from rummy500.agents.action_features import write_move
from rummy500.agents.mlp import Mlp
from rummy500.agents.outlook import quick_plan, write_outlook
from rummy500.agents.planner import chances_of
from rummy500.agents.state_features import write_state
from rummy500.env.engine.cards import Cards
from rummy500.env.engine.jit import kernel
from rummy500.env.engine.state import Array, Record

FEATURE_VERSION = 1  # Stored with weights. Any change to a feature's value needs a new one.


@kernel
def encode(
    belief: Mlp, table: Record, hand: Cards, actions: Array, outlook: Record, state: Record, moves: Array
) -> None:
    """Write the mover's outlook, its state features, and a record of `moves` for each of `actions`."""
    chances = chances_of(table, table.player + 0)
    now = quick_plan(table.rules, hand, chances)
    write_outlook(belief, table, hand, outlook)
    write_state(table, hand, now, outlook, state)
    for i in range(len(actions)):
        write_move(table, hand, now, chances, actions[i] + 0, outlook, state, moves[i])
