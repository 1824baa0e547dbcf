"""Looks ahead from one decision: deals the hidden cards by the belief, and rolls out each move on the same deals."""

import numpy as np

from rummy500.agents.decisions import Decisions, move_log
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.rollouts import roll_out
from rummy500.env.engine.cards import load
from rummy500.env.engine.jit import entry
from rummy500.env.engine.sampling import sample_game
from rummy500.env.engine.state import GAME, Array

_DOUBT = 0.02  # No card is quite sure to be in a hand, or out of it.
_ROLLOUTS_AT_ONCE = 512  # Their games then stay in the processor's cache.


@entry
def _sample_games(views: Array, odds: Array, streams: Array, out: Array) -> None:
    view = views[0]
    for i in range(len(out)):
        sample_game(view.table, load(view.hand), view.seat, odds, streams[0], out[i])


def believed_games(networks: Networks, views: Array, stream: Array, count: int) -> Array:
    """Whole games that fit one view, each as likely as the belief holds it to be."""
    chances = networks.hidden_chances(views).astype(np.float64)
    odds = (chances + _DOUBT / 10) / (1 + _DOUBT - chances)
    games = np.zeros(count, GAME)
    _sample_games(views, odds.astype(np.float32), stream, games)
    return games


class LookAhead:
    """The rollouts for one decision. `work` adds up what they have cost."""

    def __init__(self, networks: Networks, decision: Decisions) -> None:
        self._networks = networks
        self._decision = decision
        self.work = 0

    def chances(self, actions: Array, deals: int, stream: Array) -> Array:
        """deals × actions: the mover's chance of winning the match."""
        at_once = max(_ROLLOUTS_AT_ONCE // len(actions), 1)
        sizes = [min(at_once, deals - done) for done in range(0, deals, at_once)]
        return np.concatenate([self._on_new_deals(actions, size, stream) for size in sizes])

    def _on_new_deals(self, actions: Array, deals: int, stream: Array) -> Array:
        decision = self._decision
        games = believed_games(self._networks, decision.records, stream, deals)
        rows = np.repeat(np.arange(deals, dtype=np.int64), len(actions))
        log = move_log(decision).take(np.zeros_like(rows))
        outcomes = roll_out(self._networks, decision.rules, games, rows, log, np.tile(actions, deals))
        self.work += outcomes.work
        return outcomes.chance.reshape(deals, len(actions))
