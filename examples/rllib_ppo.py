"""RLlib's PPO on Rummy500Moves-v0, against Svær, on this machine alone. Needs: pip install "ray[rllib]" torch"""

import os
import tempfile
from pathlib import Path
from unittest import mock

# Ray reads these on import: keep to the loopback address on every system, and report no usage.
os.environ |= {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}

import common
import ray
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.torch import TorchRLModule

from rummy500.agents import SlotAgent

NUM_ENVS = 128
BATCH = 32 * NUM_ENVS
LEARNING_RATE = 3e-3


class ScorerModule(TorchRLModule, ValueFunctionAPI):
    def setup(self):
        move_size, state_size = common.sizes_of(self.observation_space)
        self.scorer = common.Scorer(move_size, state_size)
        self.critic = common.make_critic(state_size)

    def _forward(self, batch, **_):
        return {"action_dist_inputs": self.scorer(batch["obs"]["moves"], batch["obs"]["state"])}

    def compute_values(self, batch, embeddings=None):
        return self.critic(batch["obs"]["state"]).squeeze(-1)


def start_ray(home):
    """Unless its home has this file, Ray asks cloud metadata servers where it runs, even with usage reports off."""
    Path(home, "ray_bootstrap_config.yaml").write_text("{}")
    with mock.patch.dict(os.environ, HOME=home, USERPROFILE=home):
        ray.init("local", num_cpus=1, resources={"TPU": 0}, include_dashboard=False, object_store_memory=10**8)


def build(seed):
    ray.tune.register_env("rummy500", lambda config: common.make_envs(config["num_envs"]))
    return (
        PPOConfig()
        .environment("rummy500", disable_env_checking=True)  # The check plays without the mask.
        .env_runners(num_env_runners=0, num_envs_per_env_runner=NUM_ENVS, gym_env_vectorize_mode="vector_entry_point")
        .rl_module(rl_module_spec=RLModuleSpec(ScorerModule))
        .training(
            train_batch_size_per_learner=BATCH,
            minibatch_size=512,
            num_epochs=2,
            lr=LEARNING_RATE,
            gamma=1.0,
            lambda_=0.85,
            clip_param=0.2,
            entropy_coeff=0.01,
            use_kl_loss=False,
            grad_clip=0.5,
        )
        .debugging(seed=seed)
        .build_algo()
    )


def train(algorithm, budget):
    def anneal(learner):
        learner.get_optimizer().param_groups[0]["lr"] = LEARNING_RATE * budget.remaining

    while budget.remaining:
        algorithm.learner_group.foreach_learner(anneal)
        budget.steps = int(algorithm.train()["env_runners"]["num_env_steps_sampled_lifetime"])
    print(budget)


def main():
    args = common.set_up(__doc__, minutes=5)
    with tempfile.TemporaryDirectory() as folder:
        start_ray(folder)
        try:
            algorithm = build(args.seed)
            train(algorithm, common.Budget(args))
            scorer = algorithm.get_module().scorer
            algorithm.stop()
        finally:
            ray.shutdown()
    common.score(SlotAgent(common.greedy(scorer), slots=common.SLOTS), args)


if __name__ == "__main__":
    main()
