"""PPO by self-play, from top to bottom, in plain torch. Copy this file and change it. Needs: pip install torch

One network plays every seat of many games. It gives each legal move a score from the move's features, and a softmax
over the scores is the policy. It learns to win each round by as many points as it can.
"""

import argparse
import time
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.distributions import Categorical

from rummy500.agents import Decisions, MoveFeatures, batch_move_features
from rummy500.env import BatchEnv
from rummy500.eval import evaluate

NUM_ENVS = 1024  # Games played side by side. One step of them all is a minibatch.
NUM_STEPS = 32  # Moves in each game between updates.
UPDATE_EPOCHS = 1  # Fresh games cost less than a second pass over old ones.
LEARNING_RATE = 3e-3  # This and the entropy bonus fall to zero as training goes.
ENT_COEF = 0.02
GAE_LAMBDA = 0.85
CLIP_COEF = 0.2
VF_COEF = 0.5
MAX_GRAD_NORM = 0.5
REWARD_SCALE = 0.01  # A round's margin is some tens of points.
WIDTH = 64


class Actor(nn.Module):
    """A score for each move. Move i belongs to decision `rows[i]`, whose situation is `state[rows[i]]`."""

    def __init__(self, move_size: int, state_size: int) -> None:
        super().__init__()
        self.from_move = nn.Linear(move_size, WIDTH)
        self.from_state = nn.Linear(state_size, WIDTH)
        self.score = nn.Sequential(nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))

    def forward(self, moves: Tensor, state: Tensor, rows: Tensor) -> Tensor:
        return self.score(self.from_move(moves) + self.from_state(state).index_select(0, rows)).squeeze(1)


class Agent(nn.Module):
    """The actor and the critic. With `act_decisions`, `evaluate` and the environments can seat it as it is."""

    def __init__(self, move_size: int, state_size: int) -> None:
        super().__init__()
        self.actor = Actor(move_size, state_size)
        self.critic = nn.Sequential(
            nn.Linear(state_size, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1)
        )

    def get_value(self, features: MoveFeatures) -> Tensor:
        """The margin that each mover can expect in this round."""
        return self.critic(torch.from_numpy(features.state)).squeeze(1)

    def get_policy(self, features: MoveFeatures) -> Categorical:
        """For each decision, a distribution over the places in its list of legal moves."""
        offsets = torch.from_numpy(features.offsets)  # Decision i's moves are offsets[i] to offsets[i + 1].
        counts = offsets.diff()
        rows = torch.repeat_interleave(counts)
        scores = self.actor(torch.from_numpy(features.moves), torch.from_numpy(features.state), rows)
        legal = torch.arange(int(counts.max())) < counts[:, None]
        return Categorical(logits=torch.full(legal.shape, -1e8).masked_scatter(legal, scores), validate_args=False)

    @torch.no_grad()
    def act_decisions(self, decisions: Decisions):
        features = decisions.features()
        return action_ids(features, self.get_policy(features).mode)


def action_ids(features: MoveFeatures, places: Tensor):
    return features.actions[features.offsets[:-1] + places.numpy()]


@dataclass
class Step:
    """One move in every game."""

    features: MoveFeatures
    player: Tensor
    action: Tensor  # A place in the list of legal moves.
    log_prob: Tensor
    value: Tensor
    rewards: Tensor  # games × seats. Zeros until a round ends.
    advantages: Tensor | None = None
    usable: Tensor | None = None  # False for a seat's last move in the rollout, unless its round has ended.


@torch.no_grad()
def collect(agent: Agent, envs: BatchEnv, player: Tensor) -> tuple[list[Step], Tensor]:
    """A rollout, and the seats that are to move after it. A game that ends starts again by itself."""
    rollout = []
    for _ in range(NUM_STEPS):
        features = batch_move_features(envs)
        policy = agent.get_policy(features)
        action = policy.sample()
        out = envs.step(action_ids(features, action))
        rewards = torch.from_numpy(out.rewards) * REWARD_SCALE
        rollout.append(Step(features, player, action, policy.log_prob(action), agent.get_value(features), rewards))
        player = torch.from_numpy(out.player)
    return rollout, player


