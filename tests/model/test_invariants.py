"""No card is lost or doubled, the mover has a move, known cards are held, and every round ends."""

import pytest
from click.testing import CliRunner

from model import long_run
from model.invariants import check_matches, play_checked
from rummy500.env import Game, Rules, action_id
from rummy500.env.games.game import game_records
from rummy500.env.rules import PRESETS


@pytest.mark.slow
def test_invariants_hold_under_random_rules():
    tally = check_matches(1_000_000)
    assert tally["moves"] == 1_000_000
    assert tally["rounds"] > tally["rule sets"] > 1000


def _double_a_card(game):
    game["stock"][0] = game["stock"][1]


def _lose_a_card(game):
    game["table"]["stock_size"] -= 1


def _miscount_a_hand(game):
    game["table"]["seats"][1]["hand_size"] += 1


def _know_too_much(game):
    game["table"]["seats"][0]["known"] = game["hands"][1]


def _owe_the_impossible(game):
    game["table"]["phase"] = 1
    game["table"]["owes"] = True


def _forget_the_stall(game):
    game["table"]["idle_turns"] = -1000


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (_double_a_card, "lost or doubled"),
        (_lose_a_card, "lost or doubled"),
        (_miscount_a_hand, "disagrees"),
        (_know_too_much, "known card"),
        (_owe_the_impossible, "no move"),
        (_forget_the_stall, "does not end"),
    ],
)
def test_a_broken_invariant_is_noticed(damage, complaint):
    games = game_records(Game(Rules.preset("danish"), seed=1))
    damage(games[0])
    only_the_top_card = (1e-9, 1, 1e-9, 1e-9, 1e-9, 1e-9, 1)
    with pytest.raises(AssertionError, match=complaint):
        play_checked(games, only_the_top_card, seed=0, limit=1000)


@pytest.mark.parametrize("players", [2, 5, 8])
@pytest.mark.parametrize("preset", PRESETS)
def test_a_match_ends_when_all_take_and_return_the_top_card(preset, players):
    """Where the top card cannot be taken or returned alone, they come as near to it as the rules allow."""
    penalty = {"pile_penalty": 1} if preset == "swedish" else {}
    rules = Rules.preset(preset, players, max_rounds=3, **penalty)
    game = Game(rules, seed=0)
    for _ in range(rules.max_rounds * rules.stall_turns):
        top = action_id(f"discard {game.view().pile[-1]}")
        game.apply(action_id("draw pile" if rules.pile_draw == "all" else "draw top"))
        game.apply(top if top in game.legal_actions() else game.legal_actions()[-1])
    assert (game.over, game.winner, len(game.round_scores)) == (True, None, rules.max_rounds)


@pytest.mark.slow
def test_the_long_run_reports_both_checks():
    output = CliRunner().invoke(long_run.main, ["--compared", "100", "--checked", "5000"]).output
    assert "No difference from the model in 100 moves" in output
    assert "No broken invariant in 5,000 moves" in output
