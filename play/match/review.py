"""Looking back on a recorded match: every position, each seat's luck and accuracy, and the first seat's errors."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from rummy500.agents.hands.going_out import winning_moves
from rummy500.agents.trained.turns import rest_of_turns
from rummy500.env import Game, MatchRecord, View
from rummy500.env.engine.actions import is_draw
from rummy500.env.games.game import table_after, view_records
from rummy500.env.intents.search import Move
from rummy500.env.rules import all_fields
from rummy500.eval.review import MoveReview, move_reviews, seat_reviews
from rummy500.play.errors import TableError
from rummy500.play.match import scenes
from rummy500.play.match.judging import accuracy, grade
from rummy500.play.match.opponents import shown_label
from rummy500.play.match.reasons import reasons
from rummy500.play.match.scenes import PERSON, Json
from rummy500.play.match.turns import Turn, ends_turn

MAX_MOVES = 20_000


def _moves(record: MatchRecord) -> Iterator[tuple[Game, Move, Game]]:
    for number, (before, action, meld, after) in enumerate(record.steps()):
        if number == MAX_MOVES:
            message = f"The table shows records of up to {MAX_MOVES:,} moves. Use rummy500 replay."
            raise TableError("too_many_moves", message, 400, most=MAX_MOVES)
        yield before, Move(action, meld), after


def replay(record: MatchRecord) -> Json:
    """A frame for each deal and each move, with all hands face up. `move` counts the moves made so far."""
    frames: list[Json] = []
    game = record.start()
    for number, (before, move, after) in enumerate(_moves(record)):
        if not frames or frames[-1]["scene"]["phase"] == "over":
            frames.append({"move": number, "scene": scenes.open_scene(before), "event": None})
        shown = scenes.open_scene(table_after(before, after))
        frames.append({"move": number + 1, "scene": shown, "event": scenes.event(before, move, after)})
        game = after
    if not frames:
        raise TableError("no_moves", "This record has no moves to show.", 400)
    return {
        "rules": all_fields(record.rules),
        "names": [shown_label(name) for name in record.names],
        "rounds": game.round_scores,
        "frames": frames,
        "finished": game.over,
    }


def game_before(record: MatchRecord, moves_made: int) -> Game:
    for number, (before, _, _) in enumerate(_moves(record)):
        if number == moves_made:
            return before
    raise TableError("no_such_move", "The record has no such move.", 404)


class _Judged(NamedTuple):
    number: int  # Of the moves before it in the record.
    round: int
    view: View
    move: Move
    ends_turn: bool
    review: MoveReview

    def moment(self) -> Json:
        return _moment(self.number, self.round, self.review.advice.win_chance)


class _Error(NamedTuple):
    start: _Judged
    cost: float
    played: Turn
    better: Turn

    def describe(self) -> Json:
        return self.start.moment() | {
            "cost": self.cost,
            "grade": grade(self.cost),
            "played": self.played.describe(),
            "better": self.better.describe(),
            "reasons": reasons(self.better, self.played),
        }


class Review:
    """Each seat's luck and accuracy, and the first seat's chance of winning at each of its moves, with its errors."""

    def __init__(self, record: MatchRecord) -> None:
        self._record = record
        self._length = sum(1 for _ in _moves(record))

    def reports(self, judge: Any) -> Iterator[Json]:
        """How far the review has come after each move judged, and last its findings."""
        judged: list[_Judged] = []
        outcome: list[Json] = []
        steps = zip(_moves(self._record), move_reviews(self._record, judge), strict=True)
        for number, ((before, move, after), review) in enumerate(steps):
            round_number = len(before.round_scores) + 1
            last = ends_turn(before, move.action, after)
            judged.append(_Judged(number, round_number, before.view(), move, last, review))
            if after.winner is not None:
                outcome = [_moment(number + 1, round_number, after.winner == PERSON)]
            yield {"task": "review", "done": len(judged), "total": self._length}
        turns = _turns_by_seat(judged, self._record.rules.players)
        errors = [[error for turn in own if (error := _error_in(turn, judge))] for own in turns]
        lucks = [seat.luck_points for seat in seat_reviews(self._record, [each.review for each in judged])]
        yield {
            "chances": [each.moment() for each in judged if each.review.seat == PERSON] + outcome,
            "errors": [error.describe() for error in errors[PERSON]],
            "seats": [_figures(*of_seat) for of_seat in zip(turns, errors, lucks, strict=True)],
        }


def _moment(moves_made: int, round_number: int, chance: float) -> Json:
    return {"move": moves_made, "round": round_number, "chance": float(chance)}


def _turns_by_seat(judged: list[_Judged], players: int) -> list[list[list[_Judged]]]:
    """Each seat's turns that offered a choice. One that a record breaks off is left out, as its end is unknown."""
    turns: list[list[_Judged]] = []
    for each in judged:
        if is_draw(each.move.action):
            turns.append([])
        turns[-1].append(each)
    counted = [turn for turn in turns if turn[-1].ends_turn and any(len(m.review.advice.values) > 1 for m in turn)]
    return [[turn for turn in counted if turn[0].review.seat == seat] for seat in range(players)]


def _figures(turns: list[list[_Judged]], errors: list[_Error], luck: float) -> Json:
    lost = sum(error.cost for error in errors)
    chances = [turn[0].review.advice.win_chance for turn in turns]
    return {"turns": len(turns), "errors": len(errors), "accuracy": accuracy(lost, chances), "luck": luck}


def _error_in(turn: list[_Judged], judge: Any) -> _Error | None:
    """A turn has one error at most, its worst, since a meld that is forgotten is missed anew at each of its moves."""
    mistakes = [each for each in turn if each.review.is_mistake]
    errors = (_error_at(each, turn, judge) for each in sorted(mistakes, key=lambda each: -each.review.loss))
    # Moves in an unusual order are no error if the cards end up as the champion would have left them.
    return next((error for error in errors if error.played.ending != error.better.ending), None)


def _error_at(mistake: _Judged, turn: list[_Judged], judge: Any) -> _Error:
    """If the draw was not at fault, the turn that was played and the better one both begin after it."""
    if mistake is not turn[0]:
        turn = turn[1:]
    elif mistake.ends_turn:
        turn = [mistake]
    start = turn[0]
    played = [each.move for each in turn]
    better = played[: mistake.number - start.number] + _better_moves(mistake, judge)
    return _Error(start, mistake.review.loss, Turn(start.view, played), Turn(start.view, better))


def _better_moves(error: _Judged, judge: Any) -> list[Move]:
    """The advised move and the rest of its turn."""
    action = error.review.advice.action
    win = winning_moves(view_records(error.view), [action]).get(action)
    actions = win.actions if win else [action, *rest_of_turns(judge.networks, error.view, [action])[action]]
    return [Move(each) for each in actions]
