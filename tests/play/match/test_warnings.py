"""The warning of a round's last turn comes exactly when the round then ends."""

from collections import Counter

from rummy500.env import Game, Rules, action_id
from rummy500.play.match.scenes import warnings


def test_a_round_that_runs_out_is_announced_in_its_last_turn_and_no_other():
    met = Counter()
    for reshuffles, source in [(1, "stock"), (2, "stock"), (2, "top")]:
        game = Game(Rules(reshuffles=reshuffles, stall_turns=5), seed=0)
        while not game.round_scores:
            game.apply(action_id(f"draw {source}"))
            keys = {warning["key"] for warning in warnings(game.view())}
            met.update(keys)
            game.apply(game.legal_actions()[-1])
            assert bool(keys & {"last_turn", "stall"}) == bool(game.round_scores)
    assert met == {"last_turn": 2, "stall": 1, "last_cards": 4}
