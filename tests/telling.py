"""What a person who sits in seat 0 of a true game can tell of it."""

from collections import Counter

from rummy500.env.games.game import table_after
from rummy500.env.intents.search import Intent, Move, in_hand
from rummy500.play.match.scenes import describe_move, sheet


def deal_of(game):
    view = game.view(0)
    players = game.rules.players
    seen = {"hand": view.hand, "pile": view.pile, "player": game.current_player, "hand_sizes": view.hand_sizes}
    return seen | {"first_turn": [True] * players, "rules": game.rules.to_dict()}


def play_and_tell(game, action, meld=None):
    """Make a move in the true game. Gives it as an intent, with the card if the person drew it from the stock."""
    before = game.clone()
    told = describe_move(game.view(), Move(action, meld))
    game.apply(action, meld)
    table = table_after(before, game).view(0)
    if "source" in told:
        gained = Counter(table.hand) - Counter(before.view(0).hand)
        return Intent("draw", source=told["source"]), next(iter(gained), None) if told["verb"] == "stock" else None
    shape = tuple(table.melds[told["meld"]]["cards"]) if "meld" in told else None
    verb = told["verb"].replace("swap", "lay")
    return Intent(verb, tuple(map(in_hand, told["cards"])), meld=told.get("meld"), shape=shape), None


def points_held(game, seats):
    """At the end of the round finished last."""
    return [-sheet(game)[seat]["held"] for seat in seats]