def add_advantages(rollout: list[Step]) -> None:
    """GAE, without discounting. Seats take turns, so what follows a move is the same seat's next one."""
    next_value = torch.zeros_like(rollout[0].rewards)
    next_advantage = torch.zeros_like(next_value)
    has_next = torch.zeros_like(next_value, dtype=torch.bool)
    for step in reversed(rollout):
        round_over = step.rewards.any(dim=1, keepdim=True)  # A drawn round simply runs on into the next.
        next_value = torch.where(round_over, step.rewards, next_value)
        next_advantage = torch.where(round_over, 0, next_advantage)
        has_next |= round_over

        mover = torch.arange(NUM_ENVS), step.player
        delta = next_value[mover] - step.value
        step.usable = has_next[mover]
        step.advantages = torch.where(step.usable, delta + GAE_LAMBDA * next_advantage[mover], 0)

        next_value[mover] = step.value
        next_advantage[mover] = step.advantages
        has_next[mover] = True


def ppo_loss(agent: Agent, step: Step, ent_coef: float) -> Tensor:
    policy = agent.get_policy(step.features)
    ratio = (policy.log_prob(step.action) - step.log_prob).exp()
    advantages = (step.advantages - step.advantages.mean()) / (step.advantages.std() + 1e-8)
    pg_loss = -torch.min(advantages * ratio, advantages * ratio.clamp(1 - CLIP_COEF, 1 + CLIP_COEF))
    returns = step.value + step.advantages
    v_loss = (agent.get_value(step.features) - returns).square()
    return ((pg_loss + VF_COEF * v_loss - ent_coef * policy.entropy()) * step.usable).mean()


def update(agent: Agent, optimizer: torch.optim.Optimizer, rollout: list[Step], remaining: float) -> None:
    """`remaining` is the share of the training that is still to come."""
    optimizer.param_groups[0]["lr"] = LEARNING_RATE * remaining
    for _ in range(UPDATE_EPOCHS):
        for index in torch.randperm(NUM_STEPS):
            optimizer.zero_grad()
            ppo_loss(agent, rollout[index], ENT_COEF * remaining).backward()
            nn.utils.clip_grad_norm_(agent.parameters(), MAX_GRAD_NORM)
            optimizer.step()


def train(args: argparse.Namespace) -> Agent:
    # Whole matches are played, so that the network meets the scores that it will meet when it is evaluated.
    envs = BatchEnv(NUM_ENVS, reward="margin", output="compact")
    player = torch.from_numpy(envs.reset(seed=args.seed).player)
    features = batch_move_features(envs)
    agent = Agent(len(features.move_names), len(features.state_names))
    optimizer = torch.optim.Adam(agent.parameters(), LEARNING_RATE, eps=1e-5)

    start_time = time.perf_counter()
    global_step = 0
    progress = 0.0
    while progress < 1:
        rollout, player = collect(agent, envs, player)
        add_advantages(rollout)
        update(agent, optimizer, rollout, 1 - progress)

        global_step += NUM_ENVS * NUM_STEPS
        seconds = time.perf_counter() - start_time
        progress = global_step / args.steps if args.steps else seconds / (60 * args.minutes)
        print(f"\rTrained for {global_step:,} steps in {seconds:.0f} s.", end="", flush=True)
    print()
    return agent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--minutes", type=float, default=2, help="time to train for")
    length.add_argument("--steps", type=int, help="moves to train for instead, which makes a run repeatable")
    parser.add_argument("--matches", type=int, default=2000, help="matches against each opponent")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if not (args.minutes > 0 and args.matches > 0 and args.seed >= 0 and (args.steps is None or args.steps > 0)):
        parser.error("--minutes, --steps and --matches must be above 0, and --seed at least 0")

    torch.manual_seed(args.seed)
    torch.set_num_threads(1)  # The network is too small to gain from more.
    agent = train(args)
    for opponent in ("svaer", "champion-v1"):
        print(evaluate(agent, opponent, matches=args.matches, seed=args.seed))


if __name__ == "__main__":
    main()
