"""Random tables and house rules, to train on and to test on.

Usage: python house_rules.py AGENT
This plays the agent against Svær at 30 random tables that no recipe trains on.
"""

import random
import sys
from typing import Any

from rummy500.env import Rules, RulesError
from rummy500.env.rules import HOUSE_RULES, PRESETS
from rummy500.eval import evaluate

TEST_SEED = 2031
TEST_TABLES = 30
TEST_MATCHES = 240
_CHANGED = 0.25  # The chance that a rule is drawn, and not taken from the preset.
_PLAYERS = (2, 2, 2, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8)
_VALUES: dict[str, Any] = {
    "decks": (1, 2),
    "jokers": range(5),
    "hand_size": (*range(3, 14), *range(14, 26, 2)),
    "pile_penalty": range(0, 101, 25),
    "low_ace_points": (1, 5, 10, 15),
    "joker_points": range(0, 51, 5),
    "going_out_bonus": range(0, 101, 25),
    "reshuffles": range(4),
    "target": range(100, 1001, 50),
    "stall_turns": range(10, 61, 10),
}
_VALUES |= {name: (False, True) for name, rule in HOUSE_RULES.items() if rule.kind == "switch"}
_VALUES |= {name: rule.choices for name, rule in HOUSE_RULES.items() if rule.choices}


def random_tables(seed: int, count: int) -> list[Rules]:
    """Each differs from its preset in at least one rule."""
    rng = random.Random(seed)
    tables: list[Rules] = []
    while len(tables) < count:
        house = {name: rng.choice(values) for name, values in _VALUES.items() if rng.random() < _CHANGED}
        try:
            rules = Rules.preset(rng.choice(PRESETS), rng.choice(_PLAYERS), **house)
        except RulesError:  # Some rules contradict each other.
            continue
        if rules.house:
            tables.append(rules)
    return tables


def main(agent: str) -> None:
    for rules in random_tables(TEST_SEED, TEST_TABLES):
        result = evaluate(agent, "svaer", rules=rules, matches=TEST_MATCHES, seed=TEST_SEED)
        low, high = result.ci95
        print(f"{result.win_rate:.0%} ({low:.0%} to {high:.0%}), a fair share is {1 / rules.players:.0%}: {rules}")


if __name__ == "__main__":
    main(*sys.argv[1:])
