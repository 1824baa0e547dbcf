"""Trains champion-v3 from champion-v2, or goes on with a run that was stopped. Usage: python champion_v3.py FOLDER

The result is FOLDER/stage-2/last.safetensors.
"""

import sys
from pathlib import Path
from typing import Any

from rummy500.env import Rules
from rummy500.train import train
from rummy500.train.recipes.house_rules import random_tables

BOTH_STAGES = {"opponents": "self=5,mellem=1", "win_weight": 0.85, "judge": "mellem", "judge_matches": 8}
# PPO is the cheaper way to learn rules that the policy plays badly.
BROAD = {"decisions": 5_000_000, "seed": 301, "learning_rate": 4e-4, "entropy": 0.02, "weight_decay": 0.01}
BROAD |= {"games": 6144, "steps": 24, "minibatches": 32}
# Paired rollouts tell close moves apart with several times less noise for the time spent.
FINE = {"decisions": 11_000_000, "seed": 302, "learner": "rollouts", "learning_rate": 5e-4, "weight_decay": 0.01}
FINE |= {"games": 6144, "steps": 12, "minibatches": 24}

BIG_HANDS = Rules.preset("pagat", hand_size=20, top_only=True)  # champion-v2 loses to Svær here.


def tables(shares: dict[Rules, float], seed: int, count: int, random_share: float) -> list[dict[str, Any]]:
    """The given tables, and so many random ones that divide a share between them."""
    drawn = dict.fromkeys(random_tables(seed, count), random_share / count)
    return [rules.to_dict() | {"share": share} for rules, share in (shares | drawn).items()]


def other_presets(share: float) -> dict[Rules, float]:
    return {Rules.preset(name, players): share for name in ("swedish", "wikibooks", "pagat") for players in (2, 4)}


def run_stage(folder: Path, **settings: Any) -> Path:
    if folder.exists():
        train(folder, resume=True, threads=1)
    else:
        train(folder, threads=1, **BOTH_STAGES, **settings)
    return folder / "last.safetensors"


def main(folder: Path) -> None:
    two = Rules.preset("danish")
    four = Rules.preset("danish", 4)
    broad = tables({two: 24, four: 8, BIG_HANDS: 4} | other_presets(1), seed=301, count=96, random_share=58)
    weights = run_stage(folder / "stage-1", init="champion-v2", tables=broad, **BROAD)
    fine = tables({two: 68, four: 16, BIG_HANDS: 0.5} | other_presets(1.25), seed=302, count=12, random_share=8)
    run_stage(folder / "stage-2", init=str(weights), tables=fine, **FINE)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
