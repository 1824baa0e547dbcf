"""Each seat's gain from the cards and its loss by its own decisions, as backgammon programs give them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from rummy500.agents.decisions import decision_of
from rummy500.agents.names import CHAMPION, load_agent
from rummy500.agents.trained.advice import Advice
from rummy500.agents.trained.lookahead import LookAhead
from rummy500.agents.trained.scorer import ScorerAgent
from rummy500.env.engine.actions import DRAW_STOCK
from rummy500.env.engine.state import Array
from rummy500.env.engine.streams import new_streams
from rummy500.env.errors import Rummy500Error, shown
from rummy500.env.records.match import MatchRecord, Step
from rummy500.eval.arena.seating import AgentLike
from rummy500.eval.review.luck import deal_luck, draw_luck

_ROLLOUTS = 192


class MoveReview(NamedTuple):
    """One move, judged from its mover's view."""

    seat: int
    action: int
    advice: Advice
    luck: Array  # seats × (points, chance): from the card that it drew, and from the deal if it is a round's first.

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
    decisions: int  # Those with a choice.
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


def _luck(agent: ScorerAgent, step: Step, rng: np.random.Generator) -> Array:
    luck = np.zeros((step.before.rules.players, 2))
    if not step.before.view().history:
        luck += deal_luck(agent.networks, step.before, rng)
    if step.action == DRAW_STOCK:
        luck += draw_luck(agent.networks, step.before, rng)
    return luck


def seat_reviews(record: MatchRecord, moves: list[MoveReview]) -> list[SeatReview]:
    luck = sum((move.luck for move in moves), np.zeros((record.rules.players, 2)))
    reviews = []
    for seat, name in enumerate(record.names):
        own = [move for move in moves if move.seat == seat and len(move.advice.values) > 1]
        points, chance = luck[seat].tolist()
        reviews.append(
            SeatReview(
                name=name,
                luck=chance,
                luck_points=points,
                loss=float(sum(move.loss for move in own)),
                loss_points=float(sum(move.loss_points for move in own)),
                decisions=len(own),
                mistakes=sum(not move.advice.is_close(move.action) for move in own),
            )
        )
    return reviews
