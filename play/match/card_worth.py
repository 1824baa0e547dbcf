"""What some cards are worth under a view's rules, as the engine and the agents count it."""

from collections.abc import Iterable
from typing import NamedTuple

from rummy500.agents.hands.outs import outs, partners
from rummy500.env.compiling.jit import entry
from rummy500.env.engine.cards import Cards, points_of
from rummy500.env.engine.state import Array
from rummy500.env.formats.notation import board_names, card_id, cards_from
from rummy500.env.games.game import View, view_records


class Worth(NamedTuple):
    points: int  # What the cards count in a hand.
    outs: list[str]  # The cards that would make a meld with two of them, without a joker.
    near: list[str]  # The cards of a rank among them, or within two ranks of one in its suit.


@entry
def _count(views: Array, once: int, twice: int, jokers: int) -> tuple[int, int, int]:
    rules = views[0].table.rules
    return points_of(rules, Cards(once, twice, jokers)), outs(rules, once), partners(rules, once)


def worth(view: View, cards: Iterable[str]) -> Worth:
    points, completing, near = _count(view_records(view), *map(int, cards_from(map(card_id, cards))))
    return Worth(points, board_names(completing), board_names(near))
