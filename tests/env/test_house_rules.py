"""The house rules for the top card and for aces, case by case. `tests/model` tries them in random combinations."""

import pytest

from rummy500.agents import load_agent
from rummy500.env import (
    Game,
    IllegalActionError,
    MatchRecord,
    PositionError,
    Rules,
    RulesError,
    action_id,
    action_name,
)
from rummy500.env.rules import all_fields

RUN = {"cards": ["5H", "*6H", "7H"], "owners": [1, 1, 1]}
EVERY_NEW_RULE = {"top_must_be_laid": True, "top_only": True, "aces": "low"}


def game_with(house, hand, pile="2C", preset="danish", **more):
    position = {"hands": [hand.split(), ["9D", "4S"]], "pile": pile.split(), "opened": [True, True]}
    return Game.from_position(Rules.preset(preset, **house), position | more)


def legal(game):
    return {action_name(action) for action in game.legal_actions()}


def play(game, *moves):
    for move in moves:
        game.apply(action_id(move))


def broken_rule(game, move):
    with pytest.raises(IllegalActionError) as caught:
        play(game, move)
    return caught.value.rule


@pytest.mark.parametrize("preset", ["danish", "pagat"])
def test_the_top_card_must_be_melded_or_laid_off_at_once(preset):
    game = game_with({"top_must_be_laid": True}, "8C 8D KC KD KS 3S", "2C 8H", preset, melds=[RUN])
    play(game, "draw top")
    assert game.view().duty == {"cards": ["8H"]}
    assert legal(game) == {"meld 8C 8D 8H", "lay 8H high"}
    assert legal(Game.from_position(game.rules, game.position())) == legal(game)
    play(game, "lay 8H high")
    assert {"meld KC KD KS", "discard 3S"} <= legal(game)


@pytest.mark.parametrize(
    ("pile", "more", "rule"),
    [
        ("QD", {}, "top_needs_card"),
        ("6H", {}, "top_needs_card"),  # A swap meets no duty.
        ("8H", {"opened": [False, True]}, "top_needs_card"),
        ("8H", {"first_turn": [True, True]}, "quiet_stock_only"),
    ],
)
def test_a_top_card_that_cannot_be_laid_cannot_be_taken(pile, more, rule):
    assert broken_rule(game_with({"top_must_be_laid": True}, "KC 3S", pile, melds=[RUN], **more), "draw top") == rule


@pytest.mark.parametrize("preset", ["danish", "pagat"])
def test_with_a_penalty_the_top_card_may_be_taken_and_even_put_back(preset):
    game = game_with({"top_must_be_laid": True, "pile_penalty": 50}, "KC 3S", "QD", preset)
    play(game, "draw top", "discard QD")
    assert game.position()["penalties"] == [50, 0]


def test_the_whole_pile_keeps_its_own_duty():
    game = game_with({"top_must_be_laid": True}, "KC KD KS 3S", "2C QD")
    play(game, "draw pile")
    assert legal(game) == {"meld KC KD KS"}


@pytest.mark.parametrize(("preset", "deeper", "banned"), [("danish", "draw pile", False), ("pagat", "draw 2", True)])
def test_only_the_top_card_is_offered_on_the_terms_of_pile_draw(preset, deeper, banned):
    assert deeper in legal(game_with({}, "KC KD 3S", "KS QD", preset))
    game = game_with({"top_only": True}, "KC KD 3S", "KS QD", preset)
    assert legal(game) == {"draw stock", "draw top"}
    assert broken_rule(game, deeper) == "top_only"
    play(game, "draw top")
    assert ("discard QD" not in legal(game)) == banned


LOW_MOVES = {"meld AC 2C 3C", "meld *AC 2C 3C", "lay AD low", "lay *AD low"}
HIGH_MOVES = {"meld QC KC AC", "meld QC KC *AC", "lay AS high", "lay *AS high"}


@pytest.mark.parametrize(
    ("aces", "allowed"), [("high_or_low", LOW_MOVES | HIGH_MOVES), ("high", HIGH_MOVES), ("low", LOW_MOVES)]
)
def test_an_ace_or_its_joker_lies_only_at_the_allowed_end(aces, allowed):
    melds = [{"cards": cards.split(), "owners": [1, 1, 1]} for cards in ("2D 3D 4D", "JS QS KS")]
    game = game_with({"aces": aces}, "AC 2C 3C QC KC AD AS *", "9H", melds=melds, phase="play")
    assert legal(game) & (LOW_MOVES | HIGH_MOVES) == allowed
    assert "meld AC AD AS" in legal(game)
    assert all(broken_rule(game, move) == f"aces_{aces}" for move in (LOW_MOVES | HIGH_MOVES) - allowed)


@pytest.mark.parametrize(
    ("house", "more", "complaint"),
    [
        ({"aces": "high"}, {"melds": [{"cards": ["AH", "2H", "3H"], "owners": [0, 0, 0]}]}, "An ace is only high"),
        ({"aces": "low"}, {"melds": [{"cards": ["QH", "KH", "*AH"], "owners": [0, 0, 0]}]}, "An ace is only low"),
        ({"top_only": True}, {"duty": {"cards": []}}, "Under top_only"),
        ({"top_must_be_laid": True, "pile_draw": "deep"}, {"top_taken": ["KC"]}, "Leave top_taken out"),
    ],
)
def test_a_position_that_the_rules_cannot_reach_is_refused(house, more, complaint):
    with pytest.raises(PositionError, match=complaint):
        game_with(house, "KC KD KS 3S", phase="play", **more)


@pytest.mark.parametrize(
    ("preset", "house", "complaint"),
    [
        ("danish", {"aces": "low", "wrap": True}, "aces=low cannot go with wrap=true"),
        ("swedish", {"top_only": True}, "top_only=true cannot go with pile_draw=all"),
        ("swedish", {"top_must_be_laid": True}, "top_must_be_laid=true cannot go with pile_draw=all"),
    ],
)
def test_rules_that_contradict_each_other_are_refused(preset, house, complaint):
    with pytest.raises(RulesError, match=complaint):
        Rules.preset(preset, **house)


def test_a_new_rule_is_stored_only_while_it_is_on():
    assert not EVERY_NEW_RULE.keys() & Rules().to_dict().keys()
    assert EVERY_NEW_RULE.keys() <= all_fields(Rules()).keys()
    rules = Rules.preset(**EVERY_NEW_RULE)
    assert rules.to_dict() == Rules().to_dict() | EVERY_NEW_RULE
    assert MatchRecord.parse(str(MatchRecord.from_moves(rules, 0, [0]))).rules == rules


@pytest.mark.parametrize(("aces", "laid"), [("high", "QH KH AH"), ("low", "AH 2H 3H")])
def test_a_baseline_plans_with_the_ace_where_it_may_lie(aces, laid):
    game = game_with({"aces": aces}, "AH 2H 3H QH KH 9S", phase="play")
    assert action_name(load_agent("svaer", seed=0).act(game.view())) == f"meld {laid}"


@pytest.mark.parametrize(("house", "draw"), [({}, "draw top"), ({"top_must_be_laid": True}, "draw stock")])
def test_a_baseline_reckons_with_the_penalty_for_the_top_card(house, draw):
    """The six is good for a swap, which does not meet the duty."""
    game = game_with(house | {"pile_penalty": 100}, "KC 3S 9C", "6H", melds=[RUN])
    assert action_name(load_agent("svaer", seed=0).act(game.view())) == draw
