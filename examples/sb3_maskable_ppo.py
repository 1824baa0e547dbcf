"""sb3-contrib's MaskablePPO on the Gymnasium environment. Needs: pip install sb3-contrib"""

import argparse
import time

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv

from rummy500.agents import PolicyAgent
from rummy500.eval import evaluate

parser = argparse.ArgumentParser(description=__doc__)
length = parser.add_mutually_exclusive_group()
length.add_argument("--steps", type=int, default=200_000, help="moves to train for")
length.add_argument("--minutes", type=float, help="time to train for")
parser.add_argument("--matches", type=int, default=400, help="matches against each baseline")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()


def make_env():
    # A round's margin says far more about a move than the match's winner does.
    env = gymnasium.make("rummy500.env:Rummy500-v0", opponents="let", episode="round", reward="margin")
    return gymnasium.wrappers.TransformReward(env, lambda points: points / 100)


torch.set_num_threads(1)
torch.distributions.Distribution.set_default_validate_args(False)  # The checks cost more than the network.
model = MaskablePPO(
    "MlpPolicy",
    DummyVecEnv([make_env] * 64),
    n_steps=32,
    batch_size=256,
    n_epochs=2,
    learning_rate=2e-3,
    gamma=1.0,
    gae_lambda=0.9,
    ent_coef=0.01,
    seed=args.seed,
    device="cpu",
)
began = time.perf_counter()
if args.minutes is None:
    model.learn(args.steps)
else:
    model.learn(10**12, callback=lambda *_: time.perf_counter() - began < 60 * args.minutes)
print(f"Trained for {model.num_timesteps:,} moves in {time.perf_counter() - began:.0f} s.")


def policy(observations, masks):
    return model.predict(observations, action_masks=masks, deterministic=True)[0]


for opponent in ("random", "let", "mellem", "svaer"):
    print(evaluate(PolicyAgent(policy, batched=True), opponent, matches=args.matches, seed=args.seed))
