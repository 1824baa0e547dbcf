"""Rules are refused exactly when nobody could ever meld, and stored files with such rules still open."""

import dataclasses
import itertools
import random

import pytest
from model.chance import NAMES

from rummy500.env import BatchEnv, Game, MatchRecord, Rules, RulesError, View, env
from rummy500.env.rules import check_playable

NO_MELDS = {"hand_size": 2, "top_only": True, "jokers": 0}
DRAWS = (
    {"pile_draw": "top_or_all"},
    {"pile_draw": "all"},
    {"pile_draw": "deep", "top_must_be_laid": True},
    {"pile_draw": "deep", "top_only": True},
    {"pile_draw": "top_or_all", "top_only": True, "top_must_be_laid": True, "pile_penalty": 5},
)


def is_accepted(rules):
    try:
        return check_playable(rules) is rules
    except RulesError:
        return False


def reaches_a_meld(game, rng, seen):
    """Tries every draw, each with a random discard. Of the turns that start with the same counts, only one is tried."""
    actions = game.legal_actions()
    if any(NAMES[action].startswith("meld") for action in actions):
        return True
    if NAMES[actions[0]].startswith("discard"):
        actions = [rng.choice(actions)]
    else:
        position = game.view().to_dict()
        counts = str([position[key] for key in ("first_turn", "hand_sizes", "stock_size", "stock_outs", "idle_turns")])
        if counts in seen:
            return False
        seen.add(counts)
    for action in actions:
        after = game.clone()
        after.apply(action)
        if not after.round_scores and reaches_a_meld(after, rng, seen):
            return True
    return False


def somebody_melds(rules, deals):
    return any(reaches_a_meld(Game(rules, seed), random.Random(seed), set()) for seed in range(deals))


@pytest.mark.slow
@pytest.mark.parametrize("draw", DRAWS, ids=str)
def test_tiny_hands_are_refused_exactly_when_nobody_melds(draw):
    for hand_size, closing, jokers in itertools.product((1, 2, 3), (False, True), (0, 4)):
        house = {"hand_size": hand_size, "closing_discard": closing, "jokers": jokers}
        rules = Rules.from_dict(draw | house | {"stall_turns": 1, "reshuffles": 1})
        assert is_accepted(rules) == somebody_melds(rules, deals=20), rules


@pytest.mark.slow
@pytest.mark.parametrize("draw", DRAWS, ids=str)
def test_tiny_stocks_are_refused_exactly_when_nobody_melds(draw):
    verdicts = set()
    for jokers, reshuffles, stall_turns in itertools.product(range(5), range(5), (1, 2, 3, 5)):
        house = {"jokers": jokers, "reshuffles": reshuffles, "stall_turns": stall_turns}
        rules = Rules.from_dict(draw | house | {"players": 5, "hand_size": 10})  # A stock of 1 + jokers.
        assert is_accepted(rules) == somebody_melds(rules, deals=20), rules
        verdicts.add(is_accepted(rules))
    assert verdicts == {False, True}


@pytest.mark.parametrize(
    "choose",
    [
        lambda: Rules(**NO_MELDS),
        lambda: Rules.preset("danish", **NO_MELDS),
        lambda: Rules.load("danish", **NO_MELDS),
        lambda: dataclasses.replace(Rules(), **NO_MELDS),
        lambda: env(NO_MELDS),
        lambda: BatchEnv(2, Rules.from_dict(NO_MELDS)),
    ],
)
def test_every_way_to_choose_rules_refuses_them(choose):
    with pytest.raises(RulesError, match="hand_size=2 cannot go with top_only=true: nobody could ever meld"):
        choose()


def test_a_record_with_such_rules_still_opens(tmp_path):
    record = MatchRecord.from_moves(Rules.from_dict(NO_MELDS), 0, [0])
    (tmp_path / "match.txt").write_text(str(record), encoding="utf-8")
    assert MatchRecord.load(tmp_path / "match.txt").rules.house == NO_MELDS


def test_a_stored_view_with_such_rules_still_opens():
    view = Game(Rules.from_dict(NO_MELDS), 0).view()
    assert View.from_dict(view.to_dict()) == view
