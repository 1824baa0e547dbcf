"""Positions with known right answers."""

import json
from pathlib import Path

import pytest

from rummy500.env import Game, IllegalActionError, NotationError, Rules, action_id, action_name

LINES = (Path(__file__).parents[1] / "data" / "rule-cases.jsonl").read_text(encoding="utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_rule_case(case):
    rules = Rules.preset(case["preset"], players=len(case["position"]["hands"]), **case.get("house", {}))
    game = Game.from_position(rules, case["position"])
    for move in case.get("moves", []):
        game.apply(action_id(move))
    assert game.round_scores == ([case["scores"]] if "scores" in case else [])
    legal = {action_name(action) for action in game.legal_actions()}
    assert set(case.get("legal", [])) <= legal
    assert not set(case.get("illegal", [])) & legal
    for move in case.get("illegal", []):
        with pytest.raises((IllegalActionError, NotationError)):  # What no rules allow has no id.
            game.apply(action_id(move))
