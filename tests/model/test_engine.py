"""The engine plays the same game as the model, and the comparison would notice if it did not."""

import inspect
import json
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given

from model import referee
from model.chance import random_style
from model.compare import Difference, Pair, compare_matches
from model.positions import rare_games, seeded
from rummy500.env import Game, Rules

TESTS = Path(__file__).parents[1]
CASES = [json.loads(line) for line in (TESTS / "data" / "rule-cases.jsonl").read_text(encoding="utf-8").splitlines()]
ENDINGS = {"ending: out", "ending: stall", "ending: stock ran out", "ending: empty stock"}
EVENTS = ENDINGS | {"meld", "lay", "swap", "duty", "penalty", "ban", "shuffle", "deal", "rival melds"}
EVENTS |= {"match won", "match cut off", "duty for the top card"}
MOVES = 24_000


@pytest.mark.slow
def test_random_matches_agree():
    assert set(+compare_matches(MOVES)) >= EVENTS | {"long meld"}


@pytest.mark.slow
def test_rare_positions_agree():
    tally = Counter()

    @seeded(200)
    @given(rare_games())
    def compare(game):
        rng = random.Random(0)
        actions = Pair(game).legal_actions()
        for action in rng.sample(actions, min(len(actions), 5)):
            pair = Pair(game.clone(), tally)
            pair.play(action)
            pair.play_on(rng, random_style(rng), 4)

    compare()
    assert set(+tally) >= EVENTS


def test_the_model_passes_the_rule_cases():
    for case in CASES:
        rules = Rules.preset(case["preset"], len(case["position"]["hands"]), **case.get("house", {}))
        model = referee.Referee(rules, Game.from_position(rules, case["position"]).position())
        for move in case.get("moves", []):
            model.play(move)
            if model.waiting_for == "shuffle":
                model.accept({"stock": model.pile[:-1]})
        assert model.round_scores == ([case["scores"]] if "scores" in case else []), case["name"]
        assert model.legal_moves() >= set(case.get("legal", [])), case["name"]
        assert not model.legal_moves() & set(case.get("illegal", [])), case["name"]


def test_the_model_imports_nothing_of_the_engine():
    code = "import sys, model.referee; sys.exit('rummy500' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=TESTS, check=True)


MISTAKES = {
    "a lone joker may be kept": ("hand not in ([], [JOKER])", "hand != []"),
    "a pile of one is a pile": ("len(self.pile) >= 2", "len(self.pile) >= 1"),
    "any card taken settles a deep draw": ("taken[0] in cards", "bool(set(taken) & set(cards))"),
    "a meld may come wholly from the pile": ("card in taken and other in before", "card in taken"),
    "the top card is never banned": ("self.ban = taken[0]", "pass"),
    "a low ace scores as a high one": ("if low_ace else", "if False else"),
    "a round stalls a turn late": (">= self.rules.stall_turns", "> self.rules.stall_turns"),
    "one reshuffle too few": ("> self.rules.reshuffles", ">= self.rules.reshuffles"),
    "no bonus for going out": ("+ bonus", ""),
    "the newest meld gets a lay-off": ("self.takers(move)[0]", "self.takers(move)[-1]"),
    "an ace is always high or low": ("rank_line(rules)", "'A23456789TJQK' * 2 if rules.wrap else 'A23456789TJQKA'"),
    "more than the top card may be taken": ("if self.rules.top_only:", "if False:"),
    "any meld settles for the top card": ('way in ("top", "deep")', 'way == "deep"'),
    "seat 0 starts every round": ("self.round % len(self.seats)", "0"),
}


@pytest.mark.parametrize(("right", "wrong"), MISTAKES.values(), ids=MISTAKES)
@pytest.mark.slow
def test_a_wrong_model_is_found_out(right, wrong):
    source = inspect.getsource(referee)
    module = {}
    assert source.count(right) == 1
    exec(source.replace(right, wrong), module)
    with pytest.raises(Difference):
        compare_matches(MOVES, referee=module["Referee"])
