"""An illegal move names a rule that it really breaks, and changes nothing."""

import random
from collections import Counter

import pytest
from model.chance import NAMES, random_rules, random_style
from model.compare import Pair
from model.melds import JOKER, RANKS, held, is_run, is_set, named
from model.referee import without

from rummy500.env import Game, IllegalActionError, Rules, action_id
from rummy500.env.games.game import game_records
from rummy500.env.games.refusals import REASONS

UNMET_DRAW = {"top_or_all": "pile_needs_meld", "all": "pile_needs_mixed_meld", "deep": "deep_needs_card"}
UNMET_DRAW["top"] = "top_needs_card"
UNMET_DUTY = {"top_or_all": "owes_meld", "all": "owes_mixed_meld", "deep": "owes_deepest", "top": "owes_top"}


def broken_by_draw(model, what):
    way = model.rules.pile_draw
    needed = int(what) if what.isdigit() else 2 if (what, way) == ("pile", "top_or_all") else 1
    plain = {
        "already_drawn": model.phase == "play",
        "no_top_draw": what == "top" and way == "all",
        "top_only": what != "top" and model.rules.top_only,
        "quiet_stock_only": what == "top" and model.quiet and model.rules.top_must_be_laid,
        "no_deep_draw": what.isdigit() and way != "deep",
        "no_pile_draw": what == "pile" and way == "deep",
        "quiet_first_turn": model.quiet and what not in ("stock", "top"),
        "pile_too_small": len(model.pile) < needed,
    }
    return plain | {
        UNMET_DRAW["top" if what == "top" else way]: not any(plain.values()) and not model.rules.pile_penalty
    }


def ace_lies(verb, words):
    """The end of a run at which the move would put an ace, if any."""
    if verb == "meld" and not is_set(words):
        return "low" if named(words[0])[0] == "A" else "high" if named(words[-1])[0] == "A" else None
    return words[1] if verb == "lay" and named(words[0])[0] == "A" else None


def broken_by_play(model, move):
    rules, (verb, *words) = model.rules, move.split()
    cards = [held(card) for card in (words if verb == "meld" else words[:1])]
    holds = not Counter(cards) - Counter(model.hand)
    left = without(model.hand, cards) + [JOKER] * (verb == "swap") if holds else None
    plain = {
        "draw_first": model.phase == "draw",
        "not_in_hand": not holds,
        "quiet_first_turn": model.quiet and verb != "discard",
        "no_sets": verb == "meld" and is_set(words) and not rules.sets,
        "no_wrap": verb == "meld" and not is_set(words) and not is_run(words, RANKS * 2 if rules.wrap else RANKS + "A"),
        "aces_high": rules.aces == "high" and ace_lies(verb, words) == "low",
        "aces_low": rules.aces == "low" and ace_lies(verb, words) == "high",
        "no_swaps": verb == "swap" and not rules.joker_swap,
        "no_such_joker": verb == "swap" and not model.takers(move),
        "layoff_needs_meld": verb == "lay" and rules.layoff_needs_meld and not model.opened[model.player],
        "does_not_fit": verb == "lay" and not model.takers(move),
        "keep_discard": verb != "discard" and rules.closing_discard and left == [],
        "close_with_joker": verb != "discard" and rules.closing_discard and left == [JOKER],
        "discard_ban": verb == "discard" and cards == [model.ban],
    }
    if any(plain.values()) or not model.duty or rules.pile_penalty:
        return plain
    # Under deep, the top card is also the deepest card taken.
    return {UNMET_DUTY[model.duty.way]: True, "owes_deepest": rules.pile_draw == "deep"}


def true_reasons(model, move):
    """By the model. A duty counts only if the move breaks no other rule."""
    if model.over:
        return {"match_over"}
    broken = broken_by_draw(model, move.split()[1]) if move.startswith("draw") else broken_by_play(model, move)
    return {rule for rule, holds in broken.items() if holds}


def refused(game, action, meld=None):
    before = game_records(game).tobytes()
    with pytest.raises(IllegalActionError) as caught:
        game.apply(action, meld)
    assert game_records(game).tobytes() == before
    assert str(caught.value) == f"{NAMES[action]!r} is illegal: {REASONS[caught.value.rule]}."
    return caught.value.rule


@pytest.mark.slow
def test_every_reason_is_given_and_only_when_it_is_true():
    rng, given = random.Random(0), Counter()
    needs = [{held(word) for word in name.split()[1:] if not word.islower()} for name in NAMES]
    for seed in range(120):
        pair, style = Pair(Game(random_rules(rng), seed)), random_style(rng)
        for _ in range(30):
            pair.play_on(rng, style, rng.randint(1, 3))
            hand, legal = set(pair.model.hand), set(pair.legal_actions())
            near = [action for action, cards in enumerate(needs) if cards and cards <= hand and action not in legal]
            tries = {1, 2, 3, rng.randrange(len(NAMES)), *rng.sample(near, min(len(near), 6))}
            for action in sorted(tries - legal):
                rule = refused(pair.game, action)
                assert rule in true_reasons(pair.model, NAMES[action]), f"{NAMES[action]} in\n{pair.game}"
                given[rule] += 1
            if pair.game.over:
                break
    assert set(given) >= set(REASONS) - {"wrong_meld", "keep_discard", "close_with_joker"}  # Those follow.


@pytest.mark.parametrize(
    ("hand", "move", "rule"),
    [
        ("9C TC JC", "meld 9C TC JC", "keep_discard"),
        ("8H", "lay 8H high", "keep_discard"),
        ("9C TC JC *", "meld 9C TC JC", "close_with_joker"),
        ("* *", "lay *8H high", "close_with_joker"),
        ("6H", "swap 6H", "close_with_joker"),
    ],
)
def test_the_closing_rules_are_told_apart(hand, move, rule):
    position = {"hands": [hand.split(), ["3C"]], "pile": [], "phase": "play", "opened": [True, True]}
    position["melds"] = [{"cards": ["5H", "*6H", "7H"], "owners": [0, 0, 0]}]
    assert refused(Game.from_position(Rules(), position), action_id(move)) == rule


@pytest.mark.parametrize(("move", "meld"), [("lay 8H high", 1), ("lay 8H high", 2), ("discard 2C", 0)])
def test_the_chosen_meld_must_take_the_move(move, meld):
    melds = [{"cards": cards.split(), "owners": [0, 0, 0]} for cards in ("5H 6H 7H", "9H TH JH")]
    position = {"hands": [["8H", "2C"], ["3C"]], "pile": [], "melds": melds, "phase": "play"}
    game = Game.from_position(Rules.preset("swedish"), position)
    assert refused(game, action_id(move), meld) == "wrong_meld"
