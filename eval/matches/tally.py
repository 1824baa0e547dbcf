"""What a match came to, for each of its two sides."""

import numpy as np

from rummy500.env.engine.state import NOBODY, Array, record
from rummy500.eval.arena.counts import COUNTS
from rummy500.eval.arena.stepping import Games

AGENT, OPPONENT = range(2)

_COUNTED = COUNTS.names or ()
SIDE = record(wins=np.int32, **dict.fromkeys(_COUNTED, np.int32))
TALLY = record(
    sides=(SIDE, 2),
    margin=np.float64,  # The agent's, summed over the rounds.
    rounds=np.int32,
)


def tallies_of(games: Games, agent_seats: Array) -> Array:
    """For finished matches. All the seats but the agent's count as the opponent."""
    rows = np.arange(len(agent_seats))
    winners = games.records["table"]["winner"]
    tallies = np.zeros(len(rows), TALLY)
    sides = tallies["sides"]
    sides["wins"][:, AGENT] = winners == agent_seats
    sides["wins"][:, OPPONENT] = (winners != agent_seats) & (winners != NOBODY)
    for name in _COUNTED:
        own = games.counts[name][rows, agent_seats]
        sides[name][:, AGENT] = own
        sides[name][:, OPPONENT] = games.counts[name].sum(axis=1) - own
    tallies["margin"] = games.seats["margin"][rows, agent_seats]
    tallies["rounds"] = games.records["table"]["round"]
    return tallies
