"""RLlib's PPO on the Gymnasium environment, on this machine alone. Needs: pip install "ray[rllib]" torch"""

import argparse
import os
import tempfile
from pathlib import Path
from unittest import mock

# Ray reads these on import: keep to the loopback address on every system, and report no usage.
os.environ |= {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}

import gymnasium
import numpy as np
import ray
import torch
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.examples.rl_modules.classes.action_masking_rlm import ActionMaskingTorchRLModule

from rummy500.agents import PolicyAgent
from rummy500.env import ACTION_COUNT
from rummy500.eval import evaluate

BATCH = 2048

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=100_000, help="moves to train for")
parser.add_argument("--matches", type=int, default=400, help="matches against each baseline")
args = parser.parse_args()


class MaskInObservation(gymnasium.ObservationWrapper):
    """RLlib's masking module looks for the keys `observations` and `action_mask`."""

    def __init__(self, env):
        super().__init__(env)
        mask = gymnasium.spaces.Box(0.0, 1.0, (ACTION_COUNT,))
        self.observation_space = gymnasium.spaces.Dict(observations=env.observation_space, action_mask=mask)

    def observation(self, observation):
        return {"observations": observation, "action_mask": self.unwrapped.action_masks().astype(np.float32)}


def make_env(_config):
    env = gymnasium.make("rummy500.env:Rummy500-v0", opponents="let", episode="round", reward="margin")
    return MaskInObservation(gymnasium.wrappers.TransformReward(env, lambda points: points / 100))


def start_ray(home):
    """Unless its home has this file, Ray asks cloud metadata servers where it runs, even with usage reports off."""
    Path(home, "ray_bootstrap_config.yaml").write_text("{}")
    with mock.patch.dict(os.environ, HOME=home, USERPROFILE=home):
        ray.init("local", num_cpus=1, resources={"TPU": 0}, include_dashboard=False, object_store_memory=10**8)


torch.set_num_threads(1)
with tempfile.TemporaryDirectory() as folder:
    start_ray(folder)
    ray.tune.register_env("rummy500", make_env)
    module = RLModuleSpec(ActionMaskingTorchRLModule, model_config={"fcnet_hiddens": [64, 64]})
    algorithm = (
        PPOConfig()
        .environment("rummy500", disable_env_checking=True)  # The check plays without the mask.
        .env_runners(num_env_runners=0, num_envs_per_env_runner=16)
        .rl_module(rl_module_spec=module)
        .training(train_batch_size_per_learner=BATCH, minibatch_size=256, num_epochs=2, lr=2e-3, gamma=1, lambda_=0.9)
        .debugging(seed=0)
        .build_algo()
    )
    for _ in range(max(args.steps // BATCH, 1)):
        algorithm.train()
    trained = algorithm.get_module()
    algorithm.stop()
    ray.shutdown()


@torch.no_grad()
def policy(observations, masks):
    seen = {"observations": torch.from_numpy(observations), "action_mask": torch.from_numpy(masks).float()}
    return trained.forward_inference({"obs": seen})["action_dist_inputs"].argmax(-1)


for opponent in ("random", "let", "mellem", "svaer"):
    print(evaluate(PolicyAgent(policy, batched=True), opponent, matches=args.matches))
