"""What a whole turn costs, how bad that is, and whether a second try was better."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from rummy500.agents.trained.advice import Advice
from rummy500.agents.trained.search_params import DEFAULT_PARAMS
from rummy500.env.intents.search import Move
from rummy500.play.match.reasons import reasons
from rummy500.play.match.scenes import Json
from rummy500.play.match.turns import Turn

CLOSE_ERRORS = 2.0  # Two figures within so many standard errors are too close to call.
GRADES = {"blunder": 0.05, "mistake": 0.02, "inaccuracy": 0.0}  # The least chance of winning that each costs.
HALVING_COST = 0.03  # Errors that cost this much a turn, in an even match, halve the accuracy.


class Cost(NamedTuple):
    """In chance of winning."""

    loss: float = 0.0
    error: float = 0.0

    @property
    def is_clear(self) -> bool:
        return self.loss > CLOSE_ERRORS * self.error


def grade(loss: float) -> str:
    return next(name for name, least in GRADES.items() if loss >= least)


def accuracy(lost: float, chances: Sequence[float]) -> int | None:
    """From 0 to 100, for turns that began at these chances of winning and whose errors cost so much in all.

    Little can be lost in a match that is all but decided, so its turns count for less.
    """
    if not chances:
        return None
    stakes = sum(max(4 * chance * (1 - chance), DEFAULT_PARAMS.least_stake) for chance in chances)
    return math.floor(100 * 0.5 ** (lost / stakes / HALVING_COST))


def advised_turn(advice: Advice, first: int) -> list[Move]:
    return [Move(action) for action in (first, *advice.turns[first])]


def turn_cost(judge: Any, turn: Turn, first_advice: Advice) -> Cost:
    """That of the turn's worst move, as in a review. `first_advice` is the judge's at the turn's start."""
    game = turn.start.sample(0)
    advice = first_advice
    worst = Cost()
    for made, move in enumerate(turn.moves):
        if made:
            advice = judge.advise(game.view())
        worst = max(worst, Cost(advice.win_chance - advice.values[move.action], advice.errors[move.action]))
        if Turn(turn.start, turn.moves[:made] + advised_turn(advice, move.action)).ending == turn.ending:
            break  # The move's value already stands for the rest of this turn.
        game.apply(*move)
    return worst


def verdict(judge: Any, tried: Turn, played: Turn, better: Turn) -> Json:
    """How a second try compares with the turn that was played, and with the better one that the review showed."""
    told = {"tried": tried.describe(), "reasons": []}
    if tried.ending == better.ending:
        return told | {"verdict": "best", "reasons": reasons(tried, played)}
    if tried.ending == played.ending:
        return told | {"verdict": "same", "reasons": reasons(better, tried)}
    advice = judge.advise(tried.start)
    name = _compared(turn_cost(judge, tried, advice), turn_cost(judge, played, advice))
    return told | {"verdict": name, "reasons": reasons(tried, played) if name == "good" else reasons(better, tried)}


def _compared(new: Cost, old: Cost) -> str:
    if not new.is_clear and new.loss <= old.loss:
        return "good"
    if abs(new.loss - old.loss) <= CLOSE_ERRORS * max(new.error, old.error):
        return "no_better"
    return "better" if new.loss < old.loss else "worse"
