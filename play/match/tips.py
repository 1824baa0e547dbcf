"""Advice on the person's next move. The advisers see only the person's view."""

from typing import Any

from rummy500.agents.trained.advice import Advice
from rummy500.agents.trained.alternatives import ranking
from rummy500.env import Game
from rummy500.env.errors import one_of
from rummy500.env.games.game import table_after
from rummy500.env.intents.search import Move
from rummy500.play.match.opponents import JUDGE, Opponents
from rummy500.play.match.scenes import Json, describe_move

ADVISERS = (JUDGE, "svaer")
ALTERNATIVES = 4


def tip(game: Game, adviser: str, opponents: Opponents) -> Json:
    """The adviser's `move` and the best `others`, as the champion values them. `place` of those rank above it."""
    view = game.view()
    adviser = one_of("adviser", adviser, ADVISERS)
    agent = opponents.agent(adviser)
    advice = opponents.agent(JUDGE).advise(view)
    action = advice.action if adviser == JUDGE else agent.act(view)
    ranked = ranking(advice)
    others = [other for other in ranked if other != action][:ALTERNATIVES]
    return {
        "adviser": adviser,
        "move": _whole_move(game, action, agent) | _figures(advice, action),
        "others": [_whole_move(game, other) | _figures(advice, other) for other in others],
        "place": min(ranked.index(action), len(others)),
    }


def _figures(advice: Advice, action: int) -> Json:
    return {"chance": float(advice.values[action]), "close": action != advice.action and advice.is_close(action)}


def _whole_move(game: Game, action: int, agent: Any = None) -> Json:
    """A move with the `shape` that it leaves its meld in. A new meld takes in what the agent would add at once."""
    told = describe_move(game.view(), Move(action))
    if "meld" not in told:
        return told
    after = game.clone()
    after.apply(action)
    while agent and told["verb"] == "meld" and table_after(game, after) is after:
        view = after.view()
        action = agent.act(view)
        if describe_move(view, Move(action))["verb"] != "lay" or told["meld"] not in view.melds_taking(action):
            break
        after.apply(action, told["meld"])
    shape = table_after(game, after).view(game.current_player).melds[told["meld"]]["cards"]
    return told | {"shape": shape, "cards": shape if told["verb"] == "meld" else told["cards"]}
