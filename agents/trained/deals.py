"""Deals the hidden cards by the belief."""

import numpy as np

from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.search_params import DEFAULT_PARAMS, SearchParams
from rummy500.env.compiling.jit import entry
from rummy500.env.engine.cards import load
from rummy500.env.engine.sampling import sample_game
from rummy500.env.engine.state import GAME, Array
from rummy500.env.games.arrays import blank_records


@entry
def _sample_games(views: Array, odds: Array, streams: Array, out: Array) -> None:
    view = views[0]
    for i in range(len(out)):
        sample_game(view.table, load(view.hand), view.seat, odds, streams[0], out[i])


class Dealer:
    """Makes whole games that fit one view, each as likely as the belief holds it to be."""

    def __init__(self, networks: Networks, views: Array, stream: Array, params: SearchParams = DEFAULT_PARAMS) -> None:
        doubt = params.belief_doubt
        chances = networks.hidden_chances(views).astype(np.float64)
        self._odds = ((chances + doubt / 10) / (1 + doubt - chances)).astype(np.float32)
        self._views = views
        self._stream = stream

    def deal(self, count: int) -> Array:
        games = blank_records(GAME, count)
        _sample_games(self._views, self._odds, self._stream, games)
        return games
