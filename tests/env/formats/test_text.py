"""A view's text has what a player needs."""

import dataclasses
import random
import re

import pytest
from model.chance import random_rules

from rummy500.env import Game, Rules, action_id, parse_move
from rummy500.env.formats.text import rules_text
from rummy500.env.rules import HOUSE_RULES

POSITION = {"hands": [["7H", "8H", "KC"], ["QS", "4D"]], "pile": ["9H", "2C"]}


def after(move, rules, **position):
    game = Game.from_position(rules, POSITION | position)
    game.apply(action_id(move))
    return game


@pytest.mark.parametrize(
    ("rules", "move", "duty"),
    [
        (Rules(), "draw pile", "must lay a new meld this turn"),
        (Rules.preset("swedish"), "draw pile", "must now lay a new meld with one of 2C 9H and a card held before"),
        (Rules.preset("pagat"), "draw 2", "must now meld or lay off 9H"),
        (Rules(top_must_be_laid=True, pile_penalty=20), "draw top", "must now meld or lay off 2C, or lose 20 points"),
    ],
)
def test_the_duty_is_told_as_the_rules_have_it(rules, move, duty):
    game = after(move, rules)
    for thing in (game, game.view(0), game.view(1)):
        assert str(thing).splitlines()[0] == f"Round 1: seat 0 to play, and {duty}"


def test_the_text_tells_what_the_table_does_not_show():
    more = {"penalties": [0, 50], "opened": [False, True], "discarded": [[], ["2C"]], "idle_turns": 3, "stock_outs": 1}
    text = str(after("draw top", Rules.preset("pagat", reshuffles=1), **more).view(1))
    for fact in (
        "You are seat 1.",
        "Seat 0 has not melded this round; is known to hold 2C.",
        "Seat 1 has melded this round; has 50 penalty points; has discarded 2C.",
        "Seat 0 took 2C from the top",
        "Idle turns in a row: 3 of 40.",
        "run out this round: 1.",
        "Latest moves, oldest first: seat 0 draw top.",
        "You have no move now.",
    ):
        assert fact in text


@pytest.mark.parametrize("name", sorted(set(HOUSE_RULES) - {"hand_size"}))  # The table shows the hands.
def test_every_rule_shows_in_the_text(name):
    rules = Rules()
    rule = HOUSE_RULES[name]
    if rule.kind == "choice":
        others = set(rule.choices) - {rule.default}
    else:
        others = {not rule.default if rule.kind == "switch" else rule.default + 1}
    texts = {rules_text(dataclasses.replace(rules, **{name: other})) for other in others}
    assert len(texts | {rules_text(rules)}) == len(others) + 1


def test_a_player_who_reads_only_the_text_can_make_every_legal_move():
    rng = random.Random(0)
    for seed in range(10):
        game = Game(random_rules(rng), seed)
        for _ in range(40):
            if game.over:
                break
            view = game.view()
            offered = re.search("^Legal moves: (.*)$", str(view), re.MULTILINE)[1].split(", ")
            assert [parse_move(move, view) for move in offered] == [[action] for action in view.legal_actions()]
            game.apply(rng.choice(view.legal_actions()))
