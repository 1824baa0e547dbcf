"""The rest of the turn that an adviser has in mind after each move."""

from rummy500.agents.decisions import Decisions
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.rollouts import policy_actions
from rummy500.agents.trained.search_params import DEFAULT_PARAMS, SearchParams
from rummy500.env.engine.actions import DRAW_STOCK, is_discard
from rummy500.env.games.game import Game, View


class _Turn:
    """A turn in progress. Until a card comes off the stock, the game's hidden cards make no difference to it."""

    def __init__(self, start: Game, first: int) -> None:
        self.game = start.clone()
        self.actions: list[int] = []
        self.over = False
        self.play(first)

    def play(self, action: int) -> None:
        self.game.apply(action)
        self.actions.append(action)
        self.over = action == DRAW_STOCK or is_discard(action) or bool(self.game.round_scores)

    def imitate(self, other: "_Turn") -> None:
        """Lay what the other turn laid, as far as that is legal here."""
        for action in other.actions:
            if not self.over and not is_discard(action) and action in self.game.legal_actions():
                self.play(action)


def rest_of_turns(
    networks: Networks, view: View, actions: list[int], params: SearchParams = DEFAULT_PARAMS
) -> dict[int, list[int]]:
    """What the policy plays after each of these actions, which come best first, until the turn ends or is hidden.

    A huge hand has hundreds of long turns. Once their work is used up, the best is finished and the rest copy it.
    """
    start = view.sample(0)
    turns = [_Turn(start, action) for action in actions]
    if unfinished := _play_on(networks, turns, params.turns_work):
        _play_on(networks, unfinished[:1])
        for turn in unfinished[1:]:
            turn.imitate(unfinished[0])
        _play_on(networks, unfinished)
    return {turn.actions[0]: turn.actions[1:] for turn in turns}


def _play_on(networks: Networks, turns: list[_Turn], work: float = float("inf")) -> list[_Turn]:
    """Let the policy play while it scores at most so many moves in all. Returns the turns that are not over by then."""
    while turns := [turn for turn in turns if not turn.over]:
        decisions = Decisions.from_views([turn.game.view() for turn in turns])
        work -= len(decisions.actions)
        if work < 0:
            break
        for turn, action in zip(turns, policy_actions(networks, decisions).tolist(), strict=True):
            turn.play(action)
    return turns
