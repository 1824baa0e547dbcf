"""Each seat's gain from the cards and its loss by its own decisions, as backgammon programs give them.

The luck of a deal or a draw is the critic's value with those cards, less its mean over all that could have come. That
averages zero whatever the critic's faults, since nobody's choices can depend on the order of the stock.
"""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from rummy500.agents.decisions import decision_of
from rummy500.agents.names import CHAMPION, load_agent
from rummy500.agents.trained.advice import Advice
from rummy500.agents.trained.lookahead import LookAhead
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.scorer import ScorerAgent
from rummy500.agents.trained.weights import CHANCE_SCALE, CHANCE_VALUE, MARGIN_SCALE, MARGIN_VALUE, VALUES
from rummy500.env.engine.actions import DRAW_STOCK, is_draw
from rummy500.env.engine.melds import OLDEST
from rummy500.env.engine.state import Array
from rummy500.env.engine.streams import new_streams
from rummy500.env.environments.batch import mover_views
from rummy500.env.errors import Rummy500Error, shown
from rummy500.env.games.calls import deal_next, try_move
from rummy500.env.games.game import Game, game_records
from rummy500.env.records.match import MatchRecord, Step
from rummy500.eval.arena.seating import AgentLike

_ROLLOUTS = 192
# The critic sees the stock's next cards, so their order is shuffled away: it is the luck of later draws.
_SHUFFLES_A_CARD = 2
_SHUFFLES_A_DEAL = 16
_OTHER_DEALS = 128


class MoveReview(NamedTuple):
    """One move, judged from its mover's view."""

    seat: int
    action: int
    advice: Advice
    luck: Array  # seats × (points, chance): from the card that it drew, and from the deal if it is a round's first.

    @property
    def is_mistake(self) -> bool:
        return not self.advice.is_close(self.action)

    @property
    def loss(self) -> float:
        """In chance of winning."""
        return self.advice.win_chance - self.advice.values[self.action]

    @property
    def loss_points(self) -> float:
        """It is negative where the better move gives up points to win the match."""
        return self.advice.points[self.advice.action] - self.advice.points[self.action]


class SeatReview(NamedTuple):
    """Sums over a match, in chance of winning and in points of margin."""

    name: str
    luck: float
    luck_points: float
    loss: float
    loss_points: float
    decisions: int  # The draws and the plays that offered a choice. A play is all of a turn after its draw.
    mistakes: int  # Those that were not too close to call.


def luck_and_skill(record: MatchRecord, judge: AgentLike = CHAMPION) -> list[SeatReview]:
    """For each seat, what the cards gave it and what its moves cost it, as a trained scorer judges them."""
    if not isinstance(record, MatchRecord):
        raise Rummy500Error(f"Give a MatchRecord, such as MatchRecord.load(path), not {shown(record)}.")
    return seat_reviews(record, list(move_reviews(record, judge)))


def move_reviews(record: MatchRecord, judge: Any = CHAMPION) -> Iterator[MoveReview]:
    """The same record always gets the same review."""
    agent = judge if hasattr(judge, "act") else load_agent(judge)
    if not isinstance(agent, ScorerAgent):
        raise Rummy500Error(f"{shown(judge)} cannot judge a match. Give champion, or a scorer's weights.")
    agent.check_rules(record.rules)
    rng = np.random.default_rng(0)
    for step in record.steps():
        view = step.before.view()
        look_ahead = LookAhead(agent.networks, decision_of(view), new_streams(int(rng.integers(2**63)), 1))
        advice = look_ahead.advice(_ROLLOUTS, look_ahead.favourites(also=[step.action]))
        yield MoveReview(view.seat, step.action, advice, _luck(agent, step, rng))


def judged_moves(moves: list[MoveReview]) -> list[int]:
    """The places of the moves that stand for the decisions: each draw, and the worst move of each turn's play.

    The losses within a play are not added up, since a meld that is forgotten is missed anew at each of its moves.
    """
    judged = []
    for draws, places in itertools.groupby(range(len(moves)), lambda place: is_draw(moves[place].action)):
        choices = [place for place in places if len(moves[place].advice.values) > 1]
        if draws:
            judged += choices
        elif choices:
            judged.append(max(choices, key=lambda place: (moves[place].is_mistake, moves[place].loss)))
    return judged


def seat_reviews(record: MatchRecord, moves: list[MoveReview]) -> list[SeatReview]:
    luck = sum((move.luck for move in moves), np.zeros((record.rules.players, 2)))
    judged = [moves[place] for place in judged_moves(moves)]
    reviews = []
    for seat, name in enumerate(record.names):
        own = [move for move in judged if move.seat == seat]
        points, chance = luck[seat].tolist()
        reviews.append(
            SeatReview(
                name=name,
                luck=chance,
                luck_points=points,
                loss=float(sum(move.loss for move in own)),
                loss_points=float(sum(move.loss_points for move in own)),
                decisions=len(own),
                mistakes=sum(move.is_mistake for move in own),
            )
        )
    return reviews


def _luck(agent: ScorerAgent, step: Step, rng: np.random.Generator) -> Array:
    luck = np.zeros((step.before.rules.players, 2))
    if not step.before.view().history:
        luck += deal_luck(agent.networks, step.before, rng)
    if step.action == DRAW_STOCK:
        luck += draw_luck(agent.networks, step.before, rng)
    return luck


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
