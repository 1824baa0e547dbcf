"""Advice as a person thinks of it: whole turns, with a long meld as one meld."""

from typing import NamedTuple

from rummy500.agents.trained.advice import Advice
from rummy500.env.engine.actions import is_lay_off, is_meld, is_swap
from rummy500.env.formats.notation import action_name
from rummy500.env.games.game import Game, View, table_after


class Alternative(NamedTuple):
    """One way to play the rest of a turn."""

    actions: list[int]
    moves: list[str]  # The same in words.


def ranking(advice: Advice) -> list[int]:
    """The legal moves, best first. Points part those whose chances are the same."""
    return sorted(advice.values, key=lambda move: (move != advice.action, -advice.values[move], -advice.points[move]))


def alternatives(view: View, advice: Advice) -> list[Alternative]:
    """The advice's turns, best first. Of those that end in the same position, only the best is kept."""
    start = view.sample(0)
    by_ending: dict[str, Alternative] = {}
    for first in ranking(advice):
        actions = [first, *advice.turns[first]]
        moves, end = _play_in_words(start, actions)
        by_ending.setdefault(_ending(end), Alternative(actions, moves))
    return list(by_ending.values())


def _play_in_words(start: Game, actions: list[int]) -> tuple[list[str], Game]:
    """The moves' names, with lay-offs on a new meld taken into that meld, and the cards as they lie afterwards."""
    game = start.clone()
    moves: list[str] = []
    new_melds: dict[int, int] = {}  # From a meld's place on the table to its place among the moves.
    for action in actions:
        before = game.view()
        game.apply(action)
        if is_meld(action):
            new_melds[len(before.melds)] = len(moves)
        elif is_swap(action):
            new_melds.clear()  # The joker that it frees could not have been part of an earlier meld.
        if is_lay_off(action) and (meld := before.melds_taking(action)[0]) in new_melds:
            cards = table_after(start, game).view().melds[meld]["cards"]
            moves[new_melds[meld]] = " ".join(["meld", *cards])
        else:
            moves.append(action_name(action))
    return moves, table_after(start, game)


def _ending(game: Game) -> str:
    """What tells the ends of two turns apart. The order of the melds does not."""
    position = game.position()
    melds = sorted(map(str, position["melds"]))
    return str([position["hands"], position["pile"], position["penalties"], melds])
