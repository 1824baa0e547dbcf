"""Tianshou's PPO on Rummy500Moves-v0, against Svær. Needs: pip install tianshou"""

import common
import numpy as np
import torch
from tianshou.algorithm import PPO
from tianshou.algorithm.modelfree.reinforce import DiscreteActorPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory, LRSchedulerFactory
from tianshou.data import Batch, Collector, VectorReplayBuffer
from tianshou.utils.torch_utils import policy_within_training_step
from torch import nn

from rummy500.agents import SlotAgent

NUM_ENVS = 256
BATCH = 32 * NUM_ENVS


class NativeVectorEnv:
    """Our vector environment as Tianshou's collector calls it. `DummyVectorEnv` would step the games one by one."""

    is_async = False

    def __init__(self, num_envs, seed):
        self.envs = common.make_envs(num_envs, autoreset_mode="SameStep")
        self.action_space = self.envs.single_action_space
        self.observations = Batch(self.envs.reset(seed=seed)[0])

    def __len__(self):
        return self.envs.num_envs

    def reset(self, env_id=slice(None)):
        """The games have restarted by themselves. A round is never truncated, so its last observation is not needed."""
        observations = self.observations[env_id]
        return observations, np.full(len(observations), {})

    def step(self, actions, _env_id):
        observations, rewards, terminated, truncated, _ = self.envs.step(actions)
        self.observations = Batch(observations)
        return self.observations, rewards, terminated, truncated, np.full(len(self), {})


class Actor(nn.Module):
    def __init__(self, move_size, state_size):
        super().__init__()
        self.scorer = common.Scorer(move_size, state_size)

    def forward(self, obs, state=None, info=None):
        return self.scorer(torch.as_tensor(obs.moves), torch.as_tensor(obs.state)), None


class Critic(nn.Module):
    def __init__(self, state_size):
        super().__init__()
        self.value = common.make_critic(state_size)

    def forward(self, obs):
        return self.value(torch.as_tensor(obs.state))


class Annealing(LRSchedulerFactory):
    def __init__(self, budget):
        self.budget = budget

    def create_scheduler(self, optim):
        return torch.optim.lr_scheduler.LambdaLR(optim, lambda _: self.budget.remaining)


def main():
    args = common.set_up(__doc__, minutes=5)
    np.random.seed(args.seed)  # Tianshou shuffles with it.
    envs = NativeVectorEnv(NUM_ENVS, args.seed)
    move_size, state_size = common.sizes_of(envs.envs.single_observation_space)
    actor = Actor(move_size, state_size)
    policy = DiscreteActorPolicy(actor=actor, action_space=envs.action_space)
    budget = common.Budget(args)
    ppo = PPO(
        policy=policy,
        critic=Critic(state_size),
        optim=AdamOptimizerFactory(lr=3e-3, eps=1e-5).with_lr_scheduler_factory(Annealing(budget)),
        gamma=1.0,
        gae_lambda=0.85,
        max_grad_norm=0.5,
        max_batchsize=BATCH,
    )
    collector = Collector(ppo, envs, VectorReplayBuffer(BATCH, NUM_ENVS))
    collector.reset()
    budget.start()
    while budget.remaining:
        with policy_within_training_step(policy):
            budget.steps += collector.collect(n_step=BATCH).n_collected_steps
            ppo.update(collector.buffer, batch_size=1024, repeat=2)
        collector.reset_buffer()
    print(budget)
    common.score(SlotAgent(common.greedy(actor.scorer), slots=common.SLOTS), args)


if __name__ == "__main__":
    main()
