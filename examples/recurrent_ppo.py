"""A recurrent agent that reads the history, trained by PPO against Svær in plain torch. Needs: pip install torch

At each decision a GRU reads the state and the round's last moves. The scorer and the critic see its memory beside the
state. The memory lasts for a round.
"""

from typing import NamedTuple

import common
import numpy as np
import torch
from torch import Tensor, nn
from torch.distributions import Categorical

from rummy500.agents import Decisions
from rummy500.env import ACTION_COUNT

HISTORY = 6  # Moves read at each decision: about a turn of each seat.
EMBEDDING = 8
MEMORY = 32
NUM_ENVS = 256
NUM_STEPS = 32
MINIBATCH_ENVS = 32  # A minibatch is some games' whole rollouts, since the memory runs through them.
EPOCHS = 2
LEARNING_RATE = 3e-3
GAE_LAMBDA = 0.85
CLIP_COEF = 0.2
ENT_COEF = 0.01
VF_COEF = 0.5
MAX_GRAD_NORM = 0.5


class Network(nn.Module):
    def __init__(self, move_size: int, state_size: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(2 * ACTION_COUNT + 1, EMBEDDING, padding_idx=0)
        nn.init.zeros_(self.embedding.weight)  # A move that is seldom seen then adds no noise.
        self.gru = nn.GRUCell(state_size + HISTORY * EMBEDDING, MEMORY)
        self.scorer = common.Scorer(move_size, state_size + MEMORY)
        self.critic = common.make_critic(state_size + MEMORY)

    def read(self, state: Tensor, history: Tensor) -> Tensor:
        """The GRU's input. In the history, the mover's own seat is 0, and -1 fills the places before the first move."""
        seats, actions = history.long().unbind(-1)
        tokens = 1 + actions + ACTION_COUNT * (seats > 0)
        return torch.cat([state, self.embedding(tokens).flatten(-2)], -1)

    def forward(self, moves: Tensor, state: Tensor, memory: Tensor) -> tuple[Categorical, Tensor]:
        situation = torch.cat([state, memory], -1)
        return Categorical(logits=self.scorer(moves, situation)), self.critic(situation).squeeze(-1)


class RecurrentAgent:
    """It is asked about many games at once, in any order, so it keeps a memory for each game and seat."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.memories: dict[tuple[int, int], Tensor] = {}

    @torch.no_grad()
    def act_decisions(self, decisions: Decisions) -> np.ndarray:
        keys = list(zip(decisions.game.tolist(), decisions.seat.tolist(), strict=True))
        blank = torch.zeros(MEMORY)
        before = torch.stack([self.memories.get(key, blank) for key in keys])
        before[torch.from_numpy(decisions.new_round)] = 0

        features = decisions.features()
        state = torch.from_numpy(features.state)
        after = self.network.gru(self.network.read(state, torch.from_numpy(decisions.history(HISTORY))), before)
        self.memories.update((key, memory.clone()) for key, memory in zip(keys, after, strict=True))

        # The scorer takes any number of slots, so here every move gets one and no page is turned.
        each_decision = torch.from_numpy(features.moves).split(np.diff(features.offsets).tolist())
        policy, _ = self.network(nn.utils.rnn.pad_sequence(each_decision, batch_first=True), state, after)
        return features.actions[features.offsets[:-1] + policy.mode.numpy()]


class Rollout(NamedTuple):
    """Each field is steps × games × ..."""

    moves: Tensor
    state: Tensor
    history: Tensor
    memory: Tensor  # Before the step.
    action: Tensor
    log_prob: Tensor
    value: Tensor
    reward: Tensor
    done: Tensor


@torch.no_grad()
def collect(network: Network, envs, observations: dict, memory: Tensor) -> tuple[Rollout, dict, Tensor]:
    steps = []
    for _ in range(NUM_STEPS):
        moves, state, history = (torch.from_numpy(observations[key]) for key in ("moves", "state", "history"))
        after = network.gru(network.read(state, history), memory)
        policy, value = network(moves, state, after)
        action = policy.sample()
        observations, rewards, terminated, truncated, _ = envs.step(action.numpy())
        reward = torch.from_numpy(rewards).float()
        done = torch.from_numpy(terminated | truncated)
        steps.append((moves, state, history, memory, action, policy.log_prob(action), value, reward, done))
        memory = after * ~done[:, None]
    return Rollout(*map(torch.stack, zip(*steps, strict=True))), observations, memory


def advantages_of(rollout: Rollout) -> Tensor:
    """GAE, without discounting. The last step only lends its value to the one before, and gets no advantage."""
    advantages = torch.zeros_like(rollout.value)
    for step in reversed(range(NUM_STEPS - 1)):
        future = (rollout.value[step + 1] + GAE_LAMBDA * advantages[step + 1]) * ~rollout.done[step]
        advantages[step] = rollout.reward[step] + future - rollout.value[step]
    return advantages


def ppo_loss(network: Network, rollout: Rollout, advantages: Tensor) -> Tensor:
    memory = rollout.memory[0]
    memories = []
    for inputs, done in zip(network.read(rollout.state, rollout.history), rollout.done, strict=True):
        memories.append(network.gru(inputs, memory))
        memory = memories[-1] * ~done[:, None]
    policy, value = network(rollout.moves, rollout.state, torch.stack(memories))

    v_loss = (value - (rollout.value + advantages)).square()
    advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    ratio = (policy.log_prob(rollout.action) - rollout.log_prob).exp()
    pg_loss = -torch.min(advantages * ratio, advantages * ratio.clamp(1 - CLIP_COEF, 1 + CLIP_COEF))
    return (pg_loss + VF_COEF * v_loss - ENT_COEF * policy.entropy())[:-1].mean()


def update(network: Network, optimizer: torch.optim.Optimizer, rollout: Rollout) -> None:
    advantages = advantages_of(rollout)
    for _ in range(EPOCHS):
        for games in torch.randperm(NUM_ENVS).split(MINIBATCH_ENVS):
            optimizer.zero_grad()
            ppo_loss(network, Rollout(*(field[:, games] for field in rollout)), advantages[:, games]).backward()
            nn.utils.clip_grad_norm_(network.parameters(), MAX_GRAD_NORM)
            optimizer.step()


def main() -> None:
    args = common.set_up(__doc__, minutes=2)
    # An agent is asked for its forced moves too, so the memory learns to run through them.
    envs = common.make_envs(NUM_ENVS, autoreset_mode="SameStep", history=HISTORY, skip_forced=False)
    network = Network(*common.sizes_of(envs.single_observation_space))
    optimizer = torch.optim.Adam(network.parameters(), LEARNING_RATE, eps=1e-5)
    observations, _ = envs.reset(seed=args.seed)
    memory = torch.zeros(NUM_ENVS, MEMORY)

    budget = common.Budget(args)
    while budget.remaining:
        rollout, observations, memory = collect(network, envs, observations, memory)
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * budget.remaining
        update(network, optimizer, rollout)
        budget.steps += NUM_ENVS * NUM_STEPS
    print(budget)
    common.score(RecurrentAgent(network), args)


if __name__ == "__main__":
    main()
