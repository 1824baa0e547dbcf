"""Luck and skill in a recorded match."""

from types import SimpleNamespace

import numpy as np
import pytest
from click.testing import CliRunner

from rummy500.agents import load_agent
from rummy500.cli.main import rummy500
from rummy500.env import Game, MatchRecord, Rules, Rummy500Error, action_id
from rummy500.env.records.match import Step
from rummy500.eval import evaluate, luck_and_skill
from rummy500.eval.review import deal_luck, draw_luck, move_reviews, seat_reviews

NETWORKS = load_agent("champion").networks
POSITION = {"hands": [["AH", "AS", "8H", "KC", "2D"], ["KS", "4C", "9D", "JH"]], "pile": ["QC"]}


def with_top_card(card, players=2):
    hands = [*POSITION["hands"], ["3S"]][:players]
    position = Game.from_position(Rules(players=players), POSITION | {"hands": hands}).position()
    position["stock"].remove(card)
    return Game.from_position(Rules(players=players), position | {"stock": [*position["stock"], card]})


@pytest.mark.slow
def test_a_draws_luck_averages_zero_over_the_stock_and_a_joker_is_lucky():
    rng = np.random.default_rng(0)
    stock = with_top_card("*").position()["stock"]
    points = np.array([draw_luck(NETWORKS, with_top_card(card), rng)[0, 0] for card in stock])
    assert abs(points.mean()) < 3 * points.std() / len(points) ** 0.5 and points.std() > 3
    assert points[stock.index("*")] > 15 and points[stock.index("AD")] > 0 > np.median(points)


def test_one_seats_luck_is_the_others_bad_luck():
    rng = np.random.default_rng(0)
    for luck in (draw_luck(NETWORKS, with_top_card("*", 3), rng), deal_luck(NETWORKS, Game(Rules(players=3), 1), rng)):
        assert luck.sum(axis=0) == pytest.approx([0, 0], abs=1e-6) and luck.all()


def test_a_deal_of_jokers_is_lucky():
    hands = [["2C", "5D", "9H", "JS", "7C", "3H", "KD"], ["*", "*", "*", "AH", "AS", "AD", "4C"]]
    dealt = Game.from_position(Rules(), {"hands": hands, "pile": ["QC"], "first_turn": [True, True]})
    points, chance = deal_luck(NETWORKS, dealt, np.random.default_rng(0))[1]
    assert points > 50 and chance > 0.05


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    folder = tmp_path_factory.mktemp("records")
    evaluate("champion", "let", rules=Rules(max_rounds=2), matches=2, record=folder)
    return sorted(folder.iterdir())


@pytest.mark.slow
def test_the_weaker_player_loses_more_by_its_moves(records):
    for seat, path in enumerate(records):
        seats = luck_and_skill(MatchRecord.load(path))
        champion, let = seats[seat], seats[1 - seat]
        assert (champion.name, let.name) == (load_agent("champion").name, "let")
        assert 0 <= 2 * champion.loss < let.loss and 2 * champion.loss_points < let.loss_points
        assert champion.mistakes < let.mistakes < let.decisions
    assert seats == luck_and_skill(MatchRecord.load(path))


@pytest.mark.slow
def test_replay_shows_it(records):
    shown = CliRunner().invoke(rummy500, ["replay", "--check", "--luck", str(records[0])]).stdout
    let = luck_and_skill(MatchRecord.load(records[0]))[1]
    assert f"{let.mistakes} of {let.decisions}" in shown and f"{let.luck_points:+.0f}" in shown
    assert "1 let" in shown.partition("Luck and skill")[2]


def test_a_run_that_is_forgotten_for_a_whole_turn_is_one_mistake():
    hands = [["7H", "8H", "9H", "JS", "QS", "KS", "AS", "2D"], ["9C"]]
    melds = [{"cards": ["4H", "5H", "6H"], "owners": 0}]
    position = {"hands": hands, "pile": ["3C"], "melds": melds, "opened": [True, True]}
    game, steps = Game.from_position(Rules(), position), []
    for name in ("draw top", "lay 7H high", "lay 8H high", "lay 9H high", "discard 2D"):
        before = game.clone()
        game.apply(action_id(name))
        steps.append(Step(before, action_id(name), None, game.clone()))
    record = SimpleNamespace(rules=Rules(), names=["forgetful", "other"], steps=lambda: steps)
    draw, *play = moves = list(move_reviews(record))
    seat = seat_reviews(record, moves)[0]
    assert (seat.decisions, seat.mistakes) == (2, draw.is_mistake + 1)
    assert seat.loss == pytest.approx(draw.loss + play[-1].loss)


def test_a_baseline_cannot_judge(records):
    with pytest.raises(Rummy500Error, match="cannot judge"):
        luck_and_skill(MatchRecord.load(records[0]), "svaer")
