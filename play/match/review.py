"""Looking back on a recorded match: every position, and the moves that cost most."""

from collections.abc import Iterator
from typing import Any

from rummy500.env import Game, MatchRecord, View
from rummy500.env.aftermath import table_after
from rummy500.env.intents.search import Move
from rummy500.env.rules import all_fields
from rummy500.play.errors import TableError
from rummy500.play.match import scenes
from rummy500.play.match.scenes import PERSON, Json

MAX_MOVES = 20_000
MISTAKES = 5
SMALLEST_COST = 0.005  # Of the chance of winning. Less than this is noise.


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
        "names": record.names,
        "rounds": game.round_scores,
        "frames": frames,
        "finished": game.over,
    }


class Review:
    """The first seat's chance of winning at each of its moves, and its worst ones, judged from its view."""

    def __init__(self, record: MatchRecord) -> None:
        self._record = record
        self._decisions = sum(before.current_player == PERSON for before, _, _ in _moves(record))

    def reports(self, judge: Any) -> Iterator[Json]:
        """How far the review has come after each move judged, and last its findings."""
        chances: list[Json] = []
        mistakes: list[Json] = []
        for number, (before, move, after) in enumerate(_moves(self._record)):
            if before.current_player == PERSON:
                view = before.view()
                advice = judge.advise(view)
                chances.append(_moment(number, len(before.round_scores) + 1, advice.win_chance))
                if mistake := _mistake(view, move, advice):
                    mistakes.append(chances[-1] | mistake)
                yield {"task": "review", "done": len(chances), "total": self._decisions}
            if after.winner is not None:
                chances.append(_moment(number + 1, len(after.round_scores), after.winner == PERSON))
        mistakes.sort(key=lambda mistake: -mistake["cost"])
        yield {"chances": chances, "mistakes": mistakes[:MISTAKES]}


def _moment(moves_made: int, round_number: int, chance: float) -> Json:
    return {"move": moves_made, "round": round_number, "chance": float(chance)}


def _mistake(view: View, move: Move, advice: Any) -> Json | None:
    cost = float(advice.values[advice.action] - advice.values[move.action])
    if cost < SMALLEST_COST:
        return None
    better = scenes.describe_move(view, Move(advice.action))
    return {"cost": cost, "played": scenes.describe_move(view, move), "better": better}
