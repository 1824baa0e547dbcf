"""The benchmark's one compiled call."""

import numpy as np

from rummy500.agents.baselines.heuristics import baseline_action
from rummy500.env.compiling.intrinsics import scratch
from rummy500.env.compiling.jit import entry
from rummy500.env.engine.episodes import MATCH, TERMINATED, WIN, advance, restart
from rummy500.env.engine.legal import mover_hand
from rummy500.env.engine.state import MAX_SEATS, Array


@entry
def play_on(games: Array, habits: Array, streams: Array, steps: int) -> None:
    """One baseline plays every seat of one game, match after match."""
    game = games[0]
    rewards = scratch(MAX_SEATS, np.float32)
    for _ in range(steps):
        action = baseline_action(game.table, mover_hand(game), habits[0], streams[0])
        if advance(game, action, MATCH, WIN, rewards) >= TERMINATED:
            restart(game)
