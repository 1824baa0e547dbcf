"""Looking back on a recorded match: every position, each seat's luck and play, and the moves that cost most."""

from collections.abc import Iterator
from typing import Any

from rummy500.env import Game, MatchRecord, View
from rummy500.env.games.game import table_after
from rummy500.env.intents.search import Move
from rummy500.env.rules import all_fields
from rummy500.eval.review import MoveReview, judged_moves, move_reviews, seat_reviews
from rummy500.play.errors import TableError
from rummy500.play.match import scenes
from rummy500.play.match.opponents import shown_label
from rummy500.play.match.reasons import reasons
from rummy500.play.match.scenes import PERSON, Json

MAX_MOVES = 20_000
MISTAKES = 5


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


class Review:
    """Each seat's luck and play, and the first seat's chance of winning at each of its moves, with its worst ones."""

    def __init__(self, record: MatchRecord) -> None:
        self._record = record
        self._length = sum(1 for _ in _moves(record))

    def reports(self, judge: Any) -> Iterator[Json]:
        """How far the review has come after each move judged, and last its findings."""
        chances: list[Json] = []
        faults: dict[int, Json] = {}  # By the move's number.
        judged: list[MoveReview] = []
        steps = zip(_moves(self._record), move_reviews(self._record, judge), strict=True)
        for number, ((before, move, after), review) in enumerate(steps):
            judged.append(review)
            if review.seat == PERSON:
                chances.append(_moment(number, len(before.round_scores) + 1, review.advice.win_chance))
                if review.is_mistake:
                    faults[number] = chances[-1] | _mistake(before.view(), move, review)
            if after.winner is not None:
                chances.append(_moment(number + 1, len(after.round_scores), after.winner == PERSON))
            yield {"task": "review", "done": len(judged), "total": self._length}
        mistakes = [faults[number] for number in judged_moves(judged) if number in faults]
        mistakes.sort(key=lambda mistake: -mistake["cost"])
        seats = [seat._asdict() for seat in seat_reviews(self._record, judged)]
        yield {"chances": chances, "mistakes": mistakes[:MISTAKES], "seats": seats}


def _moment(moves_made: int, round_number: int, chance: float) -> Json:
    return {"move": moves_made, "round": round_number, "chance": float(chance)}


def _mistake(view: View, move: Move, review: MoveReview) -> Json:
    better = review.advice.action
    return {
        "cost": review.loss,
        "played": scenes.describe_move(view, move),
        "better": scenes.describe_move(view, Move(better)),
        "reasons": reasons(view, move.action, better),
    }
