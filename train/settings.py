"""Every training setting, with its default and range. Flags, files, checks and `--resume` all follow from here.

This module imports nothing heavy, so that `--help` is quick.
"""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from annotated_types import Interval


def _between(low: float, high: float) -> Interval:
    return Interval(ge=low, le=high)


@dataclass(frozen=True, kw_only=True)
class Settings:
    minutes: Annotated[float, _between(0.001, 1e6), "How long to train."] = 10.0
    decisions: Annotated[int, _between(0, 10**15), "Train for so many instead, which makes a run repeatable."] = 0
    seed: Annotated[int, _between(0, 2**63 - 1), "Seeds the networks, the deals and the exploration."] = 0
    learner: Annotated[str, "ppo, dmc (Deep Monte Carlo), rollouts (paired rollouts) or module:Class."] = "ppo"
    opponents: Annotated[str, "self, past, any agents, or a mix like self=2,past=1,svaer=1."] = "self"
    win_weight: Annotated[float, _between(0, 1), "The reward: 0 is the round's margin, 1 the chance of winning."] = 0.0
    reward: Annotated[str, "A module:function that shapes a round's reward, in place of its margin."] = ""
    belief: Annotated[bool, "Learn to infer the hidden hands, and use that in the move features."] = True

    network: Annotated[str, "scorer, module:Class, or on the observation alone, cards or plain."] = "scorer"
    width: Annotated[int, _between(1, 1024), "Of the hidden layers of our own policies."] = 64
    critic_width: Annotated[int, _between(1, 1024), "Of the critic's hidden layers, or in cards the table's."] = 128
    depth: Annotated[int, _between(1, 8), "Hidden layers."] = 2
    features: Annotated[int, "The move features' version. By default, the oldest that sees the rules."] = 1
    init: Annotated[str, "Start from these weights, with their shape and rules: a file, a run or champion."] = ""

    games: Annotated[int, _between(1, 100_000), "Games played side by side in each process."] = 1024
    steps: Annotated[int, _between(1, 1024), "Moves in each game between updates."] = 32
    minibatches: Annotated[int, _between(1, 4096), "Gradient steps an update."] = 32
    optimizer: Annotated[Literal["adam", "muon"], "With the dmc learner, the default is adam."] = "muon"
    learning_rate: Annotated[float, _between(1e-8, 1), "Adam's, at the start. Muon's is a multiple of it."] = 2e-3
    weight_decay: Annotated[float, _between(0, 1), "Of the layers that Muon steps, as a multiple of its rate."] = 0.0
    entropy: Annotated[float, _between(0, 10), "PPO's entropy bonus, at the start. It falls to a tenth."] = 0.02
    clip: Annotated[float, _between(0.001, 10), "PPO's clipping range."] = 0.2
    gae_lambda: Annotated[float, _between(0, 1), "The lambda of returns and advantages."] = 0.7
    exploration: Annotated[float, _between(0, 1), "Deep Monte Carlo's chance of a random move."] = 0.05

    judge: Annotated[str, "The agent against which progress is measured and the best checkpoint chosen."] = "svaer"
    judge_matches: Annotated[int, _between(8, 1_000_000), "Matches in each such measurement."] = 500
    save_seconds: Annotated[float, _between(0, 86_400), "The longest time between checkpoints."] = 120.0


# Where a network or a learner needs other defaults than those above.
SUITED_DEFAULTS: dict[str, dict[str, Any]] = {
    "plain": {"belief": False},
    "cards": {
        "belief": False,
        "depth": 3,
        "critic_width": 64,
        "learning_rate": 1.5e-3,
        "weight_decay": 0.01,
        "entropy": 0.08,  # With less, it learns to meld whenever it can, and never finds out that waiting pays.
        "gae_lambda": 0.8,
    },
    "dmc": {"optimizer": "adam"},  # With Muon it often learns nothing.
}

SETTINGS_FORMAT = 3
FORMAT_1_DEFAULTS = {"optimizer": "adam", "belief": False, "gae_lambda": 0.9}  # For what such a file leaves out.
