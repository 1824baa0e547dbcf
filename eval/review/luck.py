"""What a deal or a draw gave: the critic's value with those cards, less its mean over all that could have come.

That averages zero whatever the critic's faults, since nobody's choices can depend on the order of the stock.
"""

import numpy as np

from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.weights import CHANCE_SCALE, CHANCE_VALUE, MARGIN_SCALE, MARGIN_VALUE, VALUES
from rummy500.env.engine.actions import DRAW_STOCK
from rummy500.env.engine.melds import OLDEST
from rummy500.env.engine.state import Array
from rummy500.env.environments.batch import mover_views
from rummy500.env.games.calls import deal_next, try_move
from rummy500.env.games.game import Game, game_records

# The critic sees the stock's next cards, so their order is shuffled away: it is the luck of later draws.
_SHUFFLES_A_CARD = 2
_SHUFFLES_A_DEAL = 16
_OTHER_DEALS = 128


def _values(networks: Networks, games: Array) -> Array:
    """For each game's mover: points of margin, and chance of winning, still to come in the round."""
    rows = np.arange(len(games), dtype=np.int64)
    values = networks.values(networks.critic_inputs(networks.state(mover_views(games, rows)), games, rows))
    return values[:, [MARGIN_VALUE, CHANCE_VALUE]] / [MARGIN_SCALE, CHANCE_SCALE]


def _shuffle_stocks(games: Array, size: int, rng: np.random.Generator) -> None:
    games["stock"][:, :size] = rng.permuted(games["stock"][:, :size], axis=1)


def deal_luck(networks: Networks, dealt: Game, rng: np.random.Generator) -> Array:
    """seats × (points, chance): what each has from this round's deal."""
    games = game_records(dealt).repeat(_SHUFFLES_A_DEAL + _OTHER_DEALS)
    _shuffle_stocks(games, dealt.view().stock_size, rng)
    games["seed"] = rng.bit_generator.random_raw(len(games))
    for row in range(_SHUFFLES_A_DEAL, len(games)):
        deal_next(games[row : row + 1])
    luck = np.empty((dealt.rules.players, VALUES))
    for seat in range(dealt.rules.players):
        games["table"]["player"] = seat  # The critic speaks only for the mover.
        values = _values(networks, games)
        luck[seat] = values[:_SHUFFLES_A_DEAL].mean(axis=0) - values[_SHUFFLES_A_DEAL:].mean(axis=0)
    return luck - luck.mean(axis=0)


def draw_luck(networks: Networks, before: Game, rng: np.random.Generator) -> Array:
    """seats × (points, chance): what each has from the mover's draw from the stock. The others share the opposite."""
    players = before.rules.players
    size = before.view().stock_size
    if size < 2:
        return np.zeros((players, VALUES))
    games = game_records(before).repeat(size * _SHUFFLES_A_CARD)
    stock = games["stock"][0, :size].copy()
    tops = np.repeat(np.arange(size), _SHUFFLES_A_CARD)
    games["stock"][np.arange(len(games)), tops] = stock[-1]
    games["stock"][:, size - 1] = stock[tops]
    _shuffle_stocks(games, size - 1, rng)
    for row in range(len(games)):
        try_move(games[row : row + 1], DRAW_STOCK, OLDEST)
    values = _values(networks, games)
    own = values[-_SHUFFLES_A_CARD:].mean(axis=0) - values.mean(axis=0)
    return np.where(np.arange(players)[:, None] == before.current_player, own, -own / (players - 1))
