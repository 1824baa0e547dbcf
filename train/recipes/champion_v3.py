"""Trains champion-v3 from champion-v2, or goes on with a run that was stopped. Usage: python champion_v3.py FOLDER

The result is FOLDER/stage-3/last.safetensors.
"""

import sys
from pathlib import Path
from typing import Any

from rummy500.env import Rules
from rummy500.train import train
from rummy500.train.recipes.house_rules import random_tables

ALL_STAGES: dict[str, Any] = {
    "opponents": "self=5,mellem=1",
    "win_weight": 0.85,
    "judge": "mellem",
    "judge_matches": 8,
}
# PPO is the cheaper way to learn rules that the policy plays badly.
BROAD = {"decisions": 5_000_000, "seed": 301, "learning_rate": 4e-4, "entropy": 0.02, "weight_decay": 0.01}
BROAD |= {"games": 6144, "steps": 24, "minibatches": 32}
# Paired rollouts tell close moves apart with several times less noise for the time spent.
FINE = {"decisions": 11_000_000, "seed": 302, "learner": "rollouts", "learning_rate": 5e-4, "weight_decay": 0.01}
FINE |= {"games": 6144, "steps": 12, "minibatches": 24}
# What limits the policy by now is the noise in its targets, which a long run at a low rate averages out.
LONG = {"minutes": 80, "seed": 303, "learner": "rollouts", "learning_rate": 3e-4, "weight_decay": 0.01}
LONG |= {"games": 6144, "steps": 12, "minibatches": 24}

BIG_HANDS = Rules.preset("pagat", hand_size=20, top_only=True)  # champion-v2 loses to Svær here.
DANISH = Rules.preset("danish")
DANISH_FOUR = Rules.preset("danish", 4)
OTHER_PRESETS = [Rules.preset(name, players) for name in ("swedish", "wikibooks", "pagat") for players in (2, 4)]

# Each table's share of a stage's games, in percent.
BROAD_TABLES = {DANISH: 24, DANISH_FOUR: 8, BIG_HANDS: 4} | dict.fromkeys(OTHER_PRESETS, 1.0)
BROAD_TABLES |= dict.fromkeys(random_tables(seed=301, count=96), 58 / 96)
FINE_TABLES = {DANISH: 68, DANISH_FOUR: 16, BIG_HANDS: 0.5} | dict.fromkeys(OTHER_PRESETS, 1.25)
FINE_TABLES |= dict.fromkeys(random_tables(seed=302, count=12), 8 / 12)
LONG_TABLES = {DANISH: 76, DANISH_FOUR: 14, BIG_HANDS: 0.4} | dict.fromkeys(OTHER_PRESETS, 0.8)
LONG_TABLES |= dict.fromkeys(random_tables(seed=303, count=12), 0.4)


def run_stage(folder: Path, shares: dict[Rules, float], **settings: Any) -> Path:
    tables = [rules.to_dict() | {"share": share} for rules, share in shares.items()]
    if folder.exists():
        train(folder, resume=True, threads=1)
    else:
        train(folder, threads=1, tables=tables, **ALL_STAGES, **settings)
    return folder / "last.safetensors"


def main(folder: Path) -> None:
    weights = run_stage(folder / "stage-1", BROAD_TABLES, init="champion-v2", **BROAD)
    weights = run_stage(folder / "stage-2", FINE_TABLES, init=str(weights), **FINE)
    run_stage(folder / "stage-3", LONG_TABLES, init=str(weights), **LONG)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
