"""Advice on the rest of the person's turn. The advisers see only the person's view."""

from typing import Any, NamedTuple

from rummy500.agents.trained.advice import Advice
from rummy500.agents.trained.alternatives import alternatives
from rummy500.env import Game, View
from rummy500.env.errors import one_of
from rummy500.env.intents.search import Move
from rummy500.play.match.judging import CLOSE_ERRORS, advised_turn, turn_cost
from rummy500.play.match.opponents import JUDGE, Opponents
from rummy500.play.match.reasons import reasons
from rummy500.play.match.scenes import Json
from rummy500.play.match.turns import Turn, ends_turn

ADVISERS = (JUDGE, "svaer")
LINES = 5
_DIGITS = 3  # Chances are shown to a tenth of a percent, and the marks must agree with what is shown.


class _Line(NamedTuple):
    turn: Turn
    chance: float
    error: float  # Of its distance from the best line.


def tip(game: Game, adviser: str, opponents: Opponents) -> Json:
    """The best `turns` as the champion values them, best first. The adviser's own is at the place `advised`.

    Each later turn has the `reasons` that speak for the first against it. It is `close` if it is within `margin` of
    the first. That margin is the same for all, so that a turn is never close when a better one is not.
    """
    view = game.view()
    adviser = one_of("adviser", adviser, ADVISERS)
    judge = opponents.agent(JUDGE)
    advice = judge.advise(view)
    lines = [_line(view, advice, way.actions[0]) for way in alternatives(view, advice)]
    own = lines[0] if adviser == JUDGE else _line_of(_turn_of(opponents.agent(adviser), view), lines, judge, advice)
    others = [line for line in lines if line.turn.ending != own.turn.ending][: LINES - 1]
    shown = sorted([own, *others], key=lambda line: (line is not lines[0], -line.chance))
    margin = round(CLOSE_ERRORS * min((line.error for line in shown[1:]), default=0), _DIGITS)
    turns = [_described(line, shown[0], margin) for line in shown]
    return {"adviser": adviser, "turns": turns, "advised": shown.index(own), "margin": margin}


def _line(view: View, advice: Advice, first: int) -> _Line:
    return _Line(Turn(view, advised_turn(advice, first)), advice.values[first], advice.errors[first])


def _turn_of(agent: Any, view: View) -> Turn:
    game = view.sample(0)
    moves = []
    while True:
        before = game.clone()
        moves.append(Move(agent.act(before.view())))
        game.apply(*moves[-1])
        if ends_turn(before, moves[-1].action, game):
            return Turn(view, moves)


def _line_of(turn: Turn, lines: list[_Line], judge: Any, advice: Advice) -> _Line:
    """The champion's line that ends in the same way, or else a new one."""
    for line in lines:
        if line.turn.ending == turn.ending:
            return line
    cost = turn_cost(judge, turn, advice)
    return _Line(turn, max(advice.win_chance - cost.loss, 0), cost.error)


def _described(line: _Line, best: _Line, margin: float) -> Json:
    told = line.turn.describe() | {"chance": round(line.chance, _DIGITS)}
    if line is best:
        return told | {"close": False, "reasons": []}
    behind = round(round(best.chance, _DIGITS) - told["chance"], _DIGITS)
    return told | {"close": behind <= margin, "reasons": reasons(best.turn, line.turn)}
