"""A match record told as text."""

import itertools
from collections import Counter
from collections.abc import Iterator

from rummy500.env.engine.actions import DRAW_STOCK, is_draw
from rummy500.env.games.game import table_after
from rummy500.env.records.match import MatchRecord, Step
from rummy500.env.records.text import move_text


def _told(step: Step) -> str:
    """The move, with the card that a draw from the stock gave."""
    text = move_text(step.action, step.meld)
    seat = step.before.current_player
    if step.action != DRAW_STOCK:
        return text
    drawn = Counter(table_after(step.before, step.after).view(seat).hand) - Counter(step.before.view(seat).hand)
    return f"{text} ({' '.join(drawn) or 'empty'})"


def _each_seat(record: MatchRecord, points: list[int]) -> str:
    return ", ".join(f"{name} {score}" for name, score in zip(record.names, points, strict=True))


def _scoring(record: MatchRecord, step: Step) -> list[str]:
    if table_after(step.before, step.after) is step.after:
        return []
    scores = _each_seat(record, step.after.round_scores[-1])
    totals = _each_seat(record, step.after.scores)
    return [f"Round {len(step.after.round_scores)} scores: {scores}. In all: {totals}."]


def story(record: MatchRecord) -> Iterator[str]:
    """A line a turn, led by the number of its first move, between each round's deal and its scores."""
    width = max(map(len, record.names))
    turn = ""
    dealt = True
    for number, step in enumerate(record.steps(), 1):
        if dealt:
            yield f"{step.before}\n"
        if is_draw(step.action):
            yield from filter(None, [turn])
            turn = f"{number:5}  {record.names[step.before.current_player]:{width}}  {_told(step)}"
        else:
            turn += f", {_told(step)}"
        scoring = _scoring(record, step)
        if dealt := bool(scoring):
            yield from (turn, *scoring, "")
            turn = ""
    yield from filter(None, [turn])


class Viewer:
    """Shows a record's match after any of its moves."""

    def __init__(self, record: MatchRecord) -> None:
        self.record = record
        self.moves = 0
        self._end = record.start()
        for step in record.steps():
            self.moves += 1
            self._end = step.after
        self._steps = record.steps()
        self._taken = 0

    def heading(self) -> str:
        return f"{self.record.rules}; " + "; ".join(f"seat {i}: {name}" for i, name in enumerate(self.record.names))

    def outcome(self) -> str:
        end = self._end
        names = self.record.names
        state = "cut off with no winner" if end.over else "unfinished"
        state = state if end.winner is None else f"won by {names[end.winner]} in seat {end.winner}"
        line = self.record.cut_at
        cut = "" if line is None else f" The file is cut short in line {line}, and was read as far as it is whole."
        return f"{self.moves:,} legal moves; {state}. Scores: {_each_seat(self.record, end.scores)}.{cut}"

    def after(self, move: int) -> str:
        """Move 0 is the first deal."""
        if move == 0:
            return f"Before the first move\n{self.record.start()}"
        if move <= self._taken:
            self._steps = self.record.steps()
            self._taken = 0
        step = next(itertools.islice(self._steps, move - self._taken - 1, None))
        self._taken = move
        scoring = _scoring(self.record, step)
        told = f"Move {move} of {self.moves}, {self.record.names[step.before.current_player]}: {_told(step)}"
        next_deal = [str(step.after)] if scoring and step.after.legal_actions() else []
        return "\n".join([told, str(table_after(step.before, step.after)), *scoring, *next_deal])
