"""Tianshou's DQN on the Gymnasium environment. Needs: pip install tianshou"""

import argparse

import gymnasium
import numpy as np
import torch
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Batch, Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

from rummy500.agents import PolicyAgent
from rummy500.env import ACTION_COUNT
from rummy500.eval import evaluate

GAMES = 32

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=100_000, help="moves to train for")
parser.add_argument("--matches", type=int, default=400, help="matches against each baseline")
args = parser.parse_args()


class MaskInObservation(gymnasium.ObservationWrapper):
    """Tianshou looks for the keys `obs` and `mask`."""

    def __init__(self, env):
        super().__init__(env)
        mask = gymnasium.spaces.Box(0, 1, (ACTION_COUNT,), bool)
        self.observation_space = gymnasium.spaces.Dict(obs=env.observation_space, mask=mask)

    def observation(self, observation):
        return {"obs": observation, "mask": self.unwrapped.action_masks()}


def make_env():
    env = gymnasium.make("rummy500.env:Rummy500-v0", opponents="let", episode="round", reward="margin")
    return MaskInObservation(gymnasium.wrappers.TransformReward(env, lambda points: points / 100))


np.random.seed(0)
torch.manual_seed(0)
torch.set_num_threads(1)
envs, example = DummyVectorEnv([make_env] * GAMES), make_env()
envs.seed(0)
network = Net(state_shape=example.observation_space["obs"].shape, action_shape=ACTION_COUNT, hidden_sizes=[64, 64])
greedy = DiscreteQLearningPolicy(model=network, action_space=example.action_space, eps_training=0.2)
dqn = DQN(policy=greedy, optim=AdamOptimizerFactory(lr=1e-3), n_step_return_horizon=8, target_update_freq=100)
dqn.run_training(
    OffPolicyTrainerParams(
        training_collector=Collector(dqn, envs, VectorReplayBuffer(20_000, GAMES), exploration_noise=True),
        max_epochs=1,
        epoch_num_steps=args.steps,
        collection_step_num_env_steps=16 * GAMES,
        update_step_num_gradient_steps_per_sample=1 / 64,
        batch_size=128,
        show_progress=False,
    )
)


@torch.no_grad()
def policy(observations, masks):
    return greedy(Batch(obs=Batch(obs=observations, mask=masks), info={})).act


for opponent in ("random", "let", "mellem", "svaer"):
    print(evaluate(PolicyAgent(policy, batched=True), opponent, matches=args.matches))
