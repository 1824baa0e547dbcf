"""TorchRL's PPO on the Gymnasium environment. Needs: pip install torchrl"""

import argparse

import gymnasium
import torch
from tensordict.nn import TensorDictModule
from torchrl.collectors import Collector
from torchrl.envs import GymWrapper, RewardScaling, SerialEnv, TransformedEnv
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

from rummy500.agents import PolicyAgent
from rummy500.env import ACTION_COUNT
from rummy500.eval import evaluate

GAMES, BATCH, MINIBATCH = 16, 2048, 256

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=200_000, help="moves to train for")
parser.add_argument("--matches", type=int, default=400, help="matches against each baseline")
args = parser.parse_args()


class MaskInObservation(gymnasium.ObservationWrapper):
    def __init__(self, env):
        super().__init__(env)
        mask = gymnasium.spaces.Box(0, 1, (ACTION_COUNT,), bool)
        self.observation_space = gymnasium.spaces.Dict(observation=env.observation_space, mask=mask)

    def observation(self, observation):
        return {"observation": observation, "mask": self.unwrapped.action_masks()}


def make_env():
    env = gymnasium.make("rummy500.env:Rummy500-v0", opponents="let", episode="round", reward="margin")
    return GymWrapper(MaskInObservation(env), categorical_action_encoding=True)


torch.manual_seed(0)
torch.set_num_threads(1)
env = TransformedEnv(SerialEnv(GAMES, make_env), RewardScaling(loc=0, scale=0.01))
env.set_seed(0)
size = env.observation_spec["observation"].shape[-1]
network = MLP(size, ACTION_COUNT, num_cells=[64, 64])
actor = ProbabilisticActor(
    TensorDictModule(network, ["observation"], ["logits"]),
    in_keys=["logits", "mask"],
    distribution_class=MaskedCategorical,
    return_log_prob=True,
)
critic = ValueOperator(MLP(size, 1, num_cells=[64, 64]), in_keys=["observation"])
advantage = GAE(gamma=1.0, lmbda=0.9, value_network=critic, average_gae=True)
objective = ClipPPOLoss(actor, critic)
optimizer = torch.optim.Adam(objective.parameters(), 2e-3)

total = BATCH * max(args.steps // BATCH, 1)
collector = Collector(env, actor, frames_per_batch=BATCH, total_frames=total, auto_register_policy_transforms=True)
for batch in collector:
    with torch.no_grad():
        moves = advantage(batch).reshape(-1)
    for rows in torch.randperm(BATCH).split(MINIBATCH):
        losses = objective(moves[rows])
        optimizer.zero_grad()
        (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
        optimizer.step()
collector.shutdown()


@torch.no_grad()
def policy(observations, masks):
    return network(torch.from_numpy(observations)).masked_fill(torch.from_numpy(masks == 0), -torch.inf).argmax(-1)


for opponent in ("random", "let", "mellem", "svaer"):
    print(evaluate(PolicyAgent(policy, batched=True), opponent, matches=args.matches))
