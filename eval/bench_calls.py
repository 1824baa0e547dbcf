"""The benchmark's one compiled call."""

from rummy500.agents.heuristics import baseline_action
from rummy500.env.engine.batched import restart
from rummy500.env.engine.jit import entry
from rummy500.env.engine.legal import mover_hand
from rummy500.env.engine.moves import advance
from rummy500.env.engine.state import MATCH_OVER, Array


@entry
def play_on(games: Array, habits: Array, streams: Array, steps: int) -> None:
    """One baseline plays every seat of one game, match after match."""
    game = games[0]
    for _ in range(steps):
        advance(game, baseline_action(game.table, mover_hand(game), habits[0], streams[0]))
        if game.table.phase == MATCH_OVER:
            restart(game)
