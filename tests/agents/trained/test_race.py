"""Where search spends its rollouts, and the savings that must not change a result."""

import numpy as np
import pytest
from model.chance import moments
from model.wins import MISSED_BY_THE_POLICY

from rummy500.agents import Decisions, load_agent
from rummy500.agents.decisions import decision_of, move_log
from rummy500.agents.trained.lookahead import LookAhead
from rummy500.agents.trained.networks import Networks
from rummy500.agents.trained.race import Race, run_races
from rummy500.agents.trained.rollouts import policy_actions, roll_out
from rummy500.agents.trained.search_params import DEFAULT_PARAMS
from rummy500.agents.trained.trials import TrialRunner
from rummy500.agents.trained.weights import champion_weights
from rummy500.env import Game, Rules, View, action_id
from rummy500.env.engine.streams import new_streams
from rummy500.env.games.game import game_records

NETWORKS = Networks(champion_weights("champion-v2"))
TWO_LAY_OFFS = {"hand": "3H 7H KC 9S 2D", "pile": "4S", "hand_sizes": [5, 4], "phase": "play"} | {
    "melds": [{"cards": ["4H", "5H", "6H"], "owners": 0}]
}


def raced(view, budget=256, scores=None):
    look_ahead = LookAhead(NETWORKS, decision_of(view), new_streams(0, 1), scores=scores)
    run_races([Race(look_ahead, budget)], TrialRunner(NETWORKS, view.rules))
    return look_ahead


def only(view, *moves):
    """Scores that make these moves the favourites."""
    return np.isin(view.legal_actions(), [action_id(move) for move in moves]) * np.float32(99)


def test_two_orders_of_one_turn_get_only_the_first_stage_of_any_budget():
    view = View.from_dict(TWO_LAY_OFFS | {"hand": "3H 7H KC", "hand_sizes": [3, 4]}, Rules())
    assert raced(view, 10_000, only(view, "lay 3H low", "lay 7H high")).rollouts == 2 * DEFAULT_PARAMS.first_deals


def test_rollouts_go_where_much_is_at_stake_and_stay_within_the_budget():
    def spent(scores, budget):
        view = View.from_dict(TWO_LAY_OFFS | {"scores": scores}, Rules())
        return raced(view, budget, only(view, "discard KC", "discard 9S", "discard 2D")).rollouts

    assert spent([300, -900], 256) == 3 * DEFAULT_PARAMS.first_deals
    assert spent([450, 470], 32) <= 32 < spent([450, 470], 256) < spent([450, 470], 2000) <= 2000


def test_a_huge_hand_gets_few_rollouts():
    view = Game(Rules.preset("pagat", decks=2, hand_size=50), 1).view()
    look_ahead = raced(view, scores=only(view, "draw stock", "draw top"))
    assert 0 < look_ahead.rollouts < 2 * DEFAULT_PARAMS.first_deals
    assert look_ahead.work < 256 * 2 * DEFAULT_PARAMS.work_a_seat


def test_search_plays_the_same_alone_and_in_a_batch():
    views = [moment.view() for moment in moments(2, 40, Rules(), every=2)]
    search = load_agent("search:32:champion-v2")

    def moves(rows):
        decisions = Decisions.from_views(views[rows])
        decisions.streams = new_streams(0, len(views))[rows]
        return search.act_decisions(decisions).tolist()

    alone = [moves(slice(row, row + 1))[0] for row in range(len(views))]
    assert moves(slice(None)) == alone != policy_actions(NETWORKS, Decisions.from_views(views)).tolist()


def test_remembered_moves_save_work_and_change_no_outcome(monkeypatch):
    view = View.from_dict(TWO_LAY_OFFS, Rules())
    look_ahead = LookAhead(NETWORKS, decision_of(view), new_streams(0, 1))
    trial = look_ahead.trial(12, np.arange(len(look_ahead.actions)))
    scored = []
    scores = NETWORKS.scores
    monkeypatch.setattr(NETWORKS, "scores", lambda asked: (scored.append(len(asked)), scores(asked))[1])

    rows = np.arange(12).repeat(len(trial.actions))
    log = move_log(decision_of(view)).take(0 * rows)
    plain = roll_out(
        NETWORKS, view.rules, trial.games, rows, log, np.tile(trial.actions, 12), stocks=DEFAULT_PARAMS.stocks
    )
    without = sum(scored)
    scored.clear()
    [remembered] = TrialRunner(NETWORKS, view.rules).run([trial])
    assert all(np.array_equal(ours.ravel(), theirs) for ours, theirs in zip(remembered, plain, strict=True))
    assert 0 < sum(scored) < 0.9 * without


def test_the_next_seat_draws_the_same_card_after_a_draw_from_the_pile_as_after_one_from_the_stock():
    game = Game(Rules(), 5)
    hands = {}

    def choose(rollouts, decisions):
        actions = policy_actions(NETWORKS, decisions)
        for place, view in enumerate(decisions.views()):
            if view.phase == "draw":
                actions[place] = action_id("draw stock")
            elif view.seat == 1:
                hands.setdefault(rollouts[place], view.hand)
        return actions

    rows = np.zeros(2, np.int64)
    draws = np.array([action_id("draw stock"), action_id("draw top")])
    log = move_log(decision_of(game.view())).take(rows)
    roll_out(NETWORKS, game.rules, game_records(game), rows, log, draws, choose)
    assert hands[0] == hands[1] and len(hands[0]) == game.rules.hand_size + 1


@pytest.mark.slow
def test_points_stay_within_what_the_rollouts_could_show_when_the_chances_lie_far_apart():
    """The other seat holds 13 cards, so it is not 100 points ahead after any of these moves."""
    view = View.from_dict(MISSED_BY_THE_POLICY["pagat"], Rules.preset("pagat"))
    assert min(load_agent("champion-v2").advise(view).points.values()) > -100
