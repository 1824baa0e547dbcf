"""PPO by self-play from the cards alone, in plain torch. Copy this file and change it. Needs: pip install torch

One `CardNet` plays every seat of many games. It reads only the observation and the action mask, which are those of
the PettingZoo environment, and learns to win each round by as many points as it can.
"""

import argparse
import time
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.distributions import Categorical

from rummy500.env import BatchEnv, BatchStep
from rummy500.eval import evaluate
from rummy500.train import CardNet, save_weights

NUM_ENVS = 512  # Games played side by side. One step of them all is a minibatch.
NUM_STEPS = 32  # Moves in each game between updates.
LEARNING_RATE = 4e-3  # This and the entropy bonus fall to zero as training goes.
ENT_COEF = 0.03
GAE_LAMBDA = 0.8
CLIP_COEF = 0.2
VF_COEF = 1.0
MAX_GRAD_NORM = 1.0
REWARD_SCALE = 0.01  # A round's margin is some tens of points.


@dataclass
class Step:
    """One move in every game."""

    seen: BatchStep
    legal: Tensor  # games × places: each game's legal actions, followed by illegal ones.
    place: Tensor  # Of the action that was played, in its row of `legal`.
    log_prob: Tensor
    value: Tensor
    rewards: Tensor  # games × seats. Zeros until a round ends.
    advantages: Tensor | None = None
    usable: Tensor | None = None  # False for a seat's last move in the rollout, unless its round has ended.


def legal_actions(mask: Tensor) -> Tensor:
    """Few of the 1,099 actions are legal at once, and a softmax over just those is far quicker."""
    games, actions = mask.nonzero(as_tuple=True)
    counts = games.bincount(minlength=len(mask))
    listed = torch.arange(int(counts.max())) < counts[:, None]
    an_illegal_one = (mask[:, :1] != 0) * (mask.shape[1] - 1)  # Nobody can both draw and discard.
    return an_illegal_one.expand(listed.shape).masked_scatter(listed, actions)


def policy_and_value(network: CardNet, seen: BatchStep, legal: Tensor) -> tuple[Categorical, Tensor]:
    logits, value = network(seen.observation, seen.action_mask)
    return Categorical(logits=logits.gather(1, legal), validate_args=False), value


@torch.no_grad()
def collect(network: CardNet, envs: BatchEnv, seen: BatchStep) -> tuple[list[Step], BatchStep]:
    """A rollout, and what the movers see after it. A game that ends starts again by itself."""
    rollout = []
    for _ in range(NUM_STEPS):
        legal = legal_actions(torch.from_numpy(seen.action_mask))
        policy, value = policy_and_value(network, seen, legal)
        place = policy.sample()
        after = envs.step(legal.gather(1, place[:, None])[:, 0].numpy())
        rewards = torch.from_numpy(after.rewards) * REWARD_SCALE
        rollout.append(Step(seen, legal, place, policy.log_prob(place), value, rewards))
        seen = after
    return rollout, seen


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

        mover = torch.arange(NUM_ENVS), torch.from_numpy(step.seen.player)
        delta = next_value[mover] - step.value
        step.usable = has_next[mover]
        step.advantages = torch.where(step.usable, delta + GAE_LAMBDA * next_advantage[mover], 0)

        next_value[mover] = step.value
        next_advantage[mover] = step.advantages
        has_next[mover] = True


def ppo_loss(network: CardNet, step: Step, ent_coef: float) -> Tensor:
    policy, value = policy_and_value(network, step.seen, step.legal)
    ratio = (policy.log_prob(step.place) - step.log_prob).exp()
    advantages = (step.advantages - step.advantages.mean()) / (step.advantages.std() + 1e-8)
    pg_loss = -torch.min(advantages * ratio, advantages * ratio.clamp(1 - CLIP_COEF, 1 + CLIP_COEF))
    v_loss = (value - (step.value + step.advantages)).square()
    return ((pg_loss + VF_COEF * v_loss - ent_coef * policy.entropy()) * step.usable).mean()


def train(args: argparse.Namespace) -> CardNet:
    # Whole matches are played, so that the network meets the scores that it will meet when it is evaluated.
    envs = BatchEnv(NUM_ENVS, reward="margin")
    seen = envs.reset(seed=args.seed)
    network = CardNet(players=2)
    optimizer = torch.optim.Adam(network.parameters(), LEARNING_RATE, eps=1e-5, fused=True)

    start_time = time.perf_counter()
    global_step = 0
    remaining = 1.0  # The share of the training that is still to come.
    while remaining > 0:
        rollout, seen = collect(network, envs, seen)
        add_advantages(rollout)
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * remaining
        for index in torch.randperm(NUM_STEPS):
            optimizer.zero_grad()
            ppo_loss(network, rollout[index], ENT_COEF * remaining).backward()
            nn.utils.clip_grad_norm_(network.parameters(), MAX_GRAD_NORM)
            optimizer.step()

        global_step += NUM_ENVS * NUM_STEPS
        seconds = time.perf_counter() - start_time
        remaining = 1 - (global_step / args.steps if args.steps else seconds / (60 * args.minutes))
        print(f"\rTrained for {global_step:,} steps in {seconds:.0f} s.", end="", flush=True)
    print()
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--minutes", type=float, default=5, help="time to train for")
    length.add_argument("--steps", type=int, help="moves to train for instead, which makes a run repeatable")
    parser.add_argument("--matches", type=int, default=2000, help="matches against each opponent")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", default=time.strftime("runs/cards-ppo-%Y%m%d-%H%M%S.safetensors"), help="for weights")
    args = parser.parse_args()
    if not (args.minutes > 0 and args.matches > 0 and args.seed >= 0 and (args.steps is None or args.steps > 0)):
        parser.error("--minutes, --steps and --matches must be above 0, and --seed at least 0")

    torch.manual_seed(args.seed)
    torch.set_num_threads(1)  # The network is too small to gain from more.
    save_weights(train(args), args.out)
    print(f"Saved as {args.out}, which rummy500 eval, play --agent and train --init all take.")
    for opponent in ("svaer", "champion-v1"):
        print(evaluate(args.out, opponent, matches=args.matches, seed=args.seed))


if __name__ == "__main__":
    main()
