"""TorchRL's PPO on Rummy500Moves-v0, against Svær. Needs: pip install torchrl"""

import common
import gymnasium
import torch
from tensordict.nn import TensorDictModule
from torchrl.collectors import Collector
from torchrl.envs import GymWrapper, RewardScaling, TransformedEnv
from torchrl.modules import ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

from rummy500.agents import SlotAgent

STATE = "observation"  # TorchRL's name for the key "state".
NUM_ENVS = 512
BATCH = 32 * NUM_ENVS
MINIBATCH = 1024
EPOCHS = 2
LEARNING_RATE = 3e-3
MAX_GRAD_NORM = 0.5


def update(objective, optimizer, steps):
    for _ in range(EPOCHS):
        for rows in torch.randperm(BATCH).split(MINIBATCH):
            losses = objective(steps[rows])
            optimizer.zero_grad()
            (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
            torch.nn.utils.clip_grad_norm_(objective.parameters(), MAX_GRAD_NORM)
            optimizer.step()


def main():
    args = common.set_up(__doc__, minutes=5)
    # TorchRL takes the native vector environment as it is, and resets the games that end.
    envs = gymnasium.make_vec(common.ENV_ID, NUM_ENVS, autoreset_mode="Disabled", **common.OPTIONS)
    env = TransformedEnv(GymWrapper(envs, categorical_action_encoding=True), RewardScaling(0, common.REWARD_SCALE))
    env.set_seed(args.seed)

    move_size, state_size = common.sizes_of(envs.single_observation_space)
    scorer = common.Scorer(move_size, state_size)
    actor = ProbabilisticActor(
        TensorDictModule(scorer, ["moves", STATE], ["logits"]),
        in_keys=["logits"],
        distribution_class=torch.distributions.Categorical,
        return_log_prob=True,
    )
    critic = ValueOperator(common.make_critic(state_size), in_keys=[STATE])
    advantage = GAE(gamma=1.0, lmbda=0.85, value_network=critic, average_gae=True)
    objective = ClipPPOLoss(actor, critic)
    optimizer = torch.optim.Adam(objective.parameters(), LEARNING_RATE, eps=1e-5)

    budget = common.Budget(args)
    collector = Collector(env, actor, frames_per_batch=BATCH, total_frames=-1, auto_register_policy_transforms=True)
    for batch in collector:
        with torch.no_grad():
            steps = advantage(batch).exclude("next").reshape(-1)
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * budget.remaining
        update(objective, optimizer, steps)
        budget.steps += BATCH
        if not budget.remaining:
            break
    collector.shutdown()
    print(budget)
    common.score(SlotAgent(common.greedy(scorer), slots=common.SLOTS), args)


if __name__ == "__main__":
    main()
