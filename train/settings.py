"""Every training setting, with its default and range. The command line's flags are made from this class.

It imports nothing heavy, so that `--help` is quick.
"""

from dataclasses import dataclass, field
from typing import Any


def _setting(default: Any, about: str, low: float | None = None, high: float | None = None, among: Any = None) -> Any:
    return field(default=default, metadata={"about": about, "low": low, "high": high, "among": among})


@dataclass(frozen=True, kw_only=True)
class Settings:
    minutes: float = _setting(10.0, "How long to train.", 0.001, 1e6)
    decisions: int = _setting(0, "Train for this many decisions instead, which makes a run repeatable.", 0, 10**15)
    seed: int = _setting(0, "Seeds the networks, the deals and the exploration.", 0, 2**63 - 1)
    learner: str = _setting("ppo", "PPO, Deep Monte Carlo, or paired rollouts.", among=("ppo", "dmc", "rollouts"))
    opponents: str = _setting("self", "self, past, agents' names, or a mix like self=2,past=1,svaer=1.")
    win_weight: float = _setting(0.0, "The reward: 0 is the round's margin, 1 the chance of winning the match.", 0, 1)
    belief: bool = _setting(False, "Learn to infer the hidden hands, and use that in the move features.")

    network: str = _setting(
        "scorer", "Score moves by their features, or read the observation.", among=("scorer", "plain")
    )
    width: int = _setting(64, "Of the policy's hidden layers.", 1, 1024)
    critic_width: int = _setting(128, "Of the critic's hidden layers.", 1, 1024)
    depth: int = _setting(2, "Hidden layers.", 1, 8)
    init: str = _setting("", "Start from these weights: a file, a run's folder or champion.")

    games: int = _setting(1024, "Games played side by side in each process.", 1, 100_000)
    steps: int = _setting(32, "Moves in each game between updates.", 1, 1024)
    minibatches: int = _setting(32, "Gradient steps an update.", 1, 4096)
    learning_rate: float = _setting(2e-3, "Adam's, at the start. It falls to nearly 0.", 1e-8, 1)
    entropy: float = _setting(0.02, "PPO's entropy bonus, at the start. It falls to a tenth.", 0, 10)
    clip: float = _setting(0.2, "PPO's clipping range.", 0.001, 10)
    gae_lambda: float = _setting(0.9, "The smoothing of returns, for PPO and paired rollouts.", 0, 1)
    exploration: float = _setting(0.05, "Deep Monte Carlo's chance of a random move.", 0, 1)

    judge: str = _setting("svaer", "The agent against which progress is measured and the best checkpoint chosen.")
    judge_matches: int = _setting(500, "Matches in each such measurement.", 8, 1_000_000)
    save_seconds: float = _setting(120.0, "The longest time between checkpoints.", 0, 86_400)
