"""A seat's turn as a person thinks of it: a few steps, with a long meld as one, and the cards as they end up."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from rummy500.env import Game, View
from rummy500.env.engine.actions import DRAW_STOCK, is_discard, is_lay_off, is_meld, is_swap
from rummy500.env.games.game import table_after
from rummy500.env.intents.search import Move, move_words
from rummy500.play.errors import TableError
from rummy500.play.match.scenes import Json, describe_move

Gesture = tuple[Move, ...]  # Moves that were made as one, such as a long meld, and are taken back as one.


def ends_turn(before: Game, action: int, after: Game) -> bool:
    """A draw from the stock counts too, since what follows it depends on the card."""
    return action == DRAW_STOCK or is_discard(action) or table_after(before, after) is not after


class Ending(NamedTuple):
    """What tells two turns from one position apart. The order of their moves and melds does not."""

    drew_stock: bool
    hand: list[str]
    discard: str | None
    melds: list[str]
    penalty: int


class Turn:
    """Moves from a view, until the turn ends or a card comes off the stock. It knows no hidden card.

    `end` is the mover's view afterwards. That of a draw from the stock is the view before it.
    """

    def __init__(self, view: View, moves: Sequence[Move]) -> None:
        self.start = view
        self.moves = list(moves)
        self.gestures: list[Gesture] = []
        self._dealt = view.sample(0)
        self._open_melds: dict[int, int] = {}  # For a meld that may still grow in one step, that step's place.
        game = self._dealt
        over = False
        for move in moves:
            if over:
                raise _not_a_turn()
            before = game
            game = before.clone()
            game.apply(*move)
            self._add(before.view(), move)
            over = ends_turn(before, move.action, game)
        if not over:
            raise _not_a_turn()
        last = self.moves[-1].action
        self.drew_stock = last == DRAW_STOCK
        self.discard = move_words(last)[1][0] if is_discard(last) else None
        self.end = view if self.drew_stock else table_after(self._dealt, game).view(view.seat)

    def _add(self, view: View, move: Move) -> None:
        """A lay-off joins the step that last put cards on its meld."""
        if is_swap(move.action):
            self._open_melds.clear()  # The joker that it frees could not have been laid earlier.
        if is_meld(move.action) or is_lay_off(move.action):
            meld = describe_move(view, move)["meld"]
            move = Move(move.action, meld if is_lay_off(move.action) else None)
            if meld in self._open_melds:
                self.gestures[self._open_melds[meld]] += (move,)
                return
            self._open_melds[meld] = len(self.gestures)
        self.gestures.append((move,))

    @functools.cached_property
    def penalty(self) -> int:
        """What this turn has added to the seat's penalties."""
        before, after = (view.to_dict()["penalties"][view.seat] for view in (self.start, self.end))
        return int(after - before)

    @functools.cached_property
    def ending(self) -> Ending:
        melds = sorted(map(str, self.end.melds))
        return Ending(self.drew_stock, self.end.hand, self.discard, melds, self.penalty)

    def describe(self) -> Json:
        """The `steps` to show, and the `moves` that a request to play or judge the turn sends back."""
        game = self._dealt.clone()
        steps = []
        for gesture in self.gestures:
            before = game.clone()
            for move in gesture:
                game.apply(*move)
            steps.append(_step(before.view(), gesture, table_after(before, game).view(self.start.seat)))
        return {"steps": steps, "moves": [move._asdict() for move in self.moves]}


def _step(before: View, gesture: Gesture, after: View) -> Json:
    """A lay-off or a swap has the cards that it goes `onto`."""
    step = describe_move(before, gesture[0])
    if step["verb"] == "meld":
        return step | {"cards": after.melds[step["meld"]]["cards"]}
    if "meld" not in step:
        return step
    onto = before.melds[step["meld"]]["cards"]
    return step | {"cards": [card for card in after.melds[step["meld"]]["cards"] if card not in onto], "onto": onto}


def _not_a_turn() -> TableError:
    return TableError("not_a_turn", "Those moves are not one whole turn.", 400)
