"""Looking back on a recorded match: every position, and the moves that cost most."""

from collections.abc import Iterator
from typing import Any

from rummy500.env import Game, MatchRecord, Rummy500Error
from rummy500.env.aftermath import table_after
from rummy500.env.intents.search import Move
from rummy500.env.rules import all_fields
from rummy500.play.match import scenes
from rummy500.play.match.scenes import PERSON, Json

MAX_MOVES = 20_000
MISTAKES = 5
SMALLEST_COST = 0.005  # Of the chance of winning. Less than this is noise.


def _moves(record: MatchRecord) -> Iterator[tuple[Game, Move, Game]]:
    for number, (before, action, meld, after) in enumerate(record.steps()):
        if number == MAX_MOVES:
            raise Rummy500Error(f"The table shows records of up to {MAX_MOVES:,} moves. Use rummy500 replay.")
        yield before, Move(action, meld), after


def replay(record: MatchRecord) -> Json:
    """A frame for each deal and each move, with all hands face up. `move` counts the moves made so far."""
    frames: list[Json] = []
    rounds: list[list[int]] = []
    for number, (before, move, after) in enumerate(_moves(record)):
        if not frames or frames[-1]["scene"]["phase"] == "over":
            frames.append({"move": number, "scene": scenes.open_scene(before), "event": None})
        shown = scenes.open_scene(table_after(before, after))
        frames.append({"move": number + 1, "scene": shown, "event": scenes.event(before, move, after)})
        rounds = after.round_scores
    if not frames:
        raise Rummy500Error("This record has no moves to show.")
    return {"rules": all_fields(record.rules), "names": record.names, "rounds": rounds, "frames": frames}


def review(record: MatchRecord, judge: Any) -> Json:
    """The first seat's chance of winning at each of its moves, and its worst ones, judged from its view."""
    chances: list[Json] = []
    mistakes: list[Json] = []
    result = None
    for number, (before, move, after) in enumerate(_moves(record)):
        if before.current_player == PERSON:
            view = before.view()
            advice = judge.advise(view)
            moment = {"move": number, "round": len(before.round_scores) + 1, "chance": float(advice.win_chance)}
            chances.append(moment)
            cost = float(advice.values[advice.action] - advice.values[move.action])
            if cost >= SMALLEST_COST:
                played, better = (scenes.describe_move(view, made) for made in (move, Move(advice.action)))
                mistakes.append(moment | {"cost": cost, "played": played, "better": better})
        if after.winner is not None:
            result = {"move": number + 1, "round": len(after.round_scores), "chance": float(after.winner == PERSON)}
    mistakes.sort(key=lambda mistake: -mistake["cost"])
    return {"chances": [*chances, result] if result else chances, "mistakes": mistakes[:MISTAKES]}
