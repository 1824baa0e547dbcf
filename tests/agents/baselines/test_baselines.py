"""The baselines: their search, their order of strength, and that their play stays frozen."""

import os
import re
from pathlib import Path

import pytest

from rummy500.agents import load_agent
from rummy500.agents.baselines.heuristics import HABITS
from rummy500.agents.baselines.levels import LEVELS
from rummy500.env import Game, MatchRecord, Rules, action_id, action_name
from rummy500.env.rules import PRESETS
from rummy500.eval import evaluate

TESTS = Path(__file__).parents[2]


def is_table_move(action):
    return action_name(action).startswith(("meld", "lay", "swap"))


def laid(game, seat):
    return (game.last_round or game).view(seat).laid[seat]


def most_points(game, seat, seen):
    """The most that the seat can have on the table when its turn ends, by trying every sequence of moves."""
    if game.round_scores:
        return laid(game, seat)
    position = game.position()
    key = repr((position["hands"][seat], sorted(map(repr, position["melds"])), position["duty"]))
    if key not in seen:
        results = []
        for action in game.legal_actions():
            after = game.clone()
            if is_table_move(action):
                after.apply(action)
                results.append(most_points(after, seat, seen))
            else:
                results.append(laid(game, seat))
        seen[key] = max(results)
    return seen[key]


def points_after_turn(game, agent):
    seat = game.current_player
    while not game.round_scores and is_table_move(action := agent.act(game.view())):
        game.apply(action)
    return laid(game, seat)


def turns_with_a_choice(rules, count):
    """Positions just after a draw, from games in which cards pile up."""
    players, found = [load_agent("let", seed=1), load_agent("random", seed=2)], []
    for seed in range(1000):
        game = Game(rules, seed)
        while not game.round_scores:
            drawing = game.view().phase == "draw"
            game.apply(players[game.current_player].act(game.view()))
            hand = game.view().hand
            small = len(hand) + 2 * hand.count("*") <= 13
            if drawing and small and not game.round_scores and sum(map(is_table_move, game.legal_actions())) > 1:
                found.append(Game.from_position(rules, game.position()))
        if len(found) >= count:
            return found[:count]
    raise AssertionError("too few positions")


@pytest.mark.parametrize(
    "rules",
    [
        *map(Rules.preset, ("danish", "swedish", "pagat")),
        Rules.preset("danish", aces="high", top_must_be_laid=True),
        Rules.preset("pagat", aces="low", top_must_be_laid=True),
    ],
    ids=str,
)
def test_the_plan_scores_what_trying_every_sequence_does(rules):
    agent = load_agent("svaer", seed=0)
    games = turns_with_a_choice(rules, 150)
    short = [most_points(g, g.current_player, {}) - points_after_turn(g.clone(), agent) for g in games]
    assert min(short) == 0
    assert sum(map(bool, short)) <= 1, short  # The planner sees two melds that want one card as one.


@pytest.mark.parametrize(
    ("hand", "melds", "points"),
    [
        ("7H 8H 9H 7C 7D TH 2S", [], 35),  # The seven goes to the set.
        ("4C 9S TS KD", [["*4C", "5C", "6C"]], 45),  # The swapped joker makes a meld.
        ("9C * KD 2H 2D 2S", [["5C", "6C", "7C"]], 45),  # The joker bridges to the nine.
        ("7H 8H 9H *", [], 35),  # A real card is kept to close with.
    ],
)
def test_plans_that_take_some_finding(hand, melds, points):
    table = [{"cards": cards, "owners": [1] * len(cards)} for cards in melds]
    position = {"hands": [hand.split(), ["KS"]], "pile": ["QC"], "melds": table, "phase": "play"}
    assert points_after_turn(Game.from_position(Rules(), position), load_agent("mellem", seed=0)) == points


def test_only_svaer_avoids_a_discard_that_fits_the_table():
    melds = [{"cards": ["4H", "5H", "6H"], "owners": [1, 1, 1]}]
    position = {"hands": [["3H", "KS", "9C"], ["KD"]], "pile": ["QC"], "melds": melds, "phase": "play"}
    view = Game.from_position(Rules(), position).view()
    feeds = {
        name: sum(load_agent(name, seed).act(view) == action_id("discard 3H") for seed in range(30))
        for name in ("let", "mellem", "svaer")
    }
    assert feeds["svaer"] == 0 < min(feeds["let"], feeds["mellem"])


# The manual's figures: Svær against Mellem, Mellem against Let, and Let against `random`.
WIN_RATES = {
    "danish": (0.631, 0.775, 0.999),
    "swedish": (0.702, 0.871, 0.717),
    "wikibooks": (0.625, 0.815, 1.0),
    "pagat": (0.659, 0.779, 0.993),
}


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(
    ("column", "better", "worse"), [(0, "svaer", "mellem"), (1, "mellem", "let"), (2, "let", "random")]
)
def test_each_level_beats_the_one_below_as_the_manual_says(preset, column, better, worse):
    """The tolerance is three standard errors of an even pairing."""
    result = evaluate(better, worse, rules=preset, matches=2000, seed=1)
    assert result.win_rate == pytest.approx(WIN_RATES[preset][column], abs=0.033)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(("preset", "players"), [("danish", 2), ("wikibooks", 3), ("pagat", 5)])
@pytest.mark.golden
def test_play_is_frozen(level, preset, players):
    """A level's play may never change. RUMMY500_RECORD=1 writes the games of a new one."""
    rules = Rules.preset(preset, players, max_rounds=2)
    game, agent, moves = Game(rules, seed=7), load_agent(level, seed=7), []
    while not game.over:
        moves.append(agent.act(game.view()))
        game.apply(moves[-1])
    record, path = MatchRecord.from_moves(rules, 7, moves), TESTS / "data" / "baselines" / f"{level}-{preset}.txt"
    if os.environ.get("RUMMY500_RECORD") and not path.exists():
        record.save(path)
    assert str(record) == str(MatchRecord.load(path))


def test_the_manual_lists_the_habits():
    manual = (TESTS.parent / "docs" / "agents.md").read_text(encoding="utf-8")
    rows = {m[1]: m.groups()[1:] for m in re.finditer(r"^\| `(\w+)` \| (\S+) \| (\S+) \| (\S+) \|", manual, re.M)}
    for habit in set(HABITS.names) - {"at_random"}:
        listed = [float(cell.replace("−", "-")) for cell in rows[habit]]
        assert listed == [LEVELS[level].get(habit, 0) for level in ("let", "mellem", "svaer")]
